// Connects a StepperView to the pages stored in its own HTML file. See exports/page.py.

import { StepperView } from "./stepper.js";

/** @param {string} base64 Of gzipped JSON. */
function unzip(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** @param {HTMLElement} main */
function startPage(main) {
  const stored = document.querySelectorAll('script[type="text/plain"]');
  const view = new StepperView(JSON.parse(main.dataset.header ?? ""), async (number) => {
    try {
      view.receive(await unzip(stored[number].textContent ?? ""));
    } catch {
      main.textContent = "This file is damaged. Export it again.";
    }
  });
  view.waitingText = "Unpacking the next steps.";
  main.replaceChildren(view.root);
  const stepInAddress = () => location.hash.match(/^#step=(\d+)$/)?.[1];
  view.moveTo(Number(stepInAddress() ?? main.dataset.step));
  addEventListener("hashchange", () => view.goTo(Number(stepInAddress() ?? view.step)));
  view.takeAllKeys();
}

const mainElement = document.querySelector("main");
if (mainElement && "DecompressionStream" in window) startPage(mainElement);
