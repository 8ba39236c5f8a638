"""Reading and writing the tables that people keep in spreadsheets."""
