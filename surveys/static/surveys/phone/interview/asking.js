import { el, fill } from "../dom.js";
import { button, iconButton, warning } from "../frame.js";
import { renderQuestion } from "../question.js";

/**
 * The screen for one question. Next goes on only once `problem()` finds none, which a `faulted` question shows at once.
 * `aside` replaces Back. Nothing answers a required note, so it offers only to `end` the visit.
 */
export function askQuestion({ view, set, problem, back, next, end, faulted, aside, say }) {
  const complaint = el("div", { role: "alert" });
  const onChange = (value) => {
    fill(complaint);
    set(value);
  };
  const goOn = () => {
    const found = problem();
    if (!found) return next();
    fill(complaint, warning(found.message || wording(found.kind, view.type, say)));
  };
  const question = renderQuestion(view, onChange, say);
  const box = question.querySelector("input[type=text]");
  if (box && view.type !== "geopoint") {
    Object.assign(box, { autofocus: true, enterKeyHint: "next" });
    box.addEventListener("keydown", ({ key }) => key === "Enter" && goOn());
  }
  const stops = view.type === "note" && Boolean(problem());
  if (stops || faulted) goOn();
  const forward = stops
    ? button(say("End the visit"), end, { picture: "decline" })
    : button(say("Next"), goOn, { look: "main", picture: "next" });
  return { back, body: question, actions: [complaint, aside ?? iconButton(say("Back"), "back", back), forward] };
}

function wording(kind, type, say) {
  if (type === "note") return say("The interview cannot go on. Go back to correct an answer, or end the visit.");
  if (kind === "required") return say("This needs an answer.");
  if (kind === "invalid" && type === "integer") return say("Type a whole number.");
  if (kind === "invalid" && type === "decimal") return say("Type a number.");
  return say("This answer is not allowed.");
}
