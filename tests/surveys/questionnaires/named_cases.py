"""Expressions and forms that each show one trait of ODK Collect. JavaRosa's answers to them are in javarosa.json."""

from tests.surveys.questionnaires.xlsforms import ask

EXPRESSIONS = """
coalesce(${blank} * 12, 0); max(${blank}, ${age}); min(${blank}, ${age}); max(${blank}, ${skipped}); 1.1 + 2.2 = 3.3
1.1 + 2.2 > 3.3; boolean(${minor}); not(${minor}); ${minor} = 'false'; ${adult} = 'true'; ${adult} = 1; ${adult} + 1
string(${minor}); 1 div 0 = 1 div 0; boolean(0.0000000000001); 1 div -0; 1 div int(-0.5); 0.1 + 0.2; 1 div 10000000
12345678.5; 0.001; 0.0009; 1000000000000 * 1500000000000; 3.0000000000001; round(1.005, 2); round(2.675, 2)
round(-2.5); round(-2.51); round(2.5); round(1250, -2); round(1 div 0); round(2.5, ${blank}); round(1.5, 31)
number('1,5'); number('2024-02-29'); ${born} > '1970-01-01'; ${born} > date('1970-01-01'); ${born} = '1980-02-29'
${later} - ${born}; date(-0.5); date(${blank} + 1); date(${blank}); date(concat(2024, '-', 3, '-', 5))
decimal-date-time(${blank}); decimal-date-time('2024-05-31T18:30:00+05:30'); format-date(-0.5, '%Y-%m-%d')
boolean-from-string('TRUE'); selected(${blank}, ''); selected('a b c', 'a b'); string-length('🙂'); regex('🙂', '.')
substr('🙂ab', 2); selected-at(${many}, -0.5); selected-at(${many}, ${blank}); selected-at(${place}, 0); ${place}
regex('a\xa0b', 'a\\sb'); ${blank} = null
""".strip().replace("\n", "; ").split("; ")  # fmt: skip

AGE = ask("integer", "age")
MINOR = ask("calculate", "minor", calculation="${age} < 18")
FORMS = [
    ([AGE, MINOR, ask("text", "guardian", relevant="${minor}", required="yes")], [["age", "30"]]),
    ([AGE, MINOR, ask("text", "guardian", relevant="${minor}", required="yes")], [["age", "12"]]),
    ([AGE, ask("note", "stop", relevant="${age} < 18", required="yes")], [["age", "12"]]),
    ([AGE, ask("note", "stop", required="${age} < 18")], [["age", "30"]]),
    ([AGE, ask("text", "job", read_only="${age} < 18", default="pupil")], [["age", "12"], ["job", "clerk"]]),
    ([AGE, ask("text", "job", read_only="${age} < 18", default="pupil")], [["age", "30"], ["job", "clerk"]]),
    ([AGE, ask("begin group", "g", read_only="yes"), ask("text", "job"), {"type": "end group"}], [["job", "clerk"]]),
    ([AGE, ask("integer", "again", default="${age}")], [["age", "30"]]),
    ([AGE, ask("calculate", "first", calculation="once(${age})")], [["age", "30"], ["age", "45"]]),
    (
        [AGE, ask("calculate", "old", calculation="once(${age} > 40)"), ask("text", "job", relevant="${old}")],
        [["age", "45"]],
    ),
    ([AGE, ask("today", "day"), ask("calculate", "since", calculation="${day} - date('2024-01-01')")], []),
    ([AGE, ask("calculate", "fixed", default="1 + 1"), ask("note", "seen", default="yes")], []),
    ([AGE, ask("integer", "half", calculation="${age} div 4", label="", constraint=". > 99")], [["age", "30"]]),
]
