// A whole questionnaire on one page, drawn with the phone's own renderer. Questions come and go as answers change.
import { el } from "../phone/dom.js";
import { renderQuestion } from "../phone/question.js";

const PROBLEMS = {
  required: "An answer is required.",
  invalid: "This is not an answer of the right kind.",
  constraint: "The questionnaire does not allow this answer.",
};

export class Sheet {
  #drawn = new Map();
  #left = new Set(); // A question is not faulted until the keyboard has moved on from it.

  /** `changed` runs after each answer, and should call `draw`. `adapt` may alter a question's view. */
  constructor(element, { secret = false, changed, adapt = (view) => view }) {
    Object.assign(this, { element, secret, changed, adapt });
  }

  /** Redraws only what differs, so that the cursor stays where it is. */
  draw(form) {
    this.form = form;
    const steps = new Set(form.steps({ secret: this.secret }));
    let previous = null;
    for (const name of steps) {
      const view = this.adapt(form.view(name));
      const look = JSON.stringify({ ...view, value: view.readOnly ? view.value : null });
      if (this.#drawn.get(name)?.look !== look) {
        this.#drawn.get(name)?.node.remove();
        this.#drawn.set(name, { look, node: this.#render(view) });
        if (previous) previous.after(this.#drawn.get(name).node);
        else this.element.prepend(this.#drawn.get(name).node);
      }
      previous = this.#drawn.get(name).node;
      this.#explain(name);
    }
    for (const [name, { node }] of this.#drawn) {
      if (steps.has(name)) continue;
      node.remove();
      this.#drawn.delete(name);
    }
  }

  /** Shows every problem, and returns them with their questions' elements. */
  problems() {
    return this.form.steps({ secret: this.secret }).flatMap((name) => {
      this.#left.add(name);
      const problem = this.#explain(name);
      return problem ? [{ ...problem, node: this.#drawn.get(name).node }] : [];
    });
  }

  #render(view) {
    const answer = (value) => {
      this.form.set(view.name, value);
      this.changed();
    };
    const onfocusout = ({ currentTarget, relatedTarget }) => {
      if (currentTarget.contains(relatedTarget)) return;
      this.#left.add(view.name);
      this.#explain(view.name);
    };
    return el("div", { onfocusout }, renderQuestion(view, answer), el("p", { class: "errorlist", role: "status" }));
  }

  #explain(name) {
    const isNote = this.form.view(name).type === "note"; // which has nothing to focus, and so is never left
    const problem = isNote || this.#left.has(name) ? this.form.problem(name) : null;
    const usual = isNote ? "The interview stops here." : PROBLEMS[problem?.kind];
    this.#drawn.get(name).node.lastChild.textContent = problem ? problem.message || usual : "";
    return problem;
  }
}
