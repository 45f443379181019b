// The browser's half of the notebook host, and all that knows of Jupyter. See widgets/host.py.

import { mount } from "./link.js";

const KERNEL_WORDS = {
  gone: "The kernel behind this widget has stopped. Run its cell again.",
  waiting: "Waiting for Python. If the kernel has restarted, run the cell again.",
};

/**
 * JupyterLab would otherwise take Up, Down and the letter keys.
 * @param {HTMLElement} widget
 */
function keepKeysFromLab(widget) {
  widget.dataset.lmSuppressShortcuts = "true";
  // Even so, JupyterLab acts on keys pressed in a control, unless it never sees them.
  widget.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isField = /** @type {Element} */ (event.target).matches("input, textarea");
    const isForLab = ctrlKey || metaKey || altKey || key === (shiftKey ? "Enter" : "Escape");
    if (isField || !isForLab) event.stopPropagation();
  });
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
        post: (message) => model.send(message),
        get: () => ({ states: model.get("_states"), places: model.get("_places") }),
        listen(onChange, onAnswer) {
          model.on("change:_states", onChange);
          model.on("change:_places", onChange);
          model.on("msg:custom", onAnswer);
        },
        words: KERNEL_WORDS,
      };
      keepKeysFromLab(el);
      return mount(View, host, el);
    },
  };
}
