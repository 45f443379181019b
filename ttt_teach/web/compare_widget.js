// Pictures side by side, and for a large tree the way down into a move and back up.

import { button, element, enable, widgetRoot } from "./dom.js";
import { tellKernel } from "./kernel.js";
import { Picture } from "./painter.js";

/**
 * @typedef {{
 *   pictures: [import("./painter.js").Packed, string][], where: string,
 *   moves: [number, string][], isBelowRoot: boolean,
 * }} View
 */

/** @type {import("@anywidget/types").Render<{_view: View}>} */
function render({ model, el }) {
  /** @param {number | null} move */
  const open = (move) => tellKernel(model, el, { open: move });
  const where = element("span", { role: "status" });
  const moves = element("select", { "aria-label": "Move to open" });
  const down = button("Open move", () => open(Number(moves.value)));
  const up = button("Back up", () => open(null));
  const controls = element("div", { class: "ttt-controls" }, up, moves, down, where);
  const pictures = element("div", { class: "ttt-compared" });
  const root = widgetRoot("ttt-card", "Searches compared");
  root.append(controls, pictures);

  function draw() {
    const view = model.get("_view");
    controls.hidden = !view.where;
    where.textContent = view.where;
    moves.replaceChildren(...view.moves.map(([move, name]) => new Option(name, String(move))));
    moves.hidden = view.moves.length === 0;
    enable(down, view.moves.length > 0);
    enable(up, view.isBelowRoot);
    pictures.replaceChildren(
      ...view.pictures.map(([picture, description]) => {
        const shown = new Picture(open);
        shown.show(picture, picture.scene, description);
        return shown.root;
      }),
    );
  }
  draw();
  model.on("change:_view", draw);
  el.append(root);
}

export default { render };
