// Pieces that the classroom's pages share.

import { element } from "../../web/dom.js";

/**
 * Only if it differs, or a screen reader would say it again.
 * @param {HTMLElement} place
 * @param {string} text
 */
export function say(place, text) {
  if (place.textContent !== text) place.textContent = text;
}

export class Notice {
  root = element("div", { class: "ttt-notice", role: "alert" });

  /** @param {unknown} problem An error, a sentence, or nothing. */
  show(problem = "") {
    say(this.root, problem instanceof Error ? problem.message : String(problem));
  }
}

/** @param {string} code */
export function gameLink(code) {
  return `./?game=${encodeURIComponent(code)}`;
}

/**
 * @param {string} label
 * @param {HTMLInputElement} input
 * @param {string} action
 * @param {(text: string) => Promise<void>} onSubmit
 * @param {Notice} notice Shows what `onSubmit` throws.
 */
export function oneFieldForm(label, input, action, onSubmit, notice) {
  const submit = element("button", { class: "ttt-primary" }, action);
  const form = element("form", {}, element("label", {}, label, input), submit);
  let isBusy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    notice.show();
    await onSubmit(input.value).catch((error) => notice.show(error));
    isBusy = false;
  });
  return form;
}
