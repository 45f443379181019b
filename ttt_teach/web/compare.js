// Pictures side by side, and for a large tree the way down into a move and back up.

import { button, element, enable, Menu, widgetRoot } from "./dom.js";
import { Picture } from "./picture.js";

export class CompareView {
  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.worksAlone = !link.state.where; // Whole trees have no controls.
    /** @param {number} move */
    this.open = (move) => link.send("open", move);
    this.where = element("span", { role: "status" });
    this.moves = new Menu("Move to open");
    this.down = button("Open move", () => this.open(this.moves.value));
    this.up = button("Back up", () => link.send("up"));
    const controls = [this.up, this.moves.root, this.down, this.where];
    this.controls = element("div", { class: "ttt-controls" }, ...controls);
    /** @type {Picture[]} */
    this.pictures = [];
    this.row = element("div", { class: "ttt-compared" });
    this.root = widgetRoot("ttt-card", "Searches compared", this.controls, this.row);
    link.measure(this.row);
  }

  /** @param {import("./link.js").State} state */
  show({ where, moves, isBelowRoot, pictures }) {
    this.controls.hidden = !where;
    this.where.textContent = where;
    this.moves.show(moves);
    this.moves.root.hidden = moves.length === 0;
    enable(this.down, moves.length > 0);
    enable(this.up, isBelowRoot);
    if (pictures.length !== this.pictures.length) {
      this.pictures = pictures.map(() => new Picture(this.open));
      this.row.replaceChildren(...this.pictures.map(({ root }) => root));
    }
    for (const [index, [picture, description]] of pictures.entries()) {
      this.pictures[index].show(picture, picture.scene, description);
    }
  }
}
