// One interview's way through a questionnaire: what to ask next, what counts as answered, and what is wrong.

import { plainDigits } from "./digits.js";
import { LONGEST_TEXT, asText, days, evaluate } from "./expressions.js";

const isNumber = (value) => typeof value === "number" && Math.abs(value) < 1e15;

function isPlace(value) {
  const [latitude, longitude] = value.split(" ");
  return /^-?\d+(\.\d+)?( -?\d+(\.\d+)?){1,3}$/.test(value) && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
}

const IS_VALID = {
  integer: (value) => isNumber(value) && Number.isInteger(value),
  decimal: isNumber,
  text: (value) => value.length <= LONGEST_TEXT,
  date: (value) => !Number.isNaN(days(value)),
  acknowledge: (value) => value === "OK",
  geopoint: isPlace,
};

/** What was typed, as it is stored. Text that is no number stays text, so that it can be shown and corrected. */
function typed(value, type) {
  if (type === "acknowledge") return value ? "OK" : "";
  const text = Array.isArray(value) ? value.join(" ") : asText(value ?? "").trim();
  if (type === "date" || type === "geopoint") return plainDigits(text);
  if (type !== "integer" && type !== "decimal") return text;
  const digits = plainDigits(text);
  return /^-?(\d+\.?\d*|\.\d+)$/.test(digits) && isNumber(Number(digits)) ? Number(digits) : text;
}

/** A calculation's result as an answer. */
function stored(result, type) {
  if (typeof result !== "number") return asText(result);
  if (!isNumber(result)) return "";
  return type === "integer" ? Math.trunc(result) : result;
}

/** The same order for the same seed, so that a resumed interview shows what it showed before (FNV-1a, Mulberry32). */
function shuffled(items, seed) {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0), 16777619), 2166136261);
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  };
  return items.map((item) => [random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

function localDay() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

export class Form {
  #definition;
  #seed;
  #today;
  #positions = new Map();
  #entered; // Kept when a question is skipped, so that undoing a slip of the finger loses nothing.
  #answers; // Only what is relevant, valid and on offer.
  #relevant;

  constructor(definition, { given = {}, seed = "", today = localDay(), language = 0 } = {}) {
    this.#definition = definition;
    this.#seed = seed;
    this.#today = today;
    this.language = language;
    this.#entered = new Map(Object.entries(given));
    definition.questions.forEach(({ name, type }, position) => type !== "group" && this.#positions.set(name, position));
    this.#update();
  }

  /** What to save in a draft. It never holds a secret answer. */
  get given() {
    return this.#select(this.#entered, false);
  }

  answers() {
    return this.#select(this.#answers, false);
  }

  secretAnswers() {
    return this.#select(this.#answers, true);
  }

  forgetSecrets() {
    this.#entered = new Map(Object.entries(this.given));
    this.#update();
  }

  set(name, value) {
    this.#entered.set(name, typed(value, this.#question(name).type));
    this.#update();
  }

  steps({ secret = false } = {}) {
    const isStep = (question, position) =>
      this.#relevant.has(position) && question.label && question.type !== "group" && Boolean(question.secret) === secret;
    return this.#definition.questions.filter(isStep).map(({ name }) => name);
  }

  next(name, options) {
    const from = this.#positions.get(name) ?? -1;
    return this.steps(options).find((step) => this.#positions.get(step) > from) ?? null;
  }

  previous(name, options) {
    const from = this.#positions.get(name) ?? Infinity;
    return this.steps(options).reverse().find((step) => this.#positions.get(step) < from) ?? null;
  }

  view(name) {
    const question = this.#question(name);
    const { type, appearance = "", secret = false } = question;
    const offered = this.#offered(question);
    const choices = question.randomize ? shuffled(offered, `${this.#seed} ${name}`) : offered;
    const value = this.#answers.get(name) ?? (question.list ? "" : (this.#entered.get(name) ?? ""));
    return {
      name,
      type,
      appearance,
      secret,
      label: this.#text(question.label),
      hint: this.#text(question.hint),
      section: this.#section(question),
      required: this.#isRequired(question),
      readOnly: Boolean(question.read_only),
      value: type === "select_multiple" ? value.split(" ").filter(Boolean) : value,
      choices: choices.map((choice) => ({ name: choice.name, label: this.#text(choice.label) })),
    };
  }

  problem(name) {
    const question = this.#question(name);
    if (this.#answers.has(name)) {
      const holds = this.#evaluate(question.constraint ?? true, { current: this.#answers.get(name) });
      return holds ? null : { kind: "constraint", message: this.#text(question.constraint_message) };
    }
    if (!question.list && (this.#entered.get(name) ?? "") !== "") return { kind: "invalid", message: "" };
    return this.#isRequired(question) ? { kind: "required", message: this.#text(question.required_message) } : null;
  }

  #question(name) {
    return this.#definition.questions[this.#positions.get(name)];
  }

  #select(values, secret) {
    const belongs = ([name]) => this.#positions.has(name) && Boolean(this.#question(name).secret) === secret;
    return Object.fromEntries([...values].filter(belongs));
  }

  #evaluate(tree, context) {
    return evaluate(tree, { answers: this.#answers, today: this.#today, current: "", ...context });
  }

  #isRequired(question) {
    return Boolean(this.#evaluate(question.required ?? false));
  }

  #offered({ list, filter = true }) {
    return list ? this.#definition.lists[list].filter((choice) => this.#evaluate(filter, { choice })) : [];
  }

  #update() {
    this.#answers = new Map();
    this.#relevant = new Set();
    for (const position of this.#definition.order) {
      const question = this.#definition.questions[position];
      if ("group" in question && !this.#relevant.has(question.group)) continue;
      if (!this.#evaluate(question.relevant ?? true)) continue;
      this.#relevant.add(position);
      const answer = question.type === "group" ? "" : this.#answer(question);
      if (answer !== "") this.#answers.set(question.name, answer);
    }
  }

  #answer(question) {
    const { name, type } = question;
    if ("default" in question && !this.#entered.has(name)) {
      const initial = typed(stored(this.#evaluate(question.default), type), type);
      if (initial !== "") this.#entered.set(name, initial);
    }
    const entered = this.#entered.get(name) ?? "";
    if ("calculation" in question) {
      const result = stored(this.#evaluate(question.calculation, { current: entered }), type);
      if (question.calculation[0] === "once") this.#entered.set(name, result);
      return result;
    }
    if (entered === "") return "";
    if (!question.list) return IS_VALID[type]?.(entered) ? entered : "";
    const offered = new Set(this.#offered(question).map((choice) => choice.name));
    const codes = type === "select_multiple" ? new Set(entered.split(" ")) : [entered];
    return [...codes].filter((code) => offered.has(code)).join(" ");
  }

  #section(question) {
    const group = this.#definition.questions[question.group];
    return group ? this.#text(group.label) || this.#section(group) : "";
  }

  #text(translations) {
    return (translations?.[this.language] ?? "").replace(/\$\{([^{}\s]+)\}/g, (_, name) => this.#quote(name));
  }

  /** An answer as it reads inside a label: a choice by its wording, not its code. */
  #quote(name) {
    const question = this.#question(name);
    const answer = asText(this.#answers.get(name) ?? "");
    if (!question.list) return answer;
    const codes = question.type === "select_multiple" ? answer.split(" ") : [answer];
    const chosen = this.#offered(question).filter((choice) => codes.includes(choice.name));
    return chosen.map((choice) => choice.label[this.language]).join(", ");
  }
}
