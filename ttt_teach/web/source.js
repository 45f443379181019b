// The source of a search, in colour, with the lines of the current step marked.

import { element } from "./dom.js";

/** @typedef {[lines: number[], caller: number | null]} Marks See trace/replay.py. */

const ROW = 17; // Pixels. Every height is a multiple of it, so that no line is cut in half.
const TALLEST = 20 * ROW; // Of a branch that the panel grows to hold.
const SHORTEST_FOLD = 4;
const SYNTAX = new RegExp(
  [
    "(?<comment>#.*)",
    `(?<value>"[^"]*"|'[^']*'|\\b(?:\\d+\\.?\\d*|inf|None|True|False|MAX|MIN|CHANCE)\\b)`,
    "(?<keyword>\\b(?:def|return|if|elif|else|for|in|while|break|continue|and|or|not|is|lambda)\\b)",
    "(?<call>\\w+(?=\\())",
    "\\w+|.",
  ].join("|"),
  "g",
);

/**
 * How deep each line is nested. A learner's code may be indented by two spaces, or by tabs.
 * @param {string[]} source
 */
function depthsOf(source) {
  const indents = source.map((line) => Math.max(0, line.search(/\S/)));
  const unit = indents.find(Boolean) ?? 1;
  return indents.map((indent) => indent / unit);
}

/**
 * @param {string} line
 * @param {number} depth
 */
function colouredLine(line, depth) {
  const row = element("div", { style: `--depth: ${depth}` });
  for (const { 0: text, groups = {} } of line.trimStart().matchAll(SYNTAX)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    row.append(kind ? element("span", { class: `ttt-${kind}` }, text) : text);
  }
  row.normalize();
  return row;
}

/**
 * The long blocks: each branch of a single function, or else each of several functions.
 * @param {string[]} source
 * @param {number[]} depths
 */
function blocksOf(source, depths) {
  const level = source.filter((line) => line.startsWith("def ")).length > 1 ? 0 : 1;
  return source.flatMap((line, head) => {
    if (depths[head] !== level || !line.endsWith(":")) return [];
    let end = head + 1;
    while (end < source.length && depths[end] > level) end++;
    return end - head > SHORTEST_FOLD ? [{ head, end }] : [];
  });
}

export class SourceView {
  /** @param {string[]} source */
  constructor(source) {
    const depths = depthsOf(source);
    this.lines = source.map((line, index) => colouredLine(line, depths[index]));
    this.blocks = blocksOf(source, depths);
    /** @type {Marks} */
    this.marks = [[], null];
    this.mayFold = true;
    const labelled = { role: "group", "aria-label": "Source code", tabindex: "0" };
    this.scroller = element("div", { class: "ttt-source", ...labelled }, ...this.lines);
    this.scroller.title = "Click to show or fold the other branches.";
    this.scroller.addEventListener("click", () => getSelection()?.isCollapsed && this.toggle());
    this.scroller.addEventListener("keydown", ({ key }) => key === "Enter" && this.toggle());
    this.root = element("div", { class: "ttt-source-space" }, this.scroller);
    this.root.hidden = source.length === 0;
    new ResizeObserver(() => this.arrange()).observe(this.root);
  }

  /** @param {Marks} marks */
  show(marks) {
    this.marks = marks;
    const [lines, caller] = marks;
    for (const [index, row] of this.lines.entries()) {
      row.classList.toggle("ttt-runs", lines.includes(index));
      row.classList.toggle("ttt-calls", index === caller);
      row.ariaCurrent = index === lines[0] ? "step" : null;
    }
    this.arrange();
  }

  toggle() {
    this.mayFold = !this.mayFold;
    this.arrange();
  }

  /** Folds the other branches if not all lines fit, and scrolls to the current one. */
  arrange() {
    const rows = Math.floor((this.root.clientHeight - 2) / ROW);
    if (rows <= 0) return;
    this.scroller.style.height = `${rows * ROW}px`;
    const [lines, caller] = this.marks;
    const marked = caller === null ? lines : [...lines, caller];
    const current = this.blocks.filter(({ head, end }) => marked.some((i) => head <= i && i < end));
    for (const row of this.lines) row.hidden = false;
    this.root.style.setProperty("--branch", `${Math.min(this.tallestBranch(), TALLEST) + 2}px`);
    const open = current.length ? current : this.blocks.slice(0, 1);
    for (const block of this.blocks) {
      const isFolded = this.mayFold && this.lines.length > rows && !open.includes(block);
      this.lines[block.head].classList.toggle("ttt-folded", isFolded);
      for (const row of this.lines.slice(block.head + 1, block.end)) row.hidden = isFolded;
    }
    // From the least important to the most, so that the last wins where not all can be seen.
    for (const { head, end } of current) this.reveal(head, end - 1);
    this.reveal(...[...marked].reverse());
  }

  /** In pixels, with its lines wrapped as they are now. */
  tallestBranch() {
    const heights = this.blocks.map(({ head, end }) =>
      this.lines.slice(head, end).reduce((sum, row) => sum + row.offsetHeight, 0),
    );
    return Math.max(0, ...heights);
  }

  /** @param {number[]} indices */
  reveal(...indices) {
    const { scroller } = this; // Not scrollIntoView, which would scroll the notebook as well.
    for (const { offsetTop, offsetHeight } of indices.map((index) => this.lines[index])) {
      const least = offsetTop + offsetHeight - scroller.clientHeight;
      scroller.scrollTop = Math.min(offsetTop, Math.max(least, scroller.scrollTop));
    }
  }
}
