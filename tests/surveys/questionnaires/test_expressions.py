import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foundation.errors import InputError
from surveys.questionnaires.evaluation import CHOICE, THIS, TODAY, evaluator
from surveys.questionnaires.functions import CONTEXTUAL, FUNCTIONS, OPERATORS
from surveys.questionnaires.parsing import DEEPEST_NESTING, LONGEST_EXPRESSION, branches, parse
from surveys.questionnaires.values import LONGEST_TEXT, Day, as_text
from tests.surveys.node import on_phone

SHARED = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))
EXPECTED = dict(SHARED["vectors"])
EXAMPLES = int(os.environ.get("POSTPOLL_FUZZ_EXAMPLES", 300))
fuzzing = settings(max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def by_server(text):
    tree = parse(text)
    columns = {branch[1]: "" for branch in branches(tree) if branch[0] == "@"}
    context = {TODAY: Day(SHARED["today"]), THIS: SHARED["current"], CHOICE: {"name": "", "columns": columns}}
    return as_text(evaluator(json.loads(json.dumps(tree, allow_nan=False)))(SHARED["answers"] | context))


def by_phone(texts):
    body = "const scope = { ...data, values: new Map(Object.entries(data.answers)) };"
    body += "return data.trees.map((tree) => asText(evaluate(tree, scope)));"
    return dict(zip(texts, on_phone(body, SHARED | {"trees": [parse(text) for text in texts]}), strict=True))


def test_the_server_meets_the_vectors():
    assert {text: by_server(text) for text in EXPECTED} == EXPECTED


def test_the_phone_meets_the_vectors():
    assert by_phone(list(EXPECTED)) == EXPECTED


def test_the_vectors_use_every_function_and_operator():
    used = {branch[0] for text in EXPECTED for branch in branches(parse(text))}
    assert {*FUNCTIONS, *OPERATORS, *CONTEXTUAL} - used == {"random"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("${age} >", "the expression ends where a value should be"),
        ("${a} == 1", "found “=” where a value should be"),
        ("${a} = 1 AND ${b} = 2", "found “AND” where an operator"),
        ("selected(${a}, 'x'", "where “\\)” should be"),
        ("${a} = 'yes", "quotation mark is never closed"),
        ("${a} / 2", "div to divide"),
        ("instance('x')", "instance\\(\\) is unknown"),
        ("Selected(., 'x')", "try selected\\(\\)"),
        ("if(1, 2)", "takes 3 arguments, not 2"),
        ("regex(., '(a')", "not a valid regular expression"),
        ("regex(., '(?i)a')", "is not supported"),
        ("regex(., ${pattern})", "needs a pattern in quotation marks"),
        ("format-date(., '%b')", "knows only"),
        ("9" * 400, "more than 30 digits"),
        ("(" * 3000 + "1" + ")" * 3000, "nested more than"),
        ("-" * 3000 + "1", "nested more than"),
        ("1" + "+1" * 3000, "nested more than"),
        ("not(" * 101 + "1" + ")" * 101, "nested more than"),
        ("1 " * LONGEST_EXPRESSION, "longer than"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_expression_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_the_largest_expressions_allowed_run_on_both_sides():
    deep = "not(" * DEEPEST_NESTING + "1" + ")" * DEEPEST_NESTING
    long = " or ".join(["${age} = 1"] * 500)
    assert by_phone([deep, long]) == {deep: by_server(deep), long: by_server(long)} == {deep: "true", long: "false"}


def test_text_cannot_grow_without_end_and_a_pattern_cannot_stall_the_server():
    scope = {"long": "a" * LONGEST_TEXT}
    assert len(evaluator(parse("concat(${long}, ${long})"))(scope)) == LONGEST_TEXT
    assert evaluator(parse("regex(${long}, '(a+)+b')"))(scope) is False


PIECES = [*FUNCTIONS, *CONTEXTUAL, *OPERATORS, *"(((())),,.'\"$ {}[]/\\", "${age}", "${", "1", "1e9", "'a'", " and "]


@fuzzing
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(list(EXPECTED)) | st.text(max_size=3)), st.integers(1, 400))
def test_any_text_is_refused_or_evaluates(pieces, repeats):
    for text in ("".join(pieces), "".join(pieces[:1]) * repeats + "".join(pieces[1:])):
        try:
            assert len(by_server(text)) <= LONGEST_TEXT
        except InputError as error:
            assert error.cause


def compounds(inner):
    signs = st.sampled_from([*OPERATORS.keys() - {"negative"}, "and", "or"])
    calls = [
        st.lists(inner, min_size=fewest, max_size=min(most, 3)).map(lambda given, n=name: f"{n}({', '.join(given)})")
        for name, (fewest, most, _) in FUNCTIONS.items()
        if name != "regex"
    ]
    return st.one_of(st.builds("({} {} {})".format, inner, signs, inner), st.one_of(calls), inner.map("-{}".format))


LEAVES = [f"${{{name}}}" for name in [*SHARED["answers"], "blank"]]
LEAVES += ["0", "1", "2", "0.5", "17", "999999999999999", "0.000000123", "(1 div 0)", "today()", "''", "'45'", "'x'"]


def test_the_phone_and_the_server_agree_on_random_expressions():
    texts = set()
    fuzzing(given(st.recursive(st.sampled_from(LEAVES), compounds, max_leaves=8))(lambda text: texts.add(text)))()
    assert len(texts) > 100
    assert by_phone(list(texts)) == {text: by_server(text) for text in texts}
