// Gives the phone's form.js and ODK's engine the same random answers. Run by ../odk_agreement.py.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Form } from "../../surveys/static/surveys/phone/form.js";

const require = createRequire(`${process.argv[2]}/`);
const { window } = new (require("jsdom").JSDOM)();
for (const name of Object.getOwnPropertyNames(window)) {
  if (/^[A-Z]|^document$/.test(name) && !(name in globalThis)) globalThis[name] = window[name];
}
Object.assign(globalThis, { require, __dirname: process.argv[2] }); // Its XPath parser expects CommonJS.
const { loadForm } = await import(pathToFileURL(require.resolve("@getodk/xforms-engine")));

const { definition, xform, count, seed } = JSON.parse(readFileSync(0));
let state = seed;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (items) => items[Math.floor(random() * items.length)];
const daysAgo = (days) => new Date(Date.now() - days * 86400000).toISOString().slice(0, 10);

function invent({ type, choices }, lean) {
  if (random() < 0.05) return "";
  // Leaning to the first choice, which is usually "yes", reaches the questions that lie behind several others.
  if (type === "select_one") return (random() < lean ? choices[0] : pick(choices))?.name ?? "";
  if (type === "select_multiple") return choices.filter(() => random() < 0.3).map(({ name }) => name).join(" ");
  if (type === "integer") return pick([0, 1, 1, 2, 3, 5, 11, 12, 13, 24, 27, 28, 31, 45, 60, 88, 99, 2500]);
  if (type === "decimal") return Math.round(random() * 500) / 100;
  if (type === "date") return daysAgo(Math.floor(random() * pick([2, 30, 30, 400, 4400, 25000])));
  return type === "text" ? "words" : "";
}

let milliseconds;
function timed(engine, part, action) {
  const start = process.cpuUsage();
  const result = action();
  const { user, system } = process.cpuUsage(start);
  milliseconds[engine][part] += (user + system) / 1000;
  return result;
}

const leaves = (node) => node.currentState.children?.flatMap(leaves) ?? [node];
const loaded = await loadForm(xform);
if (loaded.status === "failure") throw loaded.error;
const interviews = [];
while (interviews.length < count) {
  let given = 0;
  milliseconds = { Postpoll: [0, 0], ODK: [0, 0] };
  const form = timed("Postpoll", 0, () => new Form(definition));
  const { root } = timed("ODK", 0, () => loaded.createInstance());
  const nodes = new Map(leaves(root).map((node) => [node.currentState.reference.split("/").pop(), node]));
  const lean = pick([0.2, 0.5, 0.8]);
  const answer = (name) => {
    const view = form.view(name);
    const node = nodes.get(name);
    if (view.type === "note" || view.readOnly) return;
    const value = String(invent(view, lean));
    given += 1;
    timed("Postpoll", 1, () => form.set(name, value));
    if (!node.currentState.relevant) return; // Only we ask it: the comparison will show that.
    const codes = value.split(" ").filter(Boolean);
    timed("ODK", 1, () => (node.nodeType === "select" ? node.selectValues(codes) : node.setValue(value)));
  };
  for (let name = form.next(null); name; name = form.next(name)) answer(name);
  for (let change = 0; change < 10; change += 1) answer(pick(form.steps()));

  const relevant = [...nodes].filter(([, node]) => node.currentState.relevant);
  interviews.push({
    given,
    milliseconds,
    today: daysAgo(0),
    answers: form.answers(),
    phone: { asked: form.steps(), broken: form.steps().filter((name) => form.problem(name)?.kind === "constraint") },
    odk: {
      asked: relevant.map(([name]) => name),
      broken: relevant.filter(([, node]) => !node.validationState.constraint.valid).map(([name]) => name),
    },
  });
}
console.log(JSON.stringify(interviews));
