"""An XLSForm expression as a tree of plain JSON.

Text and numbers stand for themselves. The rest are lists: ["$", question], ["."] for the answer being checked,
["@", column] in a choice filter, and [operator or function, *arguments].
"""

import difflib
import re
from collections.abc import Iterator
from typing import Any

import re2

from foundation.errors import InputError
from surveys.questionnaires.functions import CONTEXTUAL, FUNCTIONS, pattern

Tree = Any

LONGEST_EXPRESSION = 8_000
DEEPEST_NESTING = 100
LONGEST_PATTERN = 300

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]*)?|\.[0-9]+)
    |(?P<text>'[^']*'|"[^"]*")
    |(?P<question>\$\{[^{}\s]+\}|\.\./[^\W\d][\w.-]*)
    |(?P<word>[^\W\d][\w:-]*)
    |(?P<sign>!=|<=|>=|\S))""",
    re.VERBOSE,
)
_PRECEDENCE = {"or": 1, "and": 2, "=": 3, "!=": 3, "<": 4, "<=": 4, ">": 4, ">=": 4}
_PRECEDENCE |= {"+": 5, "-": 5, "*": 6, "div": 6, "mod": 6}
_UNARY = 7
# What RE2, JavaScript and Java would read differently: flags, named groups, classes in classes and the rarer escapes.
_UNPORTABLE = re.compile(r"\(\?(?!:)|\[\^?\]|\[:|\\[^\WdDwWsSbBnrt_]|[\^$][*+?{]|\\[bB][*+?{]|&&")
_TOO_DEEP = f"the expression is nested more than {DEEPEST_NESTING} deep; split it over several calculate rows"


def parse(text: str) -> Tree:
    if len(text) > LONGEST_EXPRESSION:
        raise InputError(f"the expression is longer than {LONGEST_EXPRESSION:,} characters")
    parser = _Parser(text)
    tree = parser.expression(0, depth=0)
    parser.expect("")
    if any(depth > DEEPEST_NESTING for _, depth in _descend(tree)):
        raise InputError(_TOO_DEEP)
    return tree


def branches(tree: Tree) -> Iterator[list]:
    """Every list in a tree."""
    return (branch for branch, _ in _descend(tree))


def _descend(tree: Tree) -> Iterator[tuple[list, int]]:
    waiting = [(tree, 1)]
    while waiting:
        branch, depth = waiting.pop()
        if isinstance(branch, list):
            yield branch, depth
            waiting.extend((child, depth + 1) for child in reversed(branch[1:]))


class _Parser:
    """Precedence climbing over the part of XPath that needs no XML."""

    def __init__(self, text: str) -> None:
        tokens = [(found.lastgroup, found[found.lastgroup or 0]) for found in _TOKEN.finditer(text.strip())]
        self.tokens = [("end", ""), *reversed(tokens)]

    @property
    def ahead(self) -> str:
        return self.tokens[-1][1]

    def expect(self, token: str) -> None:
        if self.ahead != token:
            raise self.unexpected(f"“{token}”" if token else "an operator such as “and”, or the end")
        self.tokens.pop()

    def unexpected(self, wanted: str) -> InputError:
        if self.ahead in ("'", '"'):
            return InputError("a quotation mark is never closed")
        if self.ahead in ("/", "[", "|"):
            return InputError(f"“{self.ahead}” is not supported: write ${{name}} for a question, and div to divide")
        found = f"found “{self.ahead[:40]}”" if self.ahead else "the expression ends"
        return InputError(f"{found} where {wanted} should be")

    def expression(self, floor: int, depth: int) -> Tree:
        if depth > 2 * DEEPEST_NESTING:  # a level of the tree takes two, if it is written in brackets
            raise InputError(_TOO_DEEP)
        left = self.operand(depth + 1)
        while _PRECEDENCE.get(self.ahead, 0) > floor:
            operator = self.tokens.pop()[1]
            right = self.expression(_PRECEDENCE[operator], depth + 1)
            if operator in ("and", "or") and isinstance(left, list) and left[0] == operator:
                left.append(right)
            else:
                left = [operator, left, right]
        return left

    def operand(self, depth: int) -> Tree:
        kind, token = self.tokens[-1]
        if kind in ("sign", "end") and token not in ("(", "-", "."):
            raise self.unexpected("a value")
        self.tokens.pop()
        if kind == "number":
            if len(token) > 30:
                raise InputError("a number has more than 30 digits")
            return int(token) if token.isdigit() and len(token) < 16 else float(token)
        if kind == "text":
            return token[1:-1]
        if kind == "question":
            return ["$", token[2:-1] if token[0] == "$" else token[3:]]
        if kind == "word":
            if self.ahead == "(":
                return self.call(token, depth)
            return "" if token == "null" else ["@", token]
        if token == "-":
            return ["negative", self.expression(_UNARY, depth)]
        if token == ".":
            return ["."]
        inner = self.expression(0, depth)
        self.expect(")")
        return inner

    def call(self, name: str, depth: int) -> Tree:
        if name not in FUNCTIONS and name not in CONTEXTUAL:
            close = difflib.get_close_matches(name[:40].lower(), [*FUNCTIONS, *CONTEXTUAL], n=1, cutoff=0.8)
            raise InputError(f"the function {name[:40]}() is unknown" + (f"; try {close[0]}()" if close else ""))
        self.expect("(")
        arguments: list[Tree] = []
        while self.ahead not in (")", ""):
            if arguments:
                self.expect(",")
            arguments.append(self.expression(0, depth))
        self.expect(")")
        if name == "string-length" and not arguments:
            arguments = [["."]]
        fewest, most = FUNCTIONS[name][:2] if name in FUNCTIONS else (CONTEXTUAL[name],) * 2
        if not fewest <= len(arguments) <= most:
            count = fewest if fewest == most else f"{fewest} to {most}"
            raise InputError(f"{name}() takes {count} argument{'' if most == 1 else 's'}, not {len(arguments)}")
        if name == "regex":
            _check_pattern(arguments[1])
        if name == "format-date" and isinstance(arguments[1], str) and re.search("%[^Yymnde]", arguments[1]):
            raise InputError("format-date() knows only %Y, %y, %m, %n, %d and %e")
        return [name, *arguments]


def _check_pattern(text: Tree) -> None:
    if not isinstance(text, str) or len(text) > LONGEST_PATTERN:
        raise InputError(f"regex() needs a pattern in quotation marks, of at most {LONGEST_PATTERN} characters")
    if found := _UNPORTABLE.search(text.replace("\\\\", "_")):
        raise InputError(f"“{found[0]}” is not supported in the pattern of regex()")
    try:
        pattern(text)
    except (re2.error, UnicodeError) as error:
        raise InputError(f"the pattern “{text}” is not a valid regular expression") from error
