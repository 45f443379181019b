// Builds elements. Strings become text nodes, so a user's text is never read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {string} name For a screen reader, where the label is too short.
 */
export function button(label, onClick, name = label) {
  const made = element("button", { type: "button" }, label);
  if (name !== label) made.setAttribute("aria-label", name);
  made.addEventListener("click", () => {
    if (made.getAttribute("aria-disabled") !== "true") onClick();
  });
  return made;
}

/**
 * A natively disabled button would drop the keyboard's focus.
 * @param {HTMLElement} control
 * @param {boolean} enabled
 */
export function enable(control, enabled) {
  control.setAttribute("aria-disabled", String(!enabled));
}

/**
 * What the reader ignored or assumed. A doubt stands out, and the echo of ignored text is quiet.
 * @param {string[]} notes
 */
export function noteLines(notes) {
  return notes.map((note) =>
    element("div", { class: note.startsWith("Note:") ? "ttt-doubt" : "ttt-quiet" }, note),
  );
}

/**
 * A widget's outermost element. JupyterLab would otherwise take Up, Down and the letter keys.
 * @param {string} className
 * @param {string} name
 */
export function widgetRoot(className, name) {
  const root = element("div", {
    class: `ttt ${className}`,
    role: "group",
    "aria-label": name,
    "data-lm-suppress-shortcuts": "true",
  });
  // Even so, JupyterLab acts on keys pressed in a control, unless it never sees them.
  root.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isField = /** @type {Element} */ (event.target).matches("input, textarea");
    const isForLab = ctrlKey || metaKey || altKey || key === (shiftKey ? "Enter" : "Escape");
    if (isField || !isForLab) event.stopPropagation();
  });
  return root;
}
