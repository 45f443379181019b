// TreeLab's fields: a random tree, saving, the conventions, the selected node, and the text.

import { button, element, enable, Menu, useKeys } from "./dom.js";

/**
 * @typedef {(action: string, ...values: any[]) => void} Send
 * @typedef {{
 *   state: number, title: string, isLeaf: boolean, fields: Record<string, string>,
 *   can: Record<string, boolean>,
 * }} NodeFields
 */

const PAUSE_MS = 300;

/**
 * @param {number} size
 * @param {string} value
 */
function labInput(size, value = "") {
  return element("input", { type: "text", size: String(size), value, spellcheck: "false" });
}

/**
 * @param {string} name
 * @param {(Node | string)[]} children
 */
export function labRow(name, ...children) {
  return element("div", { class: "ttt-controls", role: "group", "aria-label": name }, ...children);
}

/**
 * @param {HTMLElement} row
 * @param {HTMLButtonElement} control
 */
function pressOnEnter(row, control) {
  useKeys(row, ({ key, target }) =>
    key === "Enter" && target instanceof HTMLInputElement ? () => control.click() : null,
  );
  return row;
}

/** @param {Send} send */
export function randomForm(send) {
  const inputs = { Depth: labInput(2, "3"), Branching: labInput(2, "2"), Seed: labInput(8, "1") };
  const make = button("Make", () => send("random", ...Object.values(inputs).map((i) => i.value)));
  const next = button("Next seed", () => {
    inputs.Seed.value = String((Number.parseInt(inputs.Seed.value, 10) || 0) + 1);
    make.click();
  });
  const labels = Object.entries(inputs).map(([name, input]) => element("label", {}, name, input));
  return pressOnEnter(labRow("Random tree", ...labels, make, next), make);
}

export class SaveForm {
  /** @param {Send} send */
  constructor(send) {
    const name = labInput(18, "tree.json");
    const save = button("Save", () => send("save", name.value, false));
    this.replace = button("Replace it", () => send("save", name.value, true));
    // Consent was for the name that was refused.
    name.addEventListener("input", () => this.offerToReplace(false));
    const hint = ".json keeps the tree; .png, .svg, .pdf, .md and .html export its solution.";
    const parts = [element("label", {}, "File name", name), save, this.replace];
    this.root = labRow("Save", ...parts, element("span", { class: "ttt-lab-hint" }, hint));
    pressOnEnter(this.root, save);
  }

  /** @param {boolean} offered */
  offerToReplace(offered) {
    this.replace.hidden = !offered;
  }
}

export class ConventionsForm {
  /** @param {Send} send */
  constructor(send) {
    const names = {
      algorithm: "Algorithm",
      prune_on_tie: "Tie rule",
      fail_hard: "Fail-soft or fail-hard",
      right_to_left: "Direction",
    };
    this.menus = Object.fromEntries(
      Object.entries(names).map(([key, name]) => [
        key,
        new Menu(name, (value) => send("convention", key, value)),
      ]),
    );
    this.root = labRow("Conventions", ...Object.values(this.menus).map(({ root }) => root));
  }

  /** @param {import("./link.js").State} state */
  show({ menus, conventions, prunes, hasChance }) {
    const { algorithm, prune_on_tie, fail_hard } = this.menus;
    for (const [key, menu] of Object.entries(this.menus)) menu.show(menus[key], conventions[key]);
    for (const option of algorithm.root.options) option.disabled = hasChance && !option.selected;
    prune_on_tie.root.hidden = fail_hard.root.hidden = !prunes;
  }
}

export class NodeForm {
  /** @param {Send} send */
  constructor(send) {
    const player = new Menu("Player");
    player.show(Object.entries({ max: "MAX", min: "MIN", chance: "Chance" }));
    this.value = labInput(4);
    /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
    this.inputs = {
      value: this.value,
      name: labInput(5),
      move: labInput(5),
      player: player.root,
      probabilities: labInput(9),
    };
    const words = ["Score", "Name", "Move", "", "Probabilities"];
    this.labels = Object.entries(this.inputs).map(([field, input], index) => {
      input.addEventListener("change", () => send("field", field, input.value));
      return element("label", {}, words[index], input);
    });
    this.buttons = {
      add: button("Add child", () => send("add")),
      remove: button("Remove", () => send("remove")),
      left: button("‹ Left", () => send("shift", -1), "Move left"),
      right: button("Right ›", () => send("shift", 1), "Move right"),
    };
    this.title = element("strong", { "aria-live": "polite" });
    const shape = element("div", { class: "ttt-controls" }, ...Object.values(this.buttons));
    this.root = labRow("Selected node", this.title, ...this.labels, shape);
    /** @type {NodeFields | null} */
    this.node = null;
  }

  /** @param {NodeFields | null} node */
  show(node) {
    const before = this.node;
    this.node = node;
    this.root.hidden = !node;
    if (!node) return;
    this.title.textContent = node.title;
    /** @type {Text} */ (this.labels[0].firstChild).data = node.isLeaf ? "Score" : "Estimate";
    for (const [index, [field, input]] of Object.entries(this.inputs).entries()) {
      this.labels[index].hidden = !(field in node.fields);
      const isSame = before?.state === node.state && before.fields[field] === node.fields[field];
      if (!isSame || input !== document.activeElement) input.value = node.fields[field] ?? "";
    }
    for (const [name, control] of Object.entries(this.buttons)) {
      enable(control, node.can[name] ?? true);
    }
  }

  focus() {
    const first = /** @type {HTMLInputElement} */ (
      this.node?.isLeaf ? this.value : this.inputs.name
    );
    first.focus({ preventScroll: true });
    first.select();
  }
}

/** The text box. It tells Python after a pause, and is never overwritten by its own echo. */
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
