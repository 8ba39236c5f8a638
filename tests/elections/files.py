"""Small invented files."""

from foundation.tables.layout import Source

HISTORY = """state,seat,name,electors,candidate,party,votes
North,1,Rampur,9000,Asha Devi,RED,4000
North,1,Rampur,9000,Mohan Lal,BLUE,3000
North,1,Rampur,9000,Iqbal Singh,IND,500
North,2,Sitapur,8000,Kiran Rao,BLUE,3500
North,2,Sitapur,8000,Tara Bai,RED,2500
South,1,Kovil,7000,Mani Raj,RED,3000
South,1,Kovil,7000,Selvi Amma,BLUE,2000
"""
CANDIDATES = """state,seat,name,phase,serial,candidate,party
North,1,Rampur,1,1,Asha Devi,RED
North,1,Rampur,1,2,Mohan Lal,BLUE
North,1,Rampur,1,3,,NOTA
North,2,Sitapur,2,1,Kiran Rao,BLUE
North,2,Sitapur,2,2,Tara Bai,RED
South,1,Kovil,1,1,Mani Raj,RED
South,1,Kovil,1,2,Selvi Amma,BLUE
"""


def table(text, name="file.csv"):
    return Source(name, text.encode())
