// The stand-alone stepper, with its pages fetched from the server. See classroom/searches.py.

import { element } from "../../web/dom.js";
import { StepperView } from "../../web/stepper.js";
import { gameLink, Notice } from "./room_parts.js";
import { ask, keepAsking } from "./room_server.js";

/** @param {HTMLElement} main */
async function startSearch(main) {
  const query = new URLSearchParams(location.search);
  const [code, move] = [query.get("game") ?? "", query.get("move") ?? ""];
  const notice = new Notice();
  const title = element("h1", {}, "The search");
  const back = element("a", { href: gameLink(code) }, "Back to the game");
  const waiting = element("p", {}, "Searching…");
  main.replaceChildren(element("header", {}, title, back), notice.root, waiting);
  try {
    if (!/^\w+$/.test(code) || !/^\d+$/.test(move)) {
      throw new Error("This link is incomplete. Open a search from a game's review.");
    }
    const path = `views/reviews/${code}/${move}`;
    const header = await keepAsking(path, (refusal) => notice.show(refusal));
    notice.show();
    document.title = title.textContent = `The search at move ${Number(move)}`;
    // The stepper asks again for a page that does not come.
    const view = new StepperView(header, (page) =>
      ask(`${path}/${page}`).then(
        (frames) => view.receive(frames),
        () => {},
      ),
    );
    view.waitingText = "Waiting for the server to send the next steps.";
    waiting.replaceWith(view.root);
    view.moveTo(0);
    view.takeAllKeys();
  } catch (error) {
    waiting.remove();
    notice.show(error);
  }
}

const searchMain = document.querySelector("main");
if (searchMain) startSearch(searchMain);
