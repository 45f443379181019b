// Full screen for a projector, with everything enlarged as far as it fits.

import { button } from "./dom.js";

const DESIGN_WIDTH = 950;

/**
 * @param {HTMLElement} root Goes full screen.
 * @param {HTMLElement} content Is enlarged.
 */
export function presenterButton(root, content) {
  const presenting = () => document.fullscreenElement === root;
  const control = button("Present", () => {
    if (presenting()) document.exitFullscreen();
    else root.requestFullscreen();
  });
  control.hidden = !document.fullscreenEnabled;
  const fit = () => {
    control.textContent = presenting() ? "Stop presenting" : "Present";
    const largest = Math.min(innerWidth / DESIGN_WIDTH, (innerHeight - 8) / content.offsetHeight);
    content.style.zoom = presenting() ? String(Math.max(1, Math.floor(largest * 20) / 20)) : "";
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(root);
  observer.observe(content);
  root.addEventListener("fullscreenchange", () => {
    fit();
    root.focus({ preventScroll: true });
  });
  return control;
}
