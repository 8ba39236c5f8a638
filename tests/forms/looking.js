// What the test sees of a page. Nothing here sends a form.
addEventListener("invalid", () => console.debug("form held"), { capture: true });
addEventListener("submit", (event) => console.debug(event.defaultPrevented ? "form held" : "form sent"));
addEventListener("htmx:beforeSend", () => console.debug("form sent"));
addEventListener("htmx:afterSettle", () => delete document.documentElement.dataset.leaving);

window.looking = (() => {
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

  /** The page's visible errors and, if it held `form` back, what the browser says at the box that has the cursor. */
  function complaints(form) {
    const errors = [...document.querySelectorAll(".errorlist, .notice.error")].filter(isShown);
    const box = document.activeElement;
    const isFaulted = form && box.form === form && isShown(box) && box.validationMessage;
    const said = [...errors.map((error) => error.innerText), isFaulted && `${box.name}: ${box.validationMessage}`];
    return said.filter(Boolean);
  }

  /** Those that a person can reach. A menu that stands at an answer, such as "No change", wants no other. */
  function controls(form) {
    const named = [...form.elements].filter((box) => box.name && box.matches(":enabled:not(button, [type=hidden])"));
    return named.filter((box) => isShown(box) || box.closest("details:not([open])")).map((box) => {
      const isEmpty = box.validity.valueMissing || (box.matches("[aria-invalid]") && !box.value);
      const wanting = isEmpty && /^(-|Choose|Select|$)/.test(box.selectedOptions?.[0]?.text ?? "");
      return { name: box.name, type: box.type, least: box.min, wanting };
    });
  }

  /** The name and value of each option of each control that shows or hides others. It leaves the form disturbed. */
  function switches(form) {
    for (const fold of form.querySelectorAll("details")) fold.open = true;
    const showing = () => [...form.elements].map((box) => isShown(box) && box.matches(":enabled")).join();
    const isSwitch = (box, property, values) => {
      const looks = [...values, box[property]].map((value) => {
        box[property] = value;
        for (const kind of ["input", "change"]) box.dispatchEvent(new Event(kind, { bubbles: true }));
        return showing();
      });
      return new Set(looks).size > 1;
    };
    const optionsOf = (box) => {
      if (box.type === "select-one") {
        const values = [...box.options].map(({ value }) => value);
        return isSwitch(box, "value", values) ? values : [];
      }
      return ["checkbox", "radio"].includes(box.type) && isSwitch(box, "checked", [!box.checked]) ? [box.value] : [];
    };
    const boxes = [...form.elements].filter((box) => isShown(box) && !box.matches("[data-submit]"));
    return boxes.flatMap((box) => optionsOf(box).map((value) => ({ [box.name]: value })));
  }

  return { complaints, controls, switches };
})();
