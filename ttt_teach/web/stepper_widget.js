// Connects a StepperView to its kernel.

import { tellKernel } from "./kernel.js";
import { StepperView } from "./stepper.js";

/** @type {import("@anywidget/types").Render<Record<string, any>>} */
function render({ model, el }) {
  /** @type {StepperView} */
  let view;
  let edition = -1;

  /** @param {number} step */
  function report(step) {
    if (step === model.get("step")) return;
    model.set("step", step);
    model.save_changes();
  }

  // The cover, the step and its page change together when the trace is replaced.
  function follow() {
    const cover = model.get("_cover");
    if (cover.edition !== edition) {
      edition = cover.edition;
      view?.pause();
      view = new StepperView(cover, (page) => tellKernel(model, el, { page, edition }), report);
      el.replaceChildren(view.root);
      view.moveTo(model.get("step"));
    }
    take(model.get("_page"));
  }

  /** @param {import("./pages.js").Page & {edition: number}} page */
  function take(page) {
    if (page.edition === edition) view.receive(page);
  }

  follow();
  model.on("change:_cover", follow);
  model.on("change:_page", follow);
  model.on("change:step", () => {
    follow();
    if (model.get("step") !== view.shownStep) view.goTo(model.get("step"));
  });
  model.on("msg:custom", take);
  return () => view.pause();
}

export default { render };
