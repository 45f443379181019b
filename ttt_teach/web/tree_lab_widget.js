// Draws what widgets/tree_lab.py decides, and sends it each action.

import { button, element, enable, noteLines, widgetRoot } from "./dom.js";
import { tellKernel } from "./kernel.js";
import { labRow, labSelect, NodeForm, OptionsForm, randomForm, SaveForm } from "./lab_forms.js";
import { TreeText } from "./lab_text.js";
import { Picture } from "./painter.js";

const TABS = { tree: "Solved tree", steps: "Step through", solution: "Worked solution" };
const ANSWER_MS = 4000;
const HINTS = {
  editable: "To edit, click a node, or use the arrow keys on the tree and press Enter.",
  folded: "This tree is too large to draw whole, so edit its text.",
  waiting: "Waiting for Python. If the kernel has restarted, run the cell again.",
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

class LabView {
  /**
   * @param {string[]} examples
   * @param {(message: object) => void} post
   */
  constructor(examples, post) {
    this.waitTimer = 0;
    this.isEditable = true;
    /** @type {number | null} A clicked node, whose field takes the focus once it is shown. */
    this.clicked = null;
    /** @type {import("./lab_forms.js").Send} */
    this.send = (action, ...values) => {
      this.text.flush();
      post({ action, arguments: values });
      clearTimeout(this.waitTimer);
      this.waitTimer = window.setTimeout(() => this.note.replaceChildren(HINTS.waiting), ANSWER_MS);
    };
    /** @type {TreeText} */
    this.text = new TreeText((text) => this.send("type", text));
    this.alert = element("div", { class: "ttt-lab-alert", role: "alert" });
    this.note = element("div", { class: "ttt-lab-note", "aria-live": "polite" });
    this.reading = element("div", { class: "ttt-lab-reading", "aria-live": "polite" });
    this.undo = button("Undo", () => this.send("undo"));
    this.redo = button("Redo", () => this.send("redo"));
    this.saving = new SaveForm(this.send);
    this.options = new OptionsForm(this.send);
    this.form = new NodeForm(this.send);
    this.tabs = Object.entries(TABS).map(([tab, label]) =>
      button(label, () => this.send("tab", tab)),
    );
    this.picture = new Picture((state) => {
      if (!this.isEditable) return;
      this.clicked = state;
      this.send("select", state);
    });
    const focusable = { role: "group", tabindex: "0" };
    this.canvas = element(
      "div",
      { class: "ttt-lab-canvas", "aria-label": "Tree to edit", ...focusable },
      this.picture.root,
    );
    this.canvas.addEventListener("keydown", (event) => this.onTreeKey(event));
    this.form.root.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.canvas.focus();
    });
    this.answer = element("div", { class: "ttt-sentence", role: "status" });
    this.hint = element("div", { class: "ttt-lab-hint" });
    this.solved = element("div", { class: "ttt-lab-solved" }, this.canvas, this.answer);
    this.solved.append(this.form.root, this.hint);
    const named = { class: "ttt-lab-solution", "aria-label": "Worked solution", ...focusable };
    this.solution = element("div", named);
    this.root = widgetRoot("ttt-lab ttt-card", "Tree lab");
    this.assemble(examples);
  }

  /** @param {string[]} names */
  assemble(names) {
    const choices = Object.fromEntries(names.map((name) => [name, name]));
    const examples = labSelect("Example", { "": "Examples", ...choices });
    examples.options[0].disabled = true;
    examples.addEventListener("change", () => this.send("example", examples.value));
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
    this.root.append(
      element("div", { class: "ttt-lab-top" }, this.text.root, tools),
      ...Object.values(drawers),
      this.alert,
      this.note,
      this.reading,
      element("div", { class: "ttt-lab-bar" }, labRow("View", ...this.tabs), this.options.root),
      this.solved,
      this.solution,
    );
  }

  /** @param {KeyboardEvent} event */
  onTreeKey(event) {
    const { key } = event;
    if (!this.isEditable || event.altKey || event.shiftKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      this.send("undo");
    } else if (key.startsWith("Arrow")) this.send("walk", key.slice(5).toLowerCase());
    else if (key === "Enter" && this.form.node) this.form.focus();
    else if (key === "Delete") this.send("remove");
    else if (key === "Escape") this.send("select", null);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {Record<string, any>} shown */
  show(shown) {
    clearTimeout(this.waitTimer);
    this.isEditable = shown.isEditable;
    this.text.show(shown.text, shown.rewrites, shown.tab === "steps" ? 3 : 6);
    this.text.root.setAttribute("aria-invalid", String(Boolean(shown.fault)));
    this.alert.textContent = shown.error ?? shown.fault;
    this.note.textContent = shown.note ?? "";
    const understood = element("div", { class: "ttt-lab-understood" }, shown.understood);
    this.reading.replaceChildren(understood, ...noteLines(shown.notes));
    this.saving.offerToReplace(Boolean(shown.mayReplace));
    enable(this.undo, shown.canUndo);
    enable(this.redo, shown.canRedo);
    this.options.show(shown.options, shown.hasChance);
    for (const [index, tab] of Object.keys(TABS).entries()) {
      this.tabs[index].setAttribute("aria-pressed", String(tab === shown.tab));
      this.tabs[index].classList.toggle("ttt-primary", tab === shown.tab);
    }
    this.solved.hidden = shown.tab !== "tree";
    this.solution.hidden = shown.tab !== "solution";
    this.solution.textContent = shown.solution;
    if (shown.picture) this.picture.show(shown.picture, shown.picture.scene, shown.answer);
    this.answer.replaceChildren(`${shown.answer} `, element("span", {}, shown.counts));
    this.form.show(shown.node);
    this.hint.hidden = Boolean(shown.node);
    this.hint.textContent = shown.isEditable ? HINTS.editable : HINTS.folded;
    if (this.clicked === shown.node?.state) {
      this.clicked = null;
      if (shown.node.isLeaf) this.form.focus();
    }
  }
}

/** @type {import("@anywidget/types").Render<Record<string, any>>} */
function render({ model, el }) {
  const view = new LabView(model.get("shown").examples, (message) =>
    tellKernel(model, el, message),
  );
  el.append(view.root);
  view.show(model.get("shown"));
  model.on("change:shown", () => view.show(model.get("shown")));
}

export default { render };
