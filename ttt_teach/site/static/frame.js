// What every page of the site has.

/** What Python worked out when the site was built, so that a picture shows at once. */
export function firstNews() {
  return JSON.parse(find("#first").textContent ?? "");
}

/** @param {string} selector Of an element that the page's HTML has. */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** It needs https or localhost. Elsewhere the site still works, though not offline. */
export function keepOffline() {
  const address = new URL("../service_worker.js", import.meta.url);
  navigator.serviceWorker?.register(address).catch(() => {});
}
