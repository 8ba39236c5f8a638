// Draws one question from `Form.view()`. It knows nothing of storage or of the rest of the app.
import { el } from "./dom.js";
import { oncePerDoubleTap } from "./taps.js";

const KEYBOARDS = { integer: "numeric", decimal: "decimal" };
const LONG_LIST = 15;
let drawn = 0;

/** Calls `onChange` with what `Form.set()` takes. `say` translates the few words that the form does not supply. */
export function renderQuestion(view, onChange, say = (text) => text) {
  const id = `question-${++drawn}`;
  return el(
    "fieldset",
    { class: "question", dir: "auto", disabled: view.readOnly, "data-question": view.name },
    el("legend", { id }, view.section && el("small", {}, view.section), view.label),
    view.hint && el("p", { class: "hint" }, view.hint),
    CONTROLS[view.type]({ view, id, onChange, say }),
  );
}

// A browser writes its inputs to disk, to refill them after Back or a reload, unless autocomplete is off.
const input = (properties) => el("input", { autocomplete: "off", ...properties });

function choices({ view, id, onChange, say }) {
  const many = view.type !== "select_one";
  const given = [view.value].flat();
  const kind = () => (many ? { type: "checkbox", onclick: oncePerDoubleTap() } : { type: "radio" });
  const rows = view.choices.map(({ name, label, picture }) =>
    el(
      "label",
      { class: "choice" },
      input({ ...kind(), name: id, value: name, checked: given.includes(name) }),
      picture,
      el("span", {}, label),
    ),
  );
  const report = () => onChange([...list.querySelectorAll(":checked")].map((box) => box.value).join(" "));
  const list = el("div", { class: "choices", onchange: report }, rows);
  const narrow = ({ target }) => {
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  };
  const clear = () => {
    for (const box of list.querySelectorAll(":checked")) box.checked = false;
    report();
  };
  return [
    rows.length > LONG_LIST &&
      input({ type: "search", "aria-label": say("Search"), placeholder: say("Search"), oninput: narrow }),
    list,
    !many && !view.required && el("button", { type: "button", class: "clear", onclick: clear }, say("Clear answer")),
  ];
}

function typed({ view, id, onChange }) {
  const shared = { "aria-labelledby": id, oninput: ({ target }) => onChange(target.value) };
  if (view.type === "text" && view.appearance?.includes("multiline")) {
    return el("textarea", { ...shared, dir: "auto", rows: 4, autocomplete: "off" }, view.value);
  }
  // Not type="number": that drops digits of other scripts without a word.
  const type = view.type === "date" ? "date" : "text";
  const inputmode = view.appearance?.includes("numbers") ? "numeric" : KEYBOARDS[view.type];
  return input({ ...shared, type, inputmode, dir: "auto", value: view.value });
}

function geopoint({ view, id, onChange, say }) {
  const box = input({ type: "text", dir: "ltr", "aria-labelledby": id, value: view.value });
  box.addEventListener("input", () => onChange(box.value));
  const status = el("p", { class: "hint", role: "status" });
  const found = ({ coords }) => {
    box.value = `${coords.latitude.toFixed(6)} ${coords.longitude.toFixed(6)} 0 ${Math.round(coords.accuracy)}`;
    status.textContent = "";
    if (box.isConnected) onChange(box.value);
  };
  const locate = () => {
    status.textContent = say("Finding the place…");
    const failed = () => (status.textContent = say("The phone could not find the place."));
    navigator.geolocation.getCurrentPosition(found, failed, { enableHighAccuracy: true, timeout: 60_000 });
  };
  return [box, el("button", { type: "button", onclick: locate }, say("Use this place")), status];
}

const CONTROLS = {
  select_one: choices,
  select_multiple: choices,
  acknowledge: ({ view, ...rest }) =>
    choices({ ...rest, view: { ...view, choices: [{ name: "OK", label: rest.say("OK") }] } }),
  integer: typed,
  decimal: typed,
  text: typed,
  date: typed,
  geopoint,
  note: () => null,
};
