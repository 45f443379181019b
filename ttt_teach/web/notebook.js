// The browser's half of the notebook host, and all that knows of Jupyter. See widgets/host.py.

import { isKeyUsed } from "./dom.js";
import { mount } from "./link.js";

const KERNEL_WORDS = {
  gone: "The kernel behind this widget has stopped. Run its cell again, after those above it, or choose Run ▸ Run All Cells.",
  waiting: "Waiting for Python, which is busy. If the kernel has restarted, run the cell again.",
};

/**
 * Keeps from JupyterLab the keys that the widget uses, and only those.
 * @param {HTMLElement} widget
 * @param {AbortSignal} signal
 */
function shareKeysWithLab(widget, signal) {
  const flag = "data-lm-suppress-shortcuts";
  /** @param {KeyboardEvent} event */
  const decide = (event) => {
    if (!widget.contains(/** @type {Node} */ (event.target))) return;
    // In full screen, a clicker's B would add a cell that nobody sees.
    const hidesLab =
      widget.contains(document.fullscreenElement) && !event.ctrlKey && !event.metaKey;
    widget.toggleAttribute(flag, hidesLab || isKeyUsed(event));
  };
  // JupyterLab listens on the document, and only the window hears a key sooner.
  window.addEventListener("keydown", decide, { capture: true, signal });
  widget.addEventListener("keydown", (event) => {
    if (widget.hasAttribute(flag)) event.stopPropagation();
  });
}

/**
 * A message to a kernel that has gone may vanish without an error, so the manager is asked.
 * @param {any} manager Only JupyterLab's and Notebook's have a `kernel`.
 */
function hasNoKernel(manager) {
  const kernel = manager?.kernel;
  return (
    kernel === null || kernel?.status === "dead" || kernel?.connectionStatus === "disconnected"
  );
}

/**
 * @param {import("./link.js").ViewClass} View
 * @returns {{render: import("@anywidget/types").Render<Record<string, any>>}}
 */
export function inNotebook(View) {
  return {
    render({ model, el }) {
      /** @type {import("./link.js").Host} */
      const host = {
        post(message) {
          if (hasNoKernel(model.widget_manager)) throw new Error(KERNEL_WORDS.gone);
          model.send(message);
        },
        get: () => ({ states: model.get("_states"), places: model.get("_places") }),
        listen(onChange, onAnswer) {
          model.on("change:_states", onChange);
          model.on("change:_places", onChange);
          model.on("msg:custom", onAnswer);
        },
        words: KERNEL_WORDS,
      };
      const shown = new AbortController();
      shareKeysWithLab(el, shown.signal);
      const stop = mount(View, host, el);
      return () => {
        shown.abort();
        stop();
      };
    },
  };
}
