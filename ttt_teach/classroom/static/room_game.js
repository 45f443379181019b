// One game, for a player or a spectator. The server judges every move.

import { Board } from "../../web/board.js";
import { button, element } from "../../web/dom.js";
import { gameLink, Notice, oneFieldForm, say } from "./room_parts.js";
import { Positions, positionKey } from "./room_positions.js";
import { reviewPanel } from "./room_review.js";
import {
  dropSpares,
  isJoining,
  lastName,
  seatIn,
  sitIn,
  spareSeats,
  takeSeat,
} from "./room_seats.js";
import { ask, Feed, keepAsking, post, SIDES } from "./room_server.js";

/** @typedef {import("./room_server.js").Game} Game */

export class GamePage {
  /**
   * @param {string} code
   * @param {(reason: unknown) => void} onUnknown
   */
  constructor(code, onUnknown) {
    this.code = code;
    this.onUnknown = onUnknown;
    /** @type {Game | null} */
    this.game = null;
    this.isSending = this.isReviewing = false;
    this.positions = new Positions(() => this.draw());
    this.notice = new Notice();
    this.connection = new Notice();
    this.board = new Board((cell) => this.play(cell));
    this.names = element("div", { class: "ttt-players" });
    this.status = element("div", { class: "ttt-sentence", role: "status" }, "Connecting…");
    this.status.tabIndex = -1;
    const name = element("input", { required: "", autocomplete: "nickname", value: lastName() });
    this.form = oneFieldForm("Your name", name, "Join", (typed) => this.join(typed), this.notice);
    this.spares = element("div", { class: "ttt-spares" });
    this.invitation = element("div", { class: "ttt-invitation" });
    this.form.hidden = this.board.root.hidden = true;
    const title = element("h1", {}, "Game ", element("span", { class: "ttt-code" }, code));
    const again = element("a", { href: "./" }, "New game");
    const table = [this.form, this.spares, this.invitation, this.board.root];
    this.root = element(
      "div",
      { class: "ttt-game" },
      element("header", {}, title, element("nav", {}, again)),
      element("div", {}, this.names, this.status, ...table, this.notice.root, this.connection.root),
    );
    this.feed = new Feed(
      `games/${code}/ws`,
      ({ data }) => {
        this.connection.show();
        this.receive(data);
        this.catchUp();
      },
      () => this.poll(),
    );
  }

  /** Without a socket. This also tells an unknown game from a full room or a lost network. */
  async poll() {
    this.connection.show("Connection lost. Reconnecting…");
    try {
      this.receive(await ask(`games/${this.code}`));
      this.catchUp();
    } catch (error) {
      if (/** @type {import("./room_server.js").Refusal} */ (error).status !== 404) return;
      this.feed.end();
      this.onUnknown(error);
    }
  }

  /** @param {Game} game A reply and a broadcast can overtake each other. */
  receive(game) {
    if (this.game && game.version <= this.game.version) return;
    this.game = game;
    this.notice.show();
    this.draw();
  }

  /** Does what needs no click. If it fails, the next news of the game tries again. */
  catchUp() {
    if (isJoining(this.code)) this.join(lastName()).catch(() => {});
    else if (this.game?.status === "waiting" && this.game.players.player2 && seatIn(this.code)) {
      this.send("start").catch(() => {});
    }
  }

  /** @param {string} name */
  async join(name) {
    await takeSeat(this.code, name);
    this.seated();
  }

  seated() {
    this.notice.show();
    this.draw();
    this.status.focus();
    this.catchUp();
  }

  /**
   * @param {string} action
   * @param {object} body
   */
  async send(action, body = {}) {
    const headers = { Authorization: `Bearer ${seatIn(this.code)?.token}` };
    this.receive(await post(`games/${this.code}/${action}`, body, headers));
  }

  /** @param {number} cell */
  async play(cell) {
    if (this.isSending || this.game?.status !== "playing") return;
    if (!seatIn(this.code)) return this.notice.show("You are watching, so you cannot move.");
    const { columns } = this.board;
    const { version } = this.game;
    this.isSending = true;
    this.notice.show();
    try {
      await this.send("moves", { row: Math.floor(cell / columns), column: cell % columns });
    } catch (error) {
      // The move may have arrived even so, and then the socket has said it or a new one will.
      if (this.game.version === version) this.notice.show(error);
      if (/** @type {import("./room_server.js").Refusal} */ (error).mayPass) this.feed.open();
    } finally {
      this.isSending = false;
    }
  }

  draw() {
    const { game } = this;
    if (!game) return;
    const me = seatIn(this.code)?.player;
    const hasFreeSeat = !game.players.player2;
    this.names.replaceChildren(...SIDES.map((side) => playerLine(game, side, me)));
    this.form.hidden = Boolean(me) || !hasFreeSeat;
    this.spares.replaceChildren(
      ...(me || game.status === "finished" ? [] : this.spareButtons(game)),
    );
    this.invitation.hidden = !me || !hasFreeSeat;
    if (!this.invitation.hidden && !this.invitation.hasChildNodes()) this.invite();

    const key = positionKey(game);
    const position = this.positions.kept.get(key);
    // Every position that can come next is fetched ahead, so that a move shows at once.
    this.positions.fetch(position?.next ?? [key]);
    if (!position) return;
    const status = statusOf(game, position, me);
    say(this.status, status);
    document.title = `${me && me === game.currentPlayer ? "Your turn · " : ""}Game ${this.code}`;
    this.board.root.hidden = hasFreeSeat;
    if (this.isReviewing) return;
    this.board.show(position.board);
    if (game.status === "finished") this.review();
  }

  /** @param {Game} game */
  spareButtons(game) {
    return spareSeats()
      .filter((seat) => seat.code === this.code && game.players[seat.player])
      .map((seat) =>
        button(`Carry on as ${game.players[seat.player]}`, () => {
          sitIn(seat);
          this.seated();
        }),
      );
  }

  async invite() {
    const alt = `QR code of the link to game ${this.code}`;
    this.invitation.append(element("img", { src: `games/${this.code}/qr.svg`, alt }));
    const { url } = await keepAsking("room").catch(() => ({ url: location.href }));
    const { href } = new URL(gameLink(this.code), url);
    this.invitation.append(element("a", { href, target: "_blank", rel: "noopener" }, href));
  }

  async review() {
    this.isReviewing = true;
    this.feed.end();
    this.connection.show();
    dropSpares(this.code);
    try {
      const delayed = () => this.notice.show("Waiting for the review…");
      const review = await keepAsking(`views/reviews/${this.code}`, delayed);
      this.notice.show();
      const caption = element("p", { class: "ttt-caption", "aria-live": "polite" });
      this.board.root.after(caption);
      this.root.append(reviewPanel(this.code, review, this.board, caption));
    } catch (error) {
      this.notice.show(error);
    }
  }
}

/**
 * @param {Game} game
 * @param {[import("./room_server.js").Player, string]} side
 * @param {string | undefined} me
 */
function playerLine(game, [player, mark], me) {
  const name = game.players[player];
  return element(
    "div",
    { class: player === game.currentPlayer ? "ttt-to-move" : "" },
    element("b", { class: `ttt-${player}` }, mark),
    " ",
    name === null ? element("i", {}, "free seat") : element("bdi", {}, name),
    player === me ? " (you)" : "",
  );
}

/**
 * @param {Game} game
 * @param {import("./room_positions.js").Position} position
 * @param {string | undefined} me
 */
function statusOf(game, { latest, standing }, me) {
  if (game.status === "waiting") {
    if (game.players.player2) return "The game is about to start.";
    if (!me) return "There is a free seat. Join, or stay and watch.";
    return "Waiting for a classmate. Show them this QR code, the link or the game's code.";
  }
  let personal = "";
  if (!me) personal = game.status === "playing" ? "You are watching." : "";
  else if (game.winner) personal = game.winner === me ? "You win!" : "You lose.";
  else if (game.currentPlayer === me) personal = "Your turn.";
  // A review can put any move on the board, so the last one is no longer named.
  return [game.status === "playing" && latest, standing, personal].filter(Boolean).join(" ");
}
