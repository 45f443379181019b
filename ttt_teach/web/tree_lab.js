// A tree's editor. It draws what presenters/tree_lab.py decides, and sends it each action.

import { button, element, enable, Menu, noteLines, useKeys, widgetRoot } from "./dom.js";
import { ConventionsForm, labRow, NodeForm, randomForm, SaveForm, TreeText } from "./lab_forms.js";
import { Picture } from "./painter.js";
import { LinkedStepper } from "./stepper.js";

const TABS = { tree: "Solved tree", steps: "Step through", solution: "Worked solution" };
const HINTS = {
  editable: "To edit, click a node, or use the arrow keys on the tree and press Enter.",
  folded: "This tree is too large to draw whole, so edit its text.",
};

/**
 * @param {Record<string, HTMLElement>} drawers Rows that open one at a time, by label.
 * @param {HTMLElement[]} closers
 */
function drawerButtons(drawers, closers) {
  const rows = Object.values(drawers);
  const buttons = Object.entries(drawers).map(([label, row]) =>
    button(label, () => {
      open(row.hidden ? row : null);
      row.querySelector("input")?.focus();
    }),
  );
  /** @param {HTMLElement | null} wanted */
  function open(wanted) {
    for (const [index, row] of rows.entries()) {
      row.hidden = row !== wanted;
      buttons[index].setAttribute("aria-expanded", String(row === wanted));
    }
  }
  open(null);
  for (const closer of closers) closer.addEventListener("click", () => open(null));
  return buttons;
}

export class TreeLabView {
  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.link = link;
    /** @type {import("./link.js").Link["send"]} */
    this.send = (action, ...values) => {
      this.text.flush();
      return link.send(action, ...values);
    };
    /** @type {TreeText} */
    this.text = new TreeText((text) => this.send("type", text));
    this.alert = element("div", { class: "ttt-lab-alert", role: "alert" });
    this.note = element("div", { class: "ttt-lab-note", "aria-live": "polite" });
    this.reading = element("div", { class: "ttt-lab-reading", "aria-live": "polite" });
    this.undo = button("Undo", () => this.send("undo"));
    this.redo = button("Redo", () => this.send("redo"));
    this.saving = new SaveForm(this.send);
    this.conventions = new ConventionsForm(this.send);
    this.form = new NodeForm(this.send);
    this.tabs = Object.entries(TABS).map(([tab, label]) =>
      button(label, () => this.send("tab", tab)),
    );
    this.picture = new Picture((node) => this.select(node));
    const focusable = { role: "group", tabindex: "0" };
    this.canvas = element(
      "div",
      { class: "ttt-lab-canvas", "aria-label": "Tree to edit", ...focusable },
      this.picture.root,
    );
    useKeys(this.canvas, (event) => this.actionFor(event));
    useKeys(this.form.root, ({ key }) => (key === "Escape" ? () => this.canvas.focus() : null));
    this.answer = element("div", { class: "ttt-sentence", role: "status" });
    this.hint = element("div", { class: "ttt-lab-hint" });
    this.solved = element("div", { class: "ttt-lab-solved" }, this.canvas, this.answer);
    this.solved.append(this.form.root, this.hint);
    const named = { class: "ttt-lab-solution", "aria-label": "Worked solution", ...focusable };
    this.solution = element("div", named);
    this.card = widgetRoot("ttt-lab ttt-card", "Tree lab");
    const stepper = link.part("stepper", LinkedStepper);
    this.root = element("div", { class: "ttt ttt-stack" }, this.card, stepper);
    this.assemble(link.state.menus.example);
    link.measure(this.reading); // It is as wide as the picture, and on show under every tab.
  }

  /** @param {[string, string][]} names */
  assemble(names) {
    const menu = new Menu("Example", (name) => this.send("example", name));
    const examples = menu.root;
    menu.show([["", "Examples"], ...names]);
    examples.options[0].disabled = true;
    // Once the list is left, so that the arrow keys can walk through it.
    examples.addEventListener("blur", () => {
      examples.value = "";
    });
    const drawers = { "Random…": randomForm(this.send), "Save…": this.saving.root };
    const swap = button("Swap MAX and MIN", () => this.send("swap"));
    const tools = element(
      "div",
      { class: "ttt-lab-tools" },
      labRow("Trees", examples, ...drawerButtons(drawers, this.tabs)),
      labRow("Changes", swap, this.undo, this.redo),
    );
    this.card.append(
      element("div", { class: "ttt-lab-top" }, this.text.root, tools),
      ...Object.values(drawers),
      this.alert,
      this.note,
      this.reading,
      element("div", { class: "ttt-lab-bar" }, labRow("View", ...this.tabs), this.conventions.root),
      this.solved,
      this.solution,
    );
  }

  /** @param {number} state Of a clicked node. A leaf's score can then be typed at once. */
  async select(state) {
    if (!this.link.state.isEditable) return;
    await this.send("select", state);
    if (this.form.node?.state === state && this.form.node.isLeaf) this.form.focus();
  }

  /** @param {KeyboardEvent} event */
  actionFor({ key, altKey, shiftKey, ctrlKey, metaKey }) {
    if (!this.link.state.isEditable || altKey || shiftKey) return null;
    if (ctrlKey || metaKey) return key === "z" ? () => this.send("undo") : null;
    if (key.startsWith("Arrow")) return () => this.send("walk", key.slice(5).toLowerCase());
    if (key === "Enter" && this.form.node) return () => this.form.focus();
    if (key === "Delete") return () => this.send("remove");
    return key === "Escape" ? () => this.send("select", null) : null;
  }

  /** @param {import("./link.js").State} state */
  show(state) {
    this.text.show(state.text, state.rewrites, state.tab === "steps" ? 3 : 6);
    this.text.root.setAttribute("aria-invalid", String(Boolean(state.fault)));
    this.alert.textContent = state.error ?? state.fault;
    this.note.textContent = state.note ?? "";
    const understood = element("div", { class: "ttt-lab-understood" }, state.understood);
    this.reading.replaceChildren(understood, ...noteLines(state.notes));
    this.saving.offerToReplace(Boolean(state.mayReplace));
    enable(this.undo, state.canUndo);
    enable(this.redo, state.canRedo);
    this.conventions.show(state);
    for (const [index, tab] of Object.keys(TABS).entries()) {
      this.tabs[index].setAttribute("aria-pressed", String(tab === state.tab));
      this.tabs[index].classList.toggle("ttt-primary", tab === state.tab);
    }
    this.solved.hidden = state.tab !== "tree";
    this.solution.hidden = state.tab !== "solution";
    this.solution.textContent = state.solution;
    if (state.picture) this.picture.show(state.picture, state.picture.scene, state.answer);
    this.answer.replaceChildren(`${state.answer} `, element("span", {}, state.counts));
    this.form.show(state.node);
    this.hint.hidden = Boolean(state.node);
    this.hint.textContent = state.isEditable ? HINTS.editable : HINTS.folded;
  }
}
