// Evaluates a questionnaire's expression trees as JavaRosa, the engine of ODK Collect, does. So does the server.

import { recalled } from "./answers.js";
import { LONGEST_TEXT, asDays, asNumber, asText, asTruth, dayAt, equal, trimmed, words } from "./values.js";

const MOST_PLACES = 30;

/** Rounds the decimal digits, so that 1.005 becomes 1.01. A half goes towards plus infinity. */
function round(number, wanted = 0) {
  const places = position(wanted);
  if (!Number.isFinite(number)) return number;
  if (Math.abs(places) > MOST_PLACES) return NaN;
  const [digits, power] = Math.abs(number).toExponential().replace(".", "").split("e");
  const kept = Number(power) + 1 + places;
  if (kept < 0) return 0;
  const up = number < 0 ? digits.slice(kept) > "5" : digits.slice(kept) >= "5";
  const whole = BigInt(digits.slice(0, kept).padEnd(kept, "0")) + BigInt(up);
  return Math.sign(number) * Number(`${whole}e${-places}`) || 0;
}

function extreme(pick) {
  return numeric((...numbers) => {
    const known = numbers.filter((number) => !Number.isNaN(number));
    return known.length ? pick(...known) || 0 : NaN;
  });
}

function date(value) {
  if (typeof value === "string") return dayAt(asDays(value));
  return Number.isNaN(value) ? value : dayAt(Math.trunc(asNumber(value)) || 0);
}

function formatDate(value, layout) {
  const [Y, m, d] = asText(dayAt(asDays(value))).split("-");
  if (!Y) return "";
  const parts = { Y, y: Y.slice(2), m, n: Number(m), d, e: Number(d) };
  return clip(asText(layout).replace(/%([Yymnde])/g, (_, letter) => parts[letter]));
}

/** To Java and to the server, an emoji is one character and only ASCII has spaces. */
function matches(value, pattern) {
  const plain = (found) => (pattern.includes(found) ? found : "\ufffd");
  return new RegExp(`^(?:${pattern})$`).test(asText(value).replace(/[\u{10000}-\u{10ffff}]|[^\S\t-\r ]/gu, plain));
}

const position = (value) => Math.trunc(asNumber(value)) || 0;
const withoutHalves = (text) => text.replace(/[\ud800-\udfff]/gu, ""); // of an emoji, which takes two places
const clip = (text) => (text.length > LONGEST_TEXT ? [...text].slice(0, LONGEST_TEXT).join("") : text);
const numeric = (operation) => (...values) => operation(...values.map(asNumber));

const FUNCTIONS = {
  "=": equal,
  "!=": (left, right) => !equal(left, right),
  "<": numeric((left, right) => left < right),
  "<=": numeric((left, right) => left <= right),
  ">": numeric((left, right) => left > right),
  ">=": numeric((left, right) => left >= right),
  "+": numeric((left, right) => left + right),
  "-": numeric((left, right) => left - right),
  "*": numeric((left, right) => left * right),
  div: numeric((left, right) => left / right),
  mod: numeric((left, right) => left % right),
  negative: numeric((number) => -number),
  selected: (answer, choice) => ` ${asText(answer)} `.includes(` ${trimmed(asText(choice))} `),
  "selected-at": (answer, index) => words(answer)[position(index)] ?? "",
  "count-selected": (answer) => words(answer).length,
  true: () => true,
  false: () => false,
  not: (value) => !asTruth(value),
  boolean: asTruth,
  "boolean-from-string": (value) => ["true", "1"].includes(asText(value).toLowerCase()),
  if: (condition, then, otherwise) => (asTruth(condition) ? then : otherwise),
  coalesce: (first, second) => (first === "" || Number.isNaN(first) ? second : first),
  number: asNumber,
  int: numeric(Math.trunc),
  floor: numeric(Math.floor),
  ceiling: numeric(Math.ceil),
  round: numeric(round),
  abs: numeric(Math.abs),
  sqrt: numeric(Math.sqrt),
  min: extreme(Math.min),
  max: extreme(Math.max),
  string: asText,
  "string-length": (value) => asText(value).length,
  "normalize-space": (value) => trimmed(asText(value)).replace(/[ \t-\r]+/g, " "),
  concat: (...values) => clip(values.map(asText).join("")),
  substr: (text, start, end = Infinity) => withoutHalves(asText(text).slice(position(start), position(end))),
  contains: (text, part) => asText(text).includes(asText(part)),
  "starts-with": (text, part) => asText(text).startsWith(asText(part)),
  "ends-with": (text, part) => asText(text).endsWith(asText(part)),
  regex: matches,
  date,
  "decimal-date-time": (value) => (value === "" ? "" : asDays(value)),
  "format-date": formatDate,
};

/** scope: {values: Map, today, current: the answer being checked, choice: the choice being filtered} */
export function evaluate(tree, scope) {
  if (!Array.isArray(tree)) return tree;
  const valueOf = (branch) => evaluate(branch, scope);
  switch (tree[0]) {
    case "$":
      return scope.values.get(tree[1]) ?? "";
    case "@":
      return tree[1] === "name" ? scope.choice.name : scope.choice.columns[tree[1]];
    case ".":
      return scope.current;
    case "today":
      return new Date(scope.today);
    case "random":
      return Math.random();
    case "once":
      return scope.current === "" ? valueOf(tree[1]) : recalled(scope.current, valueOf(tree[1]));
    case "and":
      return tree.slice(1).every((branch) => asTruth(valueOf(branch)));
    case "or":
      return tree.slice(1).some((branch) => asTruth(valueOf(branch)));
    default:
      return FUNCTIONS[tree[0]](...tree.slice(1).map(valueOf));
  }
}
