// The page that students open: the way in, or with ?game=CODE that game.

import { element } from "../../web/dom.js";
import { GamePage } from "./room_game.js";
import { gameLink, Notice, oneFieldForm } from "./room_parts.js";
import { dropSpares, lastName, spareSeats, takeSeat } from "./room_seats.js";
import { ask, post } from "./room_server.js";

// Anything else could be read as another address.
const CODE = /^\w+$/;
const NOT_A_CODE = "A game's code is five letters and digits.";

/**
 * @param {HTMLElement} main
 * @param {unknown} problem
 */
function showEntrance(main, problem = "") {
  const notice = new Notice();
  const name = element("input", { required: "", autocomplete: "nickname", value: lastName() });
  const code = element("input", {
    ...{ required: "", class: "ttt-code", autocomplete: "off" },
    ...{ autocapitalize: "characters", spellcheck: "false" },
  });
  let created = ""; // Kept, so that a refused name does not leave a game behind at each try.
  const create = async (/** @type {string} */ typed) => {
    created ||= (await post("games")).id;
    const id = created;
    await takeSeat(id, typed);
    created = "";
    location.assign(gameLink(id));
  };
  const open = async (/** @type {string} */ typed) => {
    const id = typed.replace(/\s/g, "");
    if (!CODE.test(id)) throw new Error(NOT_A_CODE);
    location.assign(gameLink((await ask(`games/${id}`)).id));
  };
  const unfinished = [...new Set(spareSeats().map((seat) => seat.code))].map((id) =>
    element("p", {}, element("a", { href: gameLink(id) }, `Back to game ${id}`)),
  );
  main.replaceChildren(
    element("h1", {}, "Play a classmate"),
    element("p", {}, "Play tic-tac-toe in pairs, then see what minimax makes of every move."),
    notice.root,
    element("h2", {}, "Start a game"),
    oneFieldForm("Your name", name, "Create a game", create, notice),
    element("h2", {}, "Join or watch a game"),
    oneFieldForm("Game code", code, "Open the game", open, notice),
    ...unfinished,
    element("p", {}, element("a", { href: "wall" }, "The wall, for the projector")),
  );
  notice.show(problem);
}

/** @param {HTMLElement} main */
function startRoom(main) {
  const code = new URLSearchParams(location.search).get("game")?.trim().toUpperCase();
  if (!code) return showEntrance(main);
  if (!CODE.test(code)) return showEntrance(main, NOT_A_CODE);
  const giveUp = (/** @type {unknown} */ problem) => {
    dropSpares(code);
    showEntrance(main, problem);
  };
  main.replaceChildren(new GamePage(code, giveUp).root);
}

const roomMain = document.querySelector("main");
if (roomMain) startRoom(roomMain);
