"""An expression tree as a Python function of the interview so far."""

import math
from collections.abc import Callable
from typing import Any

from surveys.questionnaires.answers import recalled
from surveys.questionnaires.functions import FUNCTIONS, OPERATORS
from surveys.questionnaires.parsing import Tree
from surveys.questionnaires.values import Value, as_truth

# Answers by question, and three keys that no question can be called: the answer being checked, the day of the
# interview, and the choice being filtered.
Scope = dict[str, Any]
THIS, TODAY, CHOICE = ".", "today()", "@"

Evaluator = Callable[[Scope], Value]


def evaluator(tree: Tree) -> Evaluator:
    if not isinstance(tree, list):
        return lambda scope: tree
    match tree:
        case ["$", name]:
            return lambda scope: scope.get(name, "")
        case ["@", column]:
            return lambda scope: scope[CHOICE]["name"] if column == "name" else scope[CHOICE]["columns"][column]
        case ["."]:
            return lambda scope: scope[THIS]
        case ["today"]:
            return lambda scope: scope[TODAY]
        case ["random"]:
            return lambda scope: math.nan  # Only the phone draws: once() then holds what it drew.
    name, arguments = tree[0], [evaluator(argument) for argument in tree[1:]]
    if name == "and":
        return lambda scope: all(as_truth(argument(scope)) for argument in arguments)
    if name == "or":
        return lambda scope: any(as_truth(argument(scope)) for argument in arguments)
    if name == "once":
        return lambda scope: arguments[0](scope) if scope[THIS] == "" else recalled(scope[THIS], arguments[0](scope))
    apply = OPERATORS.get(name) or FUNCTIONS[name].apply
    if len(arguments) == 2:  # Most of any form, and twice as fast without the list.
        left, right = arguments
        return lambda scope: apply(left(scope), right(scope))
    return lambda scope: apply(*[argument(scope) for argument in arguments])
