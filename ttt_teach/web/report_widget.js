// A check's verdict beside its failing case, and the buttons for the two searches below it.

import { button, element, widgetRoot } from "./dom.js";
import { tellKernel } from "./kernel.js";
import { Picture } from "./painter.js";

/**
 * @typedef {{
 *   tone: "passed" | "failed" | "unwritten", verdict: string, summary: string, lines: string[],
 *   picture: import("./painter.js").Packed | null, picture_name: string,
 * }} Card
 */

const TONE_SIGNS = { passed: "✓", failed: "✗", unwritten: "✎" };

/** @param {string} line */
function reportLine(line) {
  if (line.startsWith(" ")) return element("div", { class: "ttt-report-code" }, line.trim());
  const label = line.match(/^(Case|Expected|Got|Hint|Advice):/)?.[0] ?? "";
  return element("div", {}, element("strong", {}, label), line.slice(label.length));
}

/** @typedef {{card: Card, is_open: boolean | null, is_drawn_below: boolean}} Verdict */
/** @type {import("@anywidget/types").Render<Verdict>} */
function render({ model, el }) {
  const card = model.get("card");
  const sign = element("span", { "aria-hidden": "true" }, `${TONE_SIGNS[card.tone]} `);
  const verdict = element("strong", {}, sign, card.verdict);
  const headline = element("div", { class: "ttt-report-headline" }, verdict, ` ${card.summary}`);
  const toggle = button("", () => {
    model.set("is_open", !model.get("is_open"));
    model.save_changes();
  });
  const rewind = button("Go to the first difference", () => tellKernel(model, el, {}));
  const controls = element("div", { class: "ttt-controls" }, toggle, rewind);
  const words = element("div", { class: "ttt-report-words" }, headline);
  words.append(...card.lines.map(reportLine), controls);
  const root = widgetRoot(
    `ttt-card ttt-report-card ttt-report-${card.tone}`,
    "Result of the check",
  );
  root.append(words);
  const picture = new Picture();
  if (card.picture) {
    const [width, height, , ...layers] = card.picture.scene;
    picture.show(card.picture, [width, height, 1, ...layers], `Failing case: ${card.picture_name}`);
    root.append(picture.root);
  }

  function showControls() {
    const isOpen = model.get("is_open");
    picture.root.hidden = isOpen === true && model.get("is_drawn_below");
    controls.hidden = isOpen === null;
    toggle.textContent = isOpen ? "Hide the searches" : "Step through your search";
    toggle.setAttribute("aria-expanded", String(isOpen === true));
    rewind.hidden = !isOpen || card.tone === "passed";
  }
  showControls();
  model.on("change:is_open", showControls);
  el.append(root);
}

export default { render };
