// Evaluates a questionnaire's expression trees. The server does the same, and one set of test vectors holds both.

export const LONGEST_TEXT = 10000;
const DAY = 86400000;
const NUMBER = /^[ \t\r\n]*-?(\d+(\.\d*)?|\.\d+)[ \t\r\n]*$/;

export function days(text) {
  const time = /^(?!0000)\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text) ? time / DAY : NaN;
}

const asNumber = (value) => (typeof value !== "string" || NUMBER.test(value) ? Number(value) : days(value));

export function asText(value) {
  const parts = typeof value === "number" && /^(-?)(\d)\.?(\d*)e(.+)$/.exec(value);
  if (!parts) return String(value);
  const [, sign, first, rest, power] = parts; // XPath never writes an exponent.
  return sign + (power < 0 ? `0.${"0".repeat(-power - 1)}${first}${rest}` : first + rest.padEnd(power, "0"));
}

function asDate(value) {
  const day = Math.floor(asNumber(value));
  return day >= days("0001-01-01") && day <= days("9999-12-31") ? new Date(day * DAY).toISOString().slice(0, 10) : "";
}

function equal(left, right) {
  if (typeof left === "string" && typeof right === "string") return left === right;
  if (typeof left === "boolean" || typeof right === "boolean") return Boolean(left) === Boolean(right);
  return asNumber(left) === asNumber(right);
}

function round(number, places = 0) {
  const scale = Math.abs(places) <= 15 ? Number(`1e${Math.trunc(Math.abs(places))}`) : NaN;
  const whole = Math.floor((places < 0 ? number / scale : number * scale) + 0.5);
  if (!Number.isFinite(whole)) return NaN;
  return places < 0 ? whole * scale : whole / scale;
}

function formatDate(value, layout) {
  const [Y, m, d] = asDate(value).split("-");
  if (!Y) return "";
  const parts = { Y, y: Y.slice(2), m, n: Number(m), d, e: Number(d) };
  return clip(asText(layout).replace(/%([Yymnde])/g, (_, letter) => parts[letter]));
}

function selected(answer, choice) {
  const code = asText(choice).replace(/^ +| +$/g, "");
  return answer === code || (asText(answer).includes(code) && words(answer).includes(code));
}

const words = (value) => asText(value).match(/[^ \t\r\n]+/g) ?? [];
const letters = (value) => [...asText(value)];
const clip = (text) => (text.length > LONGEST_TEXT ? letters(text).slice(0, LONGEST_TEXT).join("") : text);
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
  div: numeric((left, right) => (right === 0 ? left * Infinity : left / right)),
  mod: numeric((left, right) => left % right),
  negative: numeric((number) => -number),
  selected,
  "selected-at": (answer, index) => (asNumber(index) >= 0 && words(answer)[Math.trunc(asNumber(index))]) || "",
  "count-selected": (answer) => words(answer).length,
  true: () => true,
  false: () => false,
  not: (value) => !value,
  boolean: Boolean,
  "boolean-from-string": (value) => ["true", "1"].includes(asText(value)),
  if: (condition, then, otherwise) => (condition ? then : otherwise),
  coalesce: (first, second) => (first === "" ? second : first),
  number: asNumber,
  int: numeric(Math.trunc),
  floor: numeric(Math.floor),
  ceiling: numeric(Math.ceil),
  round: numeric(round),
  abs: numeric(Math.abs),
  sqrt: numeric(Math.sqrt),
  min: numeric(Math.min),
  max: numeric(Math.max),
  string: asText,
  "string-length": (value) => letters(value).length,
  "normalize-space": (value) => words(value).join(" "),
  concat: (...values) => clip(values.map(asText).join("")),
  substr: (text, start, end = LONGEST_TEXT) => letters(text).slice(asNumber(start), asNumber(end)).join(""),
  contains: (text, part) => asText(text).includes(asText(part)),
  "starts-with": (text, part) => asText(text).startsWith(asText(part)),
  "ends-with": (text, part) => asText(text).endsWith(asText(part)),
  regex: (text, pattern) => new RegExp(`^(?:${pattern})$`).test(asText(text)),
  date: asDate,
  "decimal-date-time": asNumber,
  "format-date": formatDate,
};

/** scope: {answers: Map, today, current: the answer being checked, choice: the choice being filtered} */
export function evaluate(tree, scope) {
  if (!Array.isArray(tree)) return tree;
  const valueOf = (branch) => evaluate(branch, scope);
  switch (tree[0]) {
    case "$":
      return scope.answers.get(tree[1]) ?? "";
    case "@":
      return tree[1] === "name" ? scope.choice.name : scope.choice.columns[tree[1]];
    case ".":
      return scope.current;
    case "today":
      return scope.today;
    case "random":
      return Math.random();
    case "once":
      return scope.current === "" ? valueOf(tree[1]) : scope.current;
    case "and":
      return tree.slice(1).every(valueOf);
    case "or":
      return tree.slice(1).some(valueOf);
    default:
      return FUNCTIONS[tree[0]](...tree.slice(1).map(valueOf));
  }
}
