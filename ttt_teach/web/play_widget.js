// The part of Play that is clicked: a board, or a button a move for a game that has no board.

import { Board } from "./board.js";
import { button, element, widgetRoot } from "./dom.js";
import { tellKernel } from "./kernel.js";

/**
 * @typedef {{
 *   board: import("./board.js").BoardView | null, state: string, moves: string[],
 *   firstMove: number, status: string, busy: boolean,
 * }} View
 */

/** @type {import("@anywidget/types").Render<{view: View}>} */
function render({ model, el }) {
  /** @param {number} pick */
  function send(pick) {
    if (!model.get("view").busy) tellKernel(model, el, { pick });
  }
  const board = new Board(send);
  const state = element("div", { class: "ttt-state" });
  const moves = element("div", { class: "ttt-controls", role: "group", "aria-label": "Moves" });
  const status = element("div", { class: "ttt-sentence", role: "status" });
  const root = widgetRoot("ttt-table", "Game");
  root.tabIndex = -1;
  root.append(board.root, state, moves, status);

  function draw() {
    const view = model.get("view");
    const hadFocus = moves.contains(document.activeElement);
    board.root.hidden = !view.board;
    state.hidden = Boolean(view.board);
    moves.hidden = !view.moves.length;
    if (view.board) board.show(view.board);
    state.textContent = view.state;
    moves.replaceChildren(
      ...view.moves.map((name, pick) => button(name, () => send(view.firstMove + pick))),
    );
    if (hadFocus) root.focus({ preventScroll: true });
    status.textContent = view.status;
  }
  draw();
  model.on("change:view", draw);
  el.append(root);
}

export default { render };
