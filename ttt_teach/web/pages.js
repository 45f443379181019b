// Keeps the pages of frames that have arrived, and asks for more. See scenes/frames.py.

/**
 * @typedef {import("./painter.js").Scene} Scene
 * @typedef {{
 *   sentence: string[], counts: string[], tree: Scene[], jumps: (number | null)[][],
 *   marks: import("./source.js").Marks[],
 *   position: (Scene | string | null)[], windows: (Scene | null)[],
 *   travel: ([direction: string, words: string] | null)[],
 * }} Frames
 * @typedef {import("./painter.js").Tables & {number: number, frames: Frames}} Page
 */

const KEPT_PAGES = 48;
const ASK_AGAIN_MS = 4000;

export class Pages {
  /**
   * @param {number} size
   * @param {(number: number) => void} request
   */
  constructor(size, request) {
    this.size = size;
    this.request = request;
    /** @type {Map<number, Page>} */
    this.kept = new Map();
    /** @type {Map<number, number>} When each awaited page was asked for. */
    this.awaited = new Map();
  }

  /** @param {Page} page */
  add(page) {
    this.awaited.delete(page.number);
    this.kept.delete(page.number);
    this.kept.set(page.number, page);
    for (const oldest of this.kept.keys()) {
      if (this.kept.size <= KEPT_PAGES) break;
      this.kept.delete(oldest);
    }
  }

  /** @param {number} step */
  holding(step) {
    return this.kept.get(Math.floor(step / this.size));
  }

  /**
   * Asks for the first missing page, one at a time: a dragged slider must not build a backlog.
   * @param {number[]} steps The most urgent first.
   */
  fetch(steps) {
    const now = performance.now();
    for (const [number, asked] of this.awaited) {
      if (now - asked < ASK_AGAIN_MS) return;
      this.awaited.delete(number);
    }
    const missing = steps.find((step) => !this.holding(step));
    if (missing === undefined) return;
    const number = Math.floor(missing / this.size);
    this.awaited.set(number, now);
    this.request(number);
  }
}
