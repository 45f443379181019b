// What the reader's browser keeps and does for a page: its address, its score and its files.

import { element } from "../../web/dom.js";

const SCORE_VERSION = 1;
const SETTLED_MS = 200; // Safari refuses more than three changes of address a second.
const TYPING = ["type", "draft"];

/** The address bar. Back goes through the changes, but not through each step or keystroke. */
export class AddressBar {
  constructor() {
    this.fragment = location.hash.slice(1);
    this.timer = 0;
    this.isNewEntry = false;
    this.wasTyping = false;
  }

  get link() {
    return location.href.split("#")[0] + (this.fragment && `#${this.fragment}`);
  }

  /**
   * @param {string} fragment
   * @param {string | null} action What led to it, unless the page has just opened.
   */
  show(fragment, action) {
    if (fragment === this.fragment) return;
    const stepless = (/** @type {string} */ text) => text.replace(/&step=\d+/, "&step");
    const isTyping = TYPING.includes(action ?? "");
    const isChange = action !== null && stepless(fragment) !== stepless(this.fragment);
    if (isChange && !(isTyping && this.wasTyping)) {
      this.write();
      this.isNewEntry = true;
    }
    [this.fragment, this.wasTyping] = [fragment, isTyping];
    if (this.isNewEntry || action === null) this.write();
    else this.timer ||= window.setTimeout(() => this.write(), SETTLED_MS);
  }

  write() {
    this.cancel();
    history[this.isNewEntry ? "pushState" : "replaceState"](null, "", this.link);
    this.isNewEntry = false;
  }

  cancel() {
    clearTimeout(this.timer);
    this.timer = 0;
  }

  /** The reader has gone to another address. */
  read() {
    this.cancel();
    [this.fragment, this.wasTyping] = [location.hash.slice(1), false];
  }
}

/** Counts by name. Where storage is blocked, they last as long as the page. */
export class Score {
  /** @param {string} name */
  constructor(name) {
    this.key = `ttt-teach ${name}`;
    /** @type {Record<string, number>} */
    this.counts = {};
    try {
      const { version, counts } = JSON.parse(localStorage.getItem(this.key) ?? "{}");
      const isSound = version === SCORE_VERSION && Object.values(counts).every(Number.isInteger);
      if (isSound) this.counts = { ...counts };
    } catch {}
  }

  /** @param {Record<string, number>} counts */
  keep(counts) {
    if (JSON.stringify(counts) === JSON.stringify(this.counts)) return;
    this.counts = counts;
    try {
      localStorage.setItem(this.key, JSON.stringify({ version: SCORE_VERSION, counts }));
    } catch {}
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}
