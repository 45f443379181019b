"""A lecture hall on loopback: python benchmarks/classroom.py [--games 150] [--think 2]

Each scenario gets a fresh `ttt-teach serve`. Every player has a socket and an HTTP connection of
their own, and one wall watches all games. Latency runs from just before a move is sent until the
opponent's socket has it. All clients share this process, so their own queueing counts in it.
With pages, each player also fetches the next positions' pictures after every move. With reviews,
as many students again have finished a game, and step through its searches all the while.
Exits with 1 if an update is lost, repeated or out of order, or a refusal is not a clear 429.
"""

import argparse
import asyncio
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from ttt_teach import TicTacToe
from ttt_teach.play.match import Match

DRAW = [4, 0, 1, 7, 3, 5, 2, 6, 8]
STARTED = 4  # A game's version after its creation, two joins and the start.
LAST = STARTED + len(DRAW)
ARRIVING_TOGETHER = 100


class Refused(Exception):
    def __init__(self, status, body):
        if status != 429 or not json.loads(body).get("detail"):
            raise SystemExit(f"Not a clear refusal: {status} {body!r}")


class Browser:
    """One kept-alive connection. An HTTP library would cost more CPU than the server does."""

    def __init__(self, port, cleanup):
        self.port, self.cleanup = port, cleanup
        self.token, self.reader, self.writer = "", None, None

    async def post(self, path, **fields):
        return json.loads(await self.request("POST", path, json.dumps(fields)))

    async def request(self, method, path, body=""):
        if self.reader is None or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
            self.cleanup.callback(self.writer.close)
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {self.token}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        reply = await self.reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        if (status := int(head.split()[1])) >= 300:
            raise Refused(status, reply)
        return reply


@dataclass
class Watcher:
    """For each game, the versions that one socket received and when."""

    seen: dict = field(default_factory=lambda: defaultdict(list))

    async def read(self, socket):
        async for text in socket:
            if (message := json.loads(text))["type"] == "game_update":
                game = message["data"]
                self.seen[game["id"]].append((game["version"], time.perf_counter()))

    def versions(self, code):
        return [version for version, _ in self.seen[code]]


@dataclass
class Pair:
    code: str
    browsers: list
    watchers: list
    sent: dict = field(default_factory=dict)  # When the move that made each version was sent.


class Hall:
    def __init__(self, port, cleanup):
        self.port, self.cleanup = port, cleanup
        self.door = asyncio.Semaphore(ARRIVING_TOGETHER)
        self.readers = []

    async def watch(self, path):
        address = f"ws://127.0.0.1:{self.port}{path}"
        try:
            socket = await connect(address, proxy=None, ping_interval=None, open_timeout=60)
        except InvalidStatus as error:
            raise Refused(error.response.status_code, error.response.body) from None
        self.cleanup.push_async_callback(socket.close)
        watcher = Watcher()
        self.readers.append(asyncio.create_task(watcher.read(socket)))
        return watcher

    async def seat(self):
        """A pair ready to play, or None if the server refused them."""
        browsers = [Browser(self.port, self.cleanup) for _ in "XO"]
        async with self.door:
            try:
                code = (await browsers[0].post("/games"))["id"]
                watchers = [await self.watch(f"/games/{code}/ws") for _ in browsers]
            except Refused:
                return None
            for browser in browsers:
                browser.token = (await browser.post(f"/games/{code}/join", name="Ada"))["token"]
            await browsers[0].post(f"/games/{code}/start")
        return Pair(code, browsers, watchers)


async def play(pair, think, dice, *, pages=False, moves=DRAW):
    for turn, cell in enumerate(moves):
        await asyncio.sleep(dice.uniform(0, 2 * think))
        pair.sent[STARTED + turn + 1] = time.perf_counter()
        path = f"/games/{pair.code}/moves"
        await pair.browsers[turn % 2].post(path, row=cell // 3, column=cell % 3)
        if pages and (free := moves[turn + 1 :]):
            played = "".join(map(str, moves[: turn + 1]))
            path = "/views/positions?moves=" + ",".join(f"{played}{cell}" for cell in free)
            await asyncio.gather(*(browser.request("GET", path) for browser in pair.browsers))


async def finished_game(hall, dice):
    pair, match = await hall.seat(), Match(TicTacToe())
    while match.to_move:
        match.play(dice.choice(match.game.actions(match.state)))
    await play(pair, 0, dice, moves=match.moves)
    return pair


async def study(pair, think, dice):
    """Opens the review, then one page after another of the game's largest searches."""
    browser, review = pair.browsers[0], f"/views/reviews/{pair.code}"
    await asyncio.sleep(dice.uniform(0, 2 * think))
    await browser.request("GET", review)
    while True:
        search = f"{review}/{dice.randint(1, 3)}"
        header = json.loads(await browser.request("GET", search))
        page = dice.randrange(header["steps"] // header["pageSize"])
        await browser.request("GET", f"{search}/{page}")
        await asyncio.sleep(dice.uniform(0, 2 * think))


async def run(port, games, think, *, in_turn=False, pages=False, reviews=False):
    """The games played, the streams that were not exactly 1, 2, ... 13, latencies, and seconds."""
    async with AsyncExitStack() as cleanup:
        hall, dice = Hall(port, cleanup), random.Random(1)
        wall = await hall.watch("/wall/ws")
        pairs = [
            pair for pair in await asyncio.gather(*(hall.seat() for _ in range(games))) if pair
        ]
        over = [await finished_game(hall, dice) for _ in range(games if reviews else 0)]
        students = [
            asyncio.create_task(study(pair, think, random.Random(seed)))
            for seed, pair in enumerate(over)
        ]
        began = time.perf_counter()
        for group in [[pair] for pair in pairs] if in_turn else [pairs]:
            await asyncio.gather(*(play(pair, think, dice, pages=pages) for pair in group))
        seconds = time.perf_counter() - began
        for student in students:
            if not student.cancel():
                student.result()  # It can only have failed.
        streams = [(watcher, pair.code) for pair in pairs for watcher in (*pair.watchers, wall)]
        for _ in range(300):
            if all(LAST in watcher.versions(code) for watcher, code in streams):
                break
            await asyncio.sleep(0.1)
    faults = sum(watcher.versions(code) != list(range(1, LAST + 1)) for watcher, code in streams)
    latencies = [
        1000 * (arrived - pair.sent[version])
        for pair in pairs
        for side, watcher in enumerate(pair.watchers)
        for version, arrived in watcher.seen[pair.code]
        if version > STARTED and (version - STARTED) % 2 == side  # The other side's moves.
    ]
    return len(pairs), faults, latencies, seconds


@contextmanager
def server(options):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ttt_teach", "serve", "--port", "0", *options]
        command += ["--db", str(Path(folder) / "games.db")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield int(process.stdout.readline().rpartition(":")[2])
            finally:
                process.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=150, help="games in one hall")
    parser.add_argument("--think", type=float, default=2, help="mean seconds between moves")
    arguments = parser.parse_args()
    hall, think = arguments.games, arguments.think
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, 40 * hall + 100)
    granted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (granted, hard))

    one_hall = ["--max-games", str(hall), "--max-sockets", str(2 * hall)]
    scenarios = [  # Name, games, thinking time, how it is run, the server's options.
        ("One game at a time", 20, think / 100, {"in_turn": True}, []),
        ("A hall", hall, think, {}, []),
        ("A hall, with pages", hall, think, {"pages": True}, []),
        ("A hall, with pages and reviews", hall, think, {"pages": True, "reviews": True}, []),
        ("A hall, no thinking", hall, 0, {}, []),
        ("Ten halls", 10 * hall, think, {}, []),
        ("Ten halls, no thinking", 10 * hall, 0, {}, []),
        ("Ten halls, limits for one", 10 * hall, think, {}, one_hall),
    ]
    print("| Scenario | Played | Refused | Faults | Moves/s | Median ms | 99% ms | Median ratio |")
    print("|---|" + "---:|" * 7)
    baseline, failed = None, False
    for name, games, pause, how, options in scenarios:
        with server(options) as port:
            played, faults, latencies, seconds = asyncio.run(run(port, games, pause, **how))
        median, tail = statistics.median(latencies), statistics.quantiles(latencies, n=100)[-1]
        baseline = baseline or median
        failed |= faults > 0 or played < min(games, hall)
        print(
            f"| {name} | {played:,} | {games - played:,} | {faults} "
            f"| {played * len(DRAW) / seconds:,.0f} | {median:.1f} | {tail:.1f} "
            f"| {median / baseline:.1f} |",
            flush=True,
        )
    sys.exit(failed)


if __name__ == "__main__":
    main()
