// A question with a button for each choice. A wrong one says why, and leaves the rest to try.

import { button, element, widgetRoot } from "./dom.js";

/** @typedef {{text: string, reason: string, right: boolean}} Choice */

/** @param {string} text Gets no line break inside a formula such as α ≥ β. */
const unbroken = (text) => text.replace(/ ([=<>≤≥]) /g, "\u00a0$1\u00a0");

export class PredictView {
  /** @param {import("./link.js").Link} link */
  constructor({ state }) {
    this.worksAlone = true;
    const reply = element("div", { class: "ttt-reply", role: "status" });
    const choices = state.choices.map((/** @type {Choice} */ { text, reason, right }) => {
      const choice = button(text, () => {
        choice.textContent = `${right ? "✓" : "✗"} ${text}`;
        choice.className = right ? "ttt-right" : "ttt-wrong";
        const verdict = element("strong", {}, right ? "Right. " : "Not quite. ");
        reply.replaceChildren(verdict, unbroken(reason), right ? "" : " Try another.");
      });
      return choice;
    });
    this.root = widgetRoot(
      "ttt-card ttt-predict",
      "Predict",
      element("div", {}, element("strong", {}, "Predict. "), unbroken(state.text)),
      element("div", { class: "ttt-controls" }, ...choices),
      reply,
    );
  }

  show() {} // The question never changes.
}
