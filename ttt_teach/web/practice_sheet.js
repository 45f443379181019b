// The tree with real boxes and cut buttons laid over it. See widgets/practice_view.py.

import { button, element } from "./dom.js";
import { Picture } from "./painter.js";

/**
 * @typedef {{
 *   id: string, kind: string, name: string, text: string, verdict: string, isCovered: boolean,
 *   place?: number[], edge?: number[][], options?: string[][],
 * }} Control
 * @typedef {HTMLInputElement | HTMLButtonElement | HTMLSelectElement} Input
 */

const EDGE_REACH = 8;
/** @type {Record<string, string>} */
const VERDICT_WORDS = {
  right: "marked right",
  wrong: "marked wrong",
  attention: "needs attention",
};

/**
 * @param {number[]} point
 * @param {number[]} start
 * @param {number[]} end
 */
function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

export class Sheet {
  /** @param {(field: string, text: string) => void} onEdit */
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.picture = new Picture();
    this.stage = element("div", { class: "ttt-stage" });
    this.root = element("div", { class: "ttt-sheet" }, this.stage);
    this.moveSlot = element("span");
    /** @type {Map<string, Input>} */
    this.inputs = new Map();
    /** @type {Map<string, string>} Edits that Python has yet to echo, which it must not undo. */
    this.unconfirmed = new Map();
    /** @type {Control[]} */
    this.controls = [];
    this.picture.root.addEventListener("click", (event) => this.edgeAt(event)?.click());
    this.picture.root.addEventListener("pointermove", (event) => {
      this.picture.root.style.cursor = this.edgeAt(event) ? "pointer" : "";
    });
  }

  /**
   * @param {Control[]} controls
   * @param {import("./painter.js").Scene} scene
   */
  build(controls, [width, , stretch]) {
    this.inputs.clear();
    this.unconfirmed.clear();
    this.stage.style.minWidth = `${width}px`;
    this.stage.style.maxWidth = `${Math.floor(width * stretch)}px`;
    this.stage.replaceChildren(this.picture.root);
    this.moveSlot.replaceChildren();
    for (const control of controls) {
      const input = this.makeInput(control);
      const holder = element("span", { class: "ttt-entry" }, input);
      this.inputs.set(control.id, input);
      if (control.place) {
        const [x, y, right, size] = control.place;
        holder.style.left = `calc(${(100 * x) / width}% + ${right - size / 2}px)`;
        holder.style.top = `${y}px`;
        holder.style.width = `${size}px`;
        this.stage.append(holder);
      } else this.moveSlot.append(element("label", {}, `${control.name} `, holder));
    }
  }

  /** @param {Control} control */
  makeInput({ id, kind, options }) {
    /** @param {string} text */
    const edit = (text) => {
      this.unconfirmed.set(id, text);
      this.onEdit(id, text);
    };
    if (kind === "cut") {
      const toggle = button("", () => {
        const isCut = toggle.getAttribute("aria-pressed") !== "true";
        toggle.setAttribute("aria-pressed", String(isCut));
        this.onEdit(id, isCut ? "cut" : "");
      });
      toggle.className = "ttt-cut";
      return toggle;
    }
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const moves = options?.map(([value, label]) => new Option(label, value));
    const input = moves
      ? element("select", {}, new Option("Pick one", ""), ...moves)
      : element("input", { type: "text", maxlength: "40", ...plain });
    input.addEventListener("input", () => edit(input.value));
    return input;
  }

  /**
   * @param {Control[]} controls
   * @param {import("./painter.js").Packed} picture
   * @param {string} description
   */
  show(controls, picture, description) {
    this.controls = controls;
    this.picture.show(picture, picture.scene, description);
    for (const { id, name, text, verdict, isCovered } of controls) {
      const input = this.inputs.get(id);
      if (!input?.parentElement) continue;
      if (this.unconfirmed.get(id) === text) this.unconfirmed.delete(id);
      if (input instanceof HTMLButtonElement) input.setAttribute("aria-pressed", String(!!text));
      else if (!this.unconfirmed.has(id) && input.value !== text) input.value = text;
      input.disabled = isCovered;
      input.setAttribute("aria-label", verdict ? `${name}, ${VERDICT_WORDS[verdict]}` : name);
      input.parentElement.dataset.verdict = isCovered ? "" : verdict;
    }
    // Whatever scrolls must be within reach of the keyboard.
    if (controls.length) this.root.removeAttribute("tabindex");
    else this.root.tabIndex = 0;
  }

  /** The boxes that can be typed in, in tab order. */
  boxes() {
    const usable = [...this.inputs.values()].filter((input) => !input.disabled);
    return usable.filter((input) => !(input instanceof HTMLButtonElement));
  }

  /**
   * The cut button of the edge under the pointer.
   * @param {MouseEvent} event
   */
  edgeAt({ clientX, clientY }) {
    const { left, top } = this.stage.getBoundingClientRect();
    const pointer = [clientX - left, clientY - top];
    let [nearest, least] = ["", EDGE_REACH];
    for (const { id, edge, isCovered } of this.controls) {
      if (!edge || isCovered) continue;
      const [start, bend, end] = edge.map(([x, y]) => [x * this.picture.stretch, y]);
      const distances = [
        distanceToSegment(pointer, start, bend),
        distanceToSegment(pointer, bend, end),
      ];
      if (Math.min(...distances) < least) [nearest, least] = [id, Math.min(...distances)];
    }
    return this.inputs.get(nearest);
  }
}
