// Messages to Python. After a restart a widget stays on screen, but nobody is listening.

import { element } from "./dom.js";

/**
 * @param {{send: (message: any) => void}} model
 * @param {HTMLElement} host The widget's element, which gets a notice if the kernel has gone.
 * @param {object} message
 */
export function tellKernel(model, host, message) {
  try {
    model.send(message);
  } catch {
    if (host.querySelector(".ttt-gone")) return;
    const notice = "The kernel behind this widget has stopped. Run its cell again.";
    host.prepend(element("div", { class: "ttt ttt-card ttt-gone", role: "alert" }, notice));
  }
}
