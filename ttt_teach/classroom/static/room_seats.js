// What a browser remembers. A seat belongs to a tab, so that two tabs can play each other. The
// browser also keeps a spare of each until the game ends, for when a tab is closed by mistake.

import { post } from "./room_server.js";

/** @typedef {{code: string, player: import("./room_server.js").Player, token: string}} Seat */

const SPARE = "ttt-spare ";

/**
 * Text by name. Where the browser forbids storage, it lasts as long as the page.
 * @param {"sessionStorage" | "localStorage"} kind
 * @returns {Record<string, string>}
 */
function memory(kind) {
  try {
    window[kind].setItem("ttt", "");
    return window[kind];
  } catch {
    return {};
  }
}
const inTab = memory("sessionStorage");
const inBrowser = memory("localStorage");

export function lastName() {
  return inTab["ttt-name"] ?? "";
}

/**
 * @param {string} code
 * @returns {Seat | null}
 */
export function seatIn(code) {
  return JSON.parse(inTab[`ttt-seat ${code}`] ?? "null");
}

/** @returns {Seat[]} */
export function spareSeats() {
  const names = Object.keys(inBrowser).filter((name) => name.startsWith(SPARE));
  return names.sort().map((name) => JSON.parse(inBrowser[name]));
}

/** @param {Seat} seat */
export function sitIn(seat) {
  const stored = JSON.stringify(seat);
  inTab[`ttt-seat ${seat.code}`] = inBrowser[`${SPARE}${seat.code} ${seat.player}`] = stored;
  delete inTab[`ttt-key ${seat.code}`];
}

/** @param {string} code */
export function dropSpares(code) {
  for (const name of Object.keys(inBrowser)) {
    if (name.startsWith(`${SPARE}${code} `)) delete inBrowser[name];
  }
}

/**
 * Whether this tab asked for a seat and never heard back.
 * @param {string} code
 */
export function isJoining(code) {
  return `ttt-key ${code}` in inTab;
}

/**
 * Safe to repeat: the key makes the server give the same seat again.
 * @param {string} code
 * @param {string} name
 */
export async function takeSeat(code, name) {
  inTab["ttt-name"] = name;
  inTab[`ttt-key ${code}`] ??= crypto.getRandomValues(new Uint32Array(16)).join("-");
  const headers = { "Idempotency-Key": inTab[`ttt-key ${code}`] };
  try {
    sitIn({ code, ...(await post(`games/${code}/join`, { name }, headers)) });
  } catch (error) {
    if (!(/** @type {import("./room_server.js").Refusal} */ (error).mayPass)) {
      delete inTab[`ttt-key ${code}`];
    }
    throw error;
  }
}
