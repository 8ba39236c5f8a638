"""Closed questions and numbers can name a person, a place or a moment too. Their names are the only sign of it."""

import re

WORDS = re.compile(
    r"name|serial|epic|aadhaa?r|phone|mobile|address|houseno|pincode|village|ward|panchayat|block|tehsil|taluka?"
    r"|district|booth|station|segment|seat|constituency|[ap]c|lat|lon|latitude|longitude|altitude|gps|interviewer"
    r"|enumerator|investigator|dob|birth|date|starttime|endtime|duration|id"
)


def is_telling(name: str) -> bool:
    words = [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    pairs = map("".join, zip(words, words[1:], strict=False))
    return any(map(WORDS.fullmatch, [*words, *pairs]))
