// Beside the tree: the position, the α-β windows, and the source with its current line.

import { element } from "./dom.js";
import { Picture, paint } from "./painter.js";
import { SourceView } from "./source.js";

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
    this.source = new SourceView(source);
    const top = element("div", { class: "ttt-side-top" }, this.position, this.windows.root);
    this.root = element("div", { class: "ttt-side" }, top, this.source.root);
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
    this.source.show(page.frames.marks[at]);
  }
}
