// TreeLab's text box. It tells Python after a pause, and is never overwritten by its own echo.

import { element } from "./dom.js";

const PAUSE_MS = 300;

export class TreeText {
  /** @param {(text: string) => void} onTyped */
  constructor(onTyped) {
    this.onTyped = onTyped;
    this.timer = 0;
    this.rewrites = -1;
    this.root = element("textarea", {
      "aria-label": "Tree as text",
      placeholder: "Paste or type a tree, such as [[3, 5], [2, 9]]",
      spellcheck: "false",
      autocapitalize: "off",
    });
    this.root.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.flush(), PAUSE_MS);
    });
    this.root.addEventListener("blur", () => this.flush());
  }

  flush() {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = 0;
    this.onTyped(this.root.value);
  }

  /**
   * @param {string} text
   * @param {number} rewrites How often something other than typing has changed the text.
   * @param {number} mostRows
   */
  show(text, rewrites, mostRows) {
    const isTyping = this.timer || this.root === document.activeElement;
    if ((rewrites !== this.rewrites || !isTyping) && this.root.value !== text) {
      this.root.value = text;
    }
    this.rewrites = rewrites;
    this.root.rows = Math.max(3, text.split("\n", mostRows).length);
  }
}
