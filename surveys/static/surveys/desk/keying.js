// Keying a paper questionnaire without the mouse: type a choice's number, and Enter moves on.
import { plainDigits } from "../phone/digits.js";
import { Form } from "../phone/form.js";
import { Sheet } from "./sheet.js";

const definition = JSON.parse(document.getElementById("definition").textContent);
const questions = new Map(definition.questions.filter(({ list }) => list).map((question) => [question.name, question]));
const page = document.getElementById("keying");
const { answers, day, outcome } = page.elements;
const answered = document.getElementById("answered");
const sheet = new Sheet(document.getElementById("questions"), { changed: draw, adapt: asPrinted });
let form = start(JSON.parse(answers.value || "{}") ?? {});
let typed = "";

function start(given) {
  return new Form(definition, { given, today: day.value || undefined });
}

function draw() {
  sheet.draw(form);
  answers.value = JSON.stringify(form.answers());
  answered.hidden = !["interviewed", "partial"].includes(outcome.value);
}

/** Choices in the paper's order, under the paper's numbers. */
function asPrinted(view) {
  const offered = new Map(view.choices.map(({ name, label }) => [name, label]));
  const choices = printedChoices(view.name).flatMap(({ name }, place) => {
    const label = offered.get(name);
    return offered.delete(name) ? [{ name, label: `${place + 1}. ${label}` }] : [];
  });
  return { ...view, choices, section: view.name };
}

function printedChoices(name) {
  return definition.lists[questions.get(name)?.list] ?? [];
}

/** In a list of ten or more, digits run together; a space then separates the choices of a multiple answer. */
function choose(question, key) {
  const choices = printedChoices(question.dataset.question);
  const boxes = [...question.querySelectorAll(".choice input")];
  const multiple = boxes[0]?.type === "checkbox";
  if (key !== " ") typed = choices.length > 9 && Number(typed + key) <= choices.length ? typed + key : key;
  if (multiple && choices.length > 9 && key !== " ") return;
  const box = boxes.find(({ value }) => value === choices[typed - 1]?.name);
  box?.focus();
  box?.click();
  if (multiple) typed = "";
}

const isOpen = (control) => control.matches(":enabled") && control.offsetParent !== null;

function focusAfter(current) {
  const stops = [...page.querySelectorAll("select, input:not([type=hidden], [type=search]), textarea, button.primary")];
  const group = current.closest(".question") ?? current;
  const next = stops.slice(stops.indexOf(current) + 1).find((stop) => !group.contains(stop) && isOpen(stop));
  next?.focus();
  next?.scrollIntoView({ block: "center" });
}

page.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = plainDigits(event.key);
  const question = target.matches(".choice input") && target.closest(".question");
  const waiting = typed && target.type === "checkbox";
  if (question && (/^\d$/.test(key) || (key === " " && waiting))) {
    event.preventDefault();
    choose(question, key);
  } else if (key === "Enter" && !target.matches("button, textarea")) {
    event.preventDefault();
    if (question && waiting) choose(question, " ");
    typed = "";
    focusAfter(target);
  }
});

page.addEventListener("focusout", ({ target, relatedTarget }) => {
  if (!target.closest(".question")?.contains(relatedTarget)) typed = "";
});

day.addEventListener("change", () => {
  const calculated = new Set(definition.questions.filter((question) => "calculation" in question).map(({ name }) => name));
  form = start(Object.fromEntries(Object.entries(form.given).filter(([name]) => !calculated.has(name))));
  draw();
});

// The paper may really break a rule. Then it is saved as written, and flagged for review.
page.addEventListener("submit", (event) => {
  if (answered.hidden) return;
  const problems = sheet.problems().filter(({ kind }) => kind !== "required" || outcome.value === "interviewed");
  const unreadable = problems.find(({ kind }) => kind === "invalid");
  const question = `${problems.length} answer(s) are missing or not allowed. Is that what the paper says?`;
  if (unreadable || (problems.length && !confirm(question))) {
    event.preventDefault();
    (unreadable ?? problems[0]).node.querySelector("input, textarea")?.focus();
  }
});
outcome.addEventListener("change", draw);
draw();
