// TreeLab's rows of fields: the selected node, a random tree, saving, and the search's options.

import { button, element, enable } from "./dom.js";

/**
 * @typedef {(action: string, ...values: any[]) => void} Send
 * @typedef {{
 *   state: number, title: string, isLeaf: boolean, fields: Record<string, string>,
 *   can: Record<string, boolean>,
 * }} NodeFields
 */

/**
 * @param {string} name
 * @param {Record<string, string>} choices Each label by its value.
 */
export function labSelect(name, choices) {
  const options = Object.entries(choices).map(([value, label]) => new Option(label, value));
  return element("select", { "aria-label": name }, ...options);
}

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
  row.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLInputElement) control.click();
  });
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

export class OptionsForm {
  /** @param {Send} send */
  constructor(send) {
    this.selects = {
      algorithm: labSelect("Algorithm", {
        alphabeta: "Alpha-beta",
        minimax: "Minimax",
        negamax: "Negamax",
        expectiminimax: "Expectiminimax",
      }),
      prune_on_tie: labSelect("Tie rule", { true: "prune if α ≥ β", false: "prune if α > β" }),
      fail_hard: labSelect("Fail-soft or fail-hard", { false: "fail-soft", true: "fail-hard" }),
      right_to_left: labSelect("Direction", { false: "left to right", true: "right to left" }),
    };
    for (const [name, select] of Object.entries(this.selects)) {
      select.addEventListener("change", () =>
        send("option", name, name === "algorithm" ? select.value : select.value === "true"),
      );
    }
    this.root = labRow("Conventions", ...Object.values(this.selects));
  }

  /**
   * @param {Record<string, string | boolean>} options
   * @param {boolean} hasChance
   */
  show(options, hasChance) {
    const { algorithm, prune_on_tie, fail_hard } = this.selects;
    for (const [name, select] of Object.entries(this.selects)) select.value = String(options[name]);
    for (const option of Array.from(algorithm.options)) {
      option.disabled = hasChance && !option.selected;
    }
    prune_on_tie.hidden = fail_hard.hidden = options.algorithm !== "alphabeta";
  }
}

export class NodeForm {
  /** @param {Send} send */
  constructor(send) {
    this.value = labInput(4);
    /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
    this.inputs = {
      value: this.value,
      name: labInput(5),
      move: labInput(5),
      player: labSelect("Player", { max: "MAX", min: "MIN", chance: "Chance" }),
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
