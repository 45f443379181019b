// Every recent game, live, as large as will fit on a projector.

import { button, element } from "../../web/dom.js";
import { paint } from "../../web/painter.js";
import { gameLink, Notice, say } from "./room_parts.js";
import { Positions, positionKey } from "./room_positions.js";
import { Feed, keepAsking, SIDES } from "./room_server.js";

/** @typedef {import("./room_server.js").Game} Game */

const REDRAW_MS = 100; // Changes within this time share one request and one layout.
// A tile's measures in pixels, as in room_wall.css. Past the smallest, the wall scrolls.
const [TEXT_LINE, PADDING, NARROWEST] = [16, 6, 64];
const [SMALLEST_BOARD, ROOMY_BOARD, LARGEST_BOARD] = [36, 100, 300];

class Tile {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.drawnVersion = 0;
    this.root = element("a", { class: "ttt-tile", href: gameLink(game.id) });
  }

  /** @param {import("./room_positions.js").Position} position */
  draw({ board: { picture }, standing }) {
    const { id, status, players, winner, currentPlayer, version } = this.game;
    const state = status === "waiting" ? "Waiting." : standing;
    const names = SIDES.map(([player, mark]) =>
      element(
        "div",
        { class: player === (winner ?? currentPlayer) ? "ttt-leading" : "" },
        element("b", { class: `ttt-${player}` }, player === winner ? "★" : mark),
        " ",
        element("bdi", {}, players[player] ?? "…"),
      ),
    );
    this.root.replaceChildren(
      // A game with a free seat shows its code at any size.
      status === "waiting"
        ? element("div", { class: "ttt-free" }, id)
        : paint(picture, picture.scene),
      ...names,
      element("div", { class: "ttt-standing" }, `${id}: ${state}`),
    );
    this.drawnVersion = version;
  }
}

class Wall {
  /** @param {HTMLElement} main */
  constructor(main) {
    /** @type {Map<string, Tile>} */
    this.tiles = new Map();
    this.timer = 0;
    this.positions = new Positions(() => this.draw());
    this.showsFinished = true;
    this.counts = element("span", { class: "ttt-tally" });
    this.grid = element("div", { class: "ttt-tiles" });
    const connection = new Notice();
    const address = element("a", { href: "./" });
    keepAsking("room").then(
      ({ url }) => say(address, url.replace(/\/$/, "")),
      (error) => connection.show(error),
    );
    const qr = element("img", { src: "room/qr.svg", alt: "QR code of the room's address" });
    const foldQr = button("Hide QR code", () => {
      qr.hidden = !qr.hidden;
      foldQr.textContent = `${qr.hidden ? "Show" : "Hide"} QR code`;
    });
    const foldFinished = button("Hide finished", () => {
      this.showsFinished = !this.showsFinished;
      foldFinished.textContent = `${this.showsFinished ? "Hide" : "Show"} finished`;
      this.draw();
    });
    const title = element("h1", {}, "Play at ", address);
    main.replaceChildren(
      element("header", {}, title, this.counts, foldFinished, foldQr),
      connection.root,
      element("div", { class: "ttt-hall" }, qr, this.grid),
    );
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.grid);
    new Feed(
      "wall/ws",
      ({ type, data }) => {
        connection.show();
        if (type === "wall") this.keepOnly(data);
        for (const game of type === "wall" ? data : [data]) this.receive(game);
        this.timer ||= window.setTimeout(() => this.draw(), REDRAW_MS);
      },
      () => connection.show("No connection, or too many walls are open. Reconnecting…"),
    );
  }

  /** @param {Game[]} games */
  keepOnly(games) {
    const codes = new Set(games.map((game) => game.id));
    for (const [code, tile] of this.tiles) {
      if (codes.has(code)) continue;
      tile.root.remove();
      this.tiles.delete(code);
    }
  }

  /** @param {Game} game */
  receive(game) {
    if (!game.players.player1) return;
    const tile = this.tiles.get(game.id) ?? new Tile(game);
    tile.game = game; // One socket's messages are in order, and nothing else feeds the wall.
    this.tiles.set(game.id, tile);
    if (!tile.root.isConnected) this.grid.append(tile.root);
  }

  draw() {
    clearTimeout(this.timer);
    this.timer = 0;
    const tally = { playing: 0, waiting: 0, finished: 0 };
    const missing = [];
    for (const tile of this.tiles.values()) {
      tally[tile.game.status]++;
      if (tile.drawnVersion !== tile.game.version) {
        const key = positionKey(tile.game);
        const position = this.positions.kept.get(key);
        if (position) tile.draw(position);
        else missing.push(key);
      }
      const isFolded = tile.game.status === "finished" && !this.showsFinished;
      tile.root.hidden = isFolded || !tile.drawnVersion;
    }
    this.positions.fetch(missing);
    const parts = Object.entries(tally).map(([status, count]) => `${count} ${status}`);
    say(this.counts, this.tiles.size ? parts.join(" · ") : "No games yet");
    this.fit();
  }

  fit() {
    const count = [...this.tiles.values()].filter((tile) => !tile.root.hidden).length || 1;
    const { clientWidth: width, clientHeight: height } = this.grid;
    /** @param {number} lines Of text under each board. */
    const largest = (lines) => {
      const most = Math.max(1, Math.floor(width / NARROWEST));
      let best = { columns: most, size: SMALLEST_BOARD };
      for (let columns = 1; columns <= Math.min(most, count); columns++) {
        const tall = height / Math.ceil(count / columns) - lines * TEXT_LINE;
        const size = Math.floor(Math.min(LARGEST_BOARD, width / columns, tall) - PADDING);
        if (size > best.size) best = { columns, size };
      }
      return best;
    };
    const isRoomy = largest(4).size >= ROOMY_BOARD;
    const { columns, size } = largest(isRoomy ? 4 : 2);
    this.grid.classList.toggle("ttt-roomy", isRoomy);
    this.grid.style.setProperty("--columns", String(columns));
    this.grid.style.setProperty("--board", `${size}px`);
  }
}

const wallMain = document.querySelector("main");
if (wallMain) new Wall(wallMain);
