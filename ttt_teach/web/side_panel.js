// Beside the tree: the position, the α-β windows, and the source with its current line.

import { element } from "./dom.js";
import { Picture, paint } from "./painter.js";

export class SidePanel {
  /**
   * @param {string[]} source
   * @param {string} name Of the picture above the source.
   * @param {(step: number) => void} goTo
   */
  constructor(source, name, goTo) {
    this.name = name;
    this.position = element("div", { class: "ttt-position" });
    this.windows = new Picture(goTo);
    this.lines = source.map((line) => {
      const code = line.trimStart();
      // Half the indent, so that the lines fit a narrow panel.
      const indent = `--indent: ${(line.length - code.length) / 2}ch`;
      return element("div", { style: indent }, code || " ");
    });
    const labelled = { role: "group", "aria-label": "Source code", tabindex: "0" };
    this.source = element("div", { class: "ttt-source", ...labelled }, ...this.lines);
    this.source.hidden = source.length === 0;
    const top = element("div", { class: "ttt-side-top" }, this.position, this.windows.root);
    this.root = element("div", { class: "ttt-side" }, top, this.source);
    new ResizeObserver(() => this.revealLine()).observe(this.source);
  }

  /**
   * @param {import("./pages.js").Page} page
   * @param {number} at
   */
  show(page, at) {
    const position = page.frames.position[at];
    this.position.hidden = position === null;
    if (position !== null) {
      this.position.replaceChildren(
        typeof position === "string" ? position : paint(page, position),
      );
    }
    const windows = page.frames.windows[at];
    this.windows.root.hidden = windows === null;
    if (windows) this.windows.show(page, windows, this.name);
    this.source.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.lines[page.frames.line[at] ?? -1]?.setAttribute("aria-current", "step");
    this.revealLine();
  }

  revealLine() {
    const line = this.source.querySelector("[aria-current]");
    if (!(line instanceof HTMLElement)) return;
    // Not scrollIntoView, which would scroll the notebook as well.
    const { scrollTop, clientHeight } = this.source;
    const top = line.offsetTop - scrollTop;
    if (top < line.offsetHeight || top + 2 * line.offsetHeight > clientHeight) {
      this.source.scrollTop = line.offsetTop - (clientHeight - line.offsetHeight) / 2;
    }
  }
}
