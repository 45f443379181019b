// Sends what the learner does to Python, and shows what Python makes of it.

import { button, element, enable, noteLines, widgetRoot } from "./dom.js";
import { tellKernel } from "./kernel.js";
import { Sheet } from "./practice_sheet.js";
import { StepperView } from "./stepper.js";

const ANSWER_WAIT_MS = 3000;
/** @type {Record<string, string>} */
const TONE_SIGNS = { right: "✓ ", wrong: "✗ ", plain: "" };

/** @type {import("@anywidget/types").Render<{_view: Record<string, any>}>} */
function render({ model, el }) {
  const viewId = Math.random();
  let edition = "";
  let said = "";
  let waitTimer = 0;
  /** @type {StepperView | null} */
  let stepper = null;

  /**
   * @param {string} action
   * @param {object} details
   */
  function send(action, details = {}) {
    tellKernel(model, el, { action, edition, from: viewId, ...details });
    if (action === "check" || action === "hint") said = ""; // The same reply is announced again.
    clearTimeout(waitTimer);
    waitTimer = window.setTimeout(() => {
      const text = "If the kernel has restarted, run the cell again.";
      say({ tone: "plain", title: "Waiting for Python.", text });
    }, ANSWER_WAIT_MS);
  }

  const sheet = new Sheet((field, text) => send("edit", { field, text }));
  const heading = element("strong");
  const score = element("span");
  const notes = element("div");
  const prompt = element("div", { class: "ttt-prompt", "aria-live": "polite" });
  const reply = element("div", { class: "ttt-sentence", role: "status" });
  const choices = element("span", { class: "ttt-controls" });
  const check = button("Check", () => send("check"));
  const hint = button("Hint", () => send("hint"));
  const open = button("Show in stepper", () => (stepper ? closeStepper() : send("stepper")));
  const fresh = button("New problem", () => send("new"));
  const keys = element("span");
  const call = element("code");
  const stepperSlot = element("div");
  const card = widgetRoot("ttt-card ttt-practice", "Practice");
  check.classList.add("ttt-primary");
  fresh.classList.add("ttt-apart");
  card.append(
    element("div", { class: "ttt-heading" }, heading, score),
    notes,
    prompt,
    sheet.root,
    element("div", { class: "ttt-controls" }, sheet.moveSlot, choices, check, hint, open, fresh),
    reply,
    element("div", { class: "ttt-footer" }, keys, call),
  );
  el.append(card, stepperSlot);

  /** @param {{tone: string, title: string, text: string}} words */
  function say({ tone, title, text }) {
    if (said === title + text) return;
    said = title + text;
    reply.dataset.tone = tone;
    reply.replaceChildren(element("strong", {}, TONE_SIGNS[tone] + title), " ", text);
  }

  function closeStepper() {
    stepper?.pause();
    stepper = null;
    stepperSlot.replaceChildren();
    open.textContent = "Show in stepper";
  }

  /** @param {HTMLElement | undefined} control */
  function focusOn(control) {
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }

  function show() {
    const view = model.get("_view");
    const isNew = view.edition !== edition;
    const hadFocus = card.contains(document.activeElement);
    clearTimeout(waitTimer);
    if (isNew) {
      edition = view.edition;
      closeStepper();
      sheet.build(view.controls, view.picture.scene);
      notes.replaceChildren(...noteLines(view.notes));
      prompt.textContent = view.prompt;
      /** @type {string[]} */
      const labels = view.choices;
      choices.replaceChildren(
        ...labels.map((label, choice) => button(label, () => send("check", { choice }))),
      );
    }
    sheet.show(view.controls, view.picture, view.description);
    heading.textContent = view.heading;
    score.textContent = view.score;
    call.textContent = view.call;
    keys.textContent = view.keys;
    choices.hidden = !view.choices.length;
    check.hidden = !choices.hidden;
    enable(check, !view.isFinished);
    enable(hint, !view.isFinished);
    enable(open, view.canStep);
    say(view.reply);
    if (isNew && hadFocus) focusOn(sheet.boxes()[0] ?? choices.querySelector("button") ?? open);
  }

  card.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    event.stopPropagation();
    const boxes = sheet.boxes();
    const next = boxes[boxes.indexOf(event.target) + 1];
    const empty = boxes.find((box) => box !== event.target && !box.value.trim());
    if (!model.get("_view").entersCheck) focusOn(next);
    else if (empty) focusOn(empty);
    else send("check");
  });

  model.on("change:_view", show);
  model.on("msg:custom", ({ to, cover, step, page }) => {
    if (to !== viewId) return;
    if (!cover) return stepper?.receive(page);
    closeStepper();
    stepper = new StepperView(cover, (page) => send("page", { page }));
    stepperSlot.append(stepper.root);
    open.textContent = "Hide stepper";
    stepper.pages.add(page);
    stepper.moveTo(step);
    stepper.root.focus({ preventScroll: true });
    stepper.root.scrollIntoView({ block: "nearest" });
  });
  show();
  return () => {
    closeStepper();
    clearTimeout(waitTimer);
  };
}

export default { render };
