// Steps through frames that Python has prepared. The notebook and the stand-alone page share it.

import { button, element, enable, noteLines, widgetRoot } from "./dom.js";
import { Pages } from "./pages.js";
import { Picture } from "./painter.js";
import { presenterButton } from "./presenter.js";
import { SidePanel } from "./side_panel.js";

/**
 * @typedef {{label: string, name: string, key: string}} Jump
 * @typedef {{
 *   heading: string, source: string[], panelName: string, jumps: Jump[], steps: number,
 *   pageSize: number, notes: string[],
 * }} Cover
 */

const SPEEDS = { Slow: 3000, Normal: 1400, Fast: 400, Fastest: 50 };
const PANEL_WIDTH = 352;
const TALL_TREE = 360; // With the panel under it, a taller one overflows a laptop's window.
const PATIENCE_MS = 1000;
/** @type {Record<string, string>} */
const KEY_NAMES = { ArrowDown: "↓", ArrowUp: "↑" };

export class StepperView {
  /**
   * @param {Cover} cover
   * @param {(page: number) => void} request To be answered by a call of `receive`.
   * @param {(step: number) => void} onShown
   */
  constructor(cover, request, onShown = () => {}) {
    this.cover = cover;
    this.last = cover.steps - 1;
    this.onShown = onShown;
    this.pages = new Pages(cover.pageSize, request);
    this.step = 0;
    this.shownStep = -1;
    /** @type {(() => void)[]} Moves made while a frame was on its way. */
    this.queued = [];
    this.playTimer = 0;
    this.waitTimer = 0;
    this.waitingText = "Waiting for Python. If the kernel has restarted, run the cell again.";

    this.tree = new Picture((step) => this.goTo(step));
    this.side = new SidePanel(cover.source, cover.panelName, (step) => this.goTo(step));
    this.sentence = element("div", { class: "ttt-sentence", role: "status" });
    this.counts = element("span", { class: "ttt-counts" });
    this.counter = element("span", { class: "ttt-counter" });
    const range = { type: "range", min: "0", max: String(this.last), "aria-label": "Step" };
    this.slider = element("input", range);
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    const speeds = Object.entries(SPEEDS).map(([name, ms]) => new Option(name, String(ms)));
    this.speed = element("select", { "aria-label": "Speed" }, ...speeds);
    this.speed.value = String(SPEEDS.Normal);
    this.back = [
      button("First", () => this.goTo(0), "First step"),
      button("‹ Previous", () => this.inTurn(() => this.goTo(this.step - 1)), "Previous step"),
    ];
    this.forward = [
      button("Next ›", () => this.inTurn(() => this.goTo(this.step + 1)), "Next step"),
      button("Last", () => this.goTo(this.last), "Last step"),
    ];
    this.forward[0].classList.add("ttt-primary");
    this.jumps = cover.jumps.map(({ label, name }, kind) =>
      button(label, () => this.inTurn(() => this.jump(kind)), name),
    );
    this.player = button("Play", () => (this.playTimer ? this.pause() : this.play()));
    this.player.classList.add("ttt-player");
    /** @type {boolean | null} Until the reader chooses, the panel shows if there is room. */
    this.wantsPanel = null;
    this.fold = button("Hide panel", () => {
      this.wantsPanel = Boolean(this.side.root.hidden);
      this.placePanel();
    });
    this.content = element("div", { class: "ttt-stepper-content" });
    this.root = widgetRoot("ttt-stepper", `Stepper: ${cover.heading}`);
    this.presenter = presenterButton(this.root, this.content);
    this.assemble();
  }

  assemble() {
    const jumpKeys = this.cover.jumps.map(
      ({ label, key }) => `${KEY_NAMES[key] ?? key.toUpperCase()} ${label.toLowerCase()}`,
    );
    const keys = ["← → step", ...jumpKeys, "Home, End", "Space play", "F present"].join(" · ");
    const heading = element("strong", {}, this.cover.heading);
    const controls = [...this.back, ...this.forward, ...this.jumps, this.player, this.speed];
    const place = element("span", { class: "ttt-place" }, this.slider, this.counter);
    this.content.append(
      element("div", { class: "ttt-heading" }, heading, this.fold, this.presenter),
      this.tree.root,
      this.sentence,
      element("div", { class: "ttt-controls" }, ...controls, place),
      element("div", { class: "ttt-footer" }, this.counts, element("span", {}, keys)),
      ...noteLines(this.cover.notes),
      this.side.root,
    );
    this.root.append(this.content);
    this.root.tabIndex = 0;
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.placePanel())).observe(this.content);
  }

  placePanel() {
    const [width, height] = this.tree.shown?.[1] ?? [0, 0];
    const fits = this.content.clientWidth >= width + PANEL_WIDTH;
    // A widget that holds a stepper may hide the button, and then the panel has to stay.
    const canUnfold = getComputedStyle(this.fold).display !== "none";
    const shows = this.wantsPanel ?? (fits || height <= TALL_TREE || !canUnfold);
    this.side.root.hidden = !shows;
    this.fold.textContent = shows ? "Hide panel" : "Show panel";
    this.content.classList.toggle("ttt-panel-beside", fits && shows);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target } = event;
    const hasOwnUse =
      target === this.speed ||
      (target === this.slider && key.startsWith("Arrow")) ||
      (target instanceof HTMLButtonElement && key === " ");
    if (hasOwnUse || event.ctrlKey || event.metaKey || event.altKey) return;
    const [[first, previous], [next, last]] = [this.back, this.forward];
    /** @type {Record<string, HTMLButtonElement>} */
    const controls = {
      ...{ Home: first, ArrowLeft: previous, ArrowRight: next, End: last },
      ...{ PageUp: previous, PageDown: next }, // What a presenter's clicker sends.
      ...{ " ": this.player, f: this.presenter },
      ...Object.fromEntries(this.cover.jumps.map((jump, kind) => [jump.key, this.jumps[kind]])),
    };
    const control = controls[key.length === 1 ? key.toLowerCase() : key];
    if (!control) return;
    event.preventDefault();
    event.stopPropagation();
    control.click();
  }

  /** @param {import("./pages.js").Page} page */
  receive(page) {
    this.pages.add(page);
    this.draw();
  }

  /** @param {number} step */
  goTo(step) {
    this.pause();
    this.moveTo(step);
  }

  /** @param {number} step */
  moveTo(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    this.slider.valueAsNumber = this.step;
    this.draw();
  }

  /** @param {() => void} move Needs the current frame, so waits for it. */
  inTurn(move) {
    if (this.shownStep === this.step) move();
    else this.queued.push(move);
  }

  jumpTargets() {
    const distances = this.pages.holding(this.step)?.frames.jumps[this.step % this.pages.size];
    return (distances ?? []).map((distance) => (distance === null ? null : this.step + distance));
  }

  /** @param {number} kind */
  jump(kind) {
    this.goTo(this.jumpTargets()[kind] ?? this.step);
  }

  play() {
    if (this.step === this.last) this.moveTo(0);
    this.player.textContent = "Pause";
    const tick = () => {
      if (this.shownStep === this.step) this.moveTo(this.step + 1);
      if (this.step === this.last || !this.root.isConnected) this.pause();
      else this.playTimer = window.setTimeout(tick, Number(this.speed.value));
    };
    this.playTimer = window.setTimeout(tick, Math.min(400, Number(this.speed.value)));
  }

  pause() {
    clearTimeout(this.playTimer);
    this.playTimer = 0;
    this.player.textContent = "Play";
  }

  draw() {
    const page = this.pages.holding(this.step);
    clearTimeout(this.waitTimer);
    if (!page) {
      this.pages.fetch([this.step]);
      this.waitTimer = window.setTimeout(() => this.keepWaiting(), PATIENCE_MS);
      return;
    }
    if (this.shownStep !== this.step) this.show(page, this.step % this.pages.size);
    const { size } = this.pages;
    const ahead = [this.step + size, ...this.jumpTargets(), this.step - size, this.last, 0];
    this.pages.fetch(ahead.map((step) => Math.max(0, Math.min(this.last, step ?? 0))));
    while (this.queued.length && this.shownStep === this.step) this.queued.shift()?.();
  }

  keepWaiting() {
    this.shownStep = -1;
    this.sentence.textContent = this.waitingText;
    if (this.root.isConnected) this.draw();
  }

  /**
   * @param {import("./pages.js").Page} page
   * @param {number} at
   */
  show(page, at) {
    const { sentence, counts, tree, jumps } = page.frames;
    const [step, last] = [this.step, this.last].map((number) => number.toLocaleString("en"));
    this.shownStep = this.step;
    this.tree.show(page, tree[at], `The search tree at step ${step}. ${sentence[at]}`);
    this.side.show(page, at);
    this.sentence.textContent = sentence[at];
    this.counts.textContent = counts[at];
    this.counter.textContent = `${step} / ${last}`;
    this.counter.style.minWidth = `${2 * last.length + 2}ch`;
    for (const control of this.back) enable(control, this.step > 0);
    for (const control of this.forward) enable(control, this.step < this.last);
    for (const [kind, control] of this.jumps.entries()) enable(control, jumps[at][kind] !== null);
    this.placePanel();
    this.onShown(this.step);
  }
}
