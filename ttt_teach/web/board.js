// A board's picture with a real button over each square. See scenes/boards.py.

import { element, useKeys } from "./dom.js";
import { paint } from "./painter.js";

/**
 * @typedef {{
 *   picture: import("./painter.js").Packed, columns: number, margin: number, buttons: string[],
 * }} BoardView
 */

export class Board {
  /** @param {(button: number) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
    this.columns = 0;
    /** @type {HTMLButtonElement[]} */
    this.buttons = [];
    this.picture = element("div");
    this.grid = element("div", { class: "ttt-squares" });
    const named = { role: "group", "aria-label": "Board" };
    this.root = element("div", { class: "ttt-board", ...named }, this.picture, this.grid);
    useKeys(this.grid, (event) => this.actionFor(event));
  }

  /** @param {BoardView} view */
  show({ picture, columns, margin, buttons }) {
    const share = (100 * margin) / picture.scene[0]; // The board shrinks on a narrow screen.
    this.grid.style.margin = `0 ${share}% ${share}% 0`;
    this.picture.replaceChildren(paint(picture, picture.scene));
    // The buttons outlive a move, so that the keyboard's focus stays where it was.
    if (buttons.length !== this.buttons.length || columns !== this.columns) {
      this.columns = columns;
      this.buttons = buttons.map((_, index) => this.square(index));
      this.grid.style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
      this.grid.replaceChildren(...this.buttons);
    }
    for (const [index, name] of buttons.entries()) {
      this.buttons[index].setAttribute("aria-label", name);
    }
  }

  /** @param {number} index */
  square(index) {
    const square = element("button", { type: "button", tabindex: index ? "-1" : "0" });
    square.addEventListener("click", () => this.onPick(index));
    // The board is one stop for Tab, and the arrow keys move within it.
    square.addEventListener("focus", () => {
      for (const other of this.buttons) other.tabIndex = other === square ? 0 : -1;
    });
    return square;
  }

  /** @param {KeyboardEvent} event */
  actionFor(event) {
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns };
    const move = Object.entries(moves).find(([key]) => key === event.key);
    const at = this.buttons.findIndex((square) => square.tabIndex === 0);
    return move && (() => this.buttons[at + move[1]]?.focus());
  }
}
