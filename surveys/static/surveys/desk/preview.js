import { el, fill } from "../phone/dom.js";
import { Form } from "../phone/form.js";
import { Sheet } from "./sheet.js";

const part = (id) => document.getElementById(id);
const form = new Form(JSON.parse(part("definition").textContent), { seed: String(Math.random()) });
const sheets = [new Sheet(part("clear"), { changed: draw }), new Sheet(part("secret"), { secret: true, changed: draw })];

function draw() {
  for (const sheet of sheets) sheet.draw(form);
  part("handed-over").hidden = !form.next(null, { secret: true });
  const row = ([name, answer]) => el("tr", {}, el("th", {}, name), el("td", { dir: "auto" }, String(answer)));
  fill(part("answers"), Object.entries(form.answers()).map(row));
}

part("language")?.addEventListener("change", ({ target }) => {
  form.language = Number(target.value);
  draw();
});
draw();
