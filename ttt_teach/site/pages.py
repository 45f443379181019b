"""The site's pages in Python: each opens a presenter from an address, and gives its address."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ttt_teach.errors import InputError
from ttt_teach.formats.address import Address
from ttt_teach.formats.files import FileName, as_path
from ttt_teach.formats.saved import to_json
from ttt_teach.games.connect_four import ConnectFour
from ttt_teach.games.protocol import MAX, MIN, Game
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Tree
from ttt_teach.notation import listed
from ttt_teach.play.opponents import LEVELS
from ttt_teach.play.series import HUMAN
from ttt_teach.presenters.play import PlayPresenter
from ttt_teach.presenters.practice import PracticePresenter
from ttt_teach.presenters.presenter import Json, Presenter
from ttt_teach.presenters.tree_lab import TreeLabPresenter
from ttt_teach.search.conventions import Conventions
from ttt_teach.trace.trace import Trace

GAMES: dict[str, Callable[[], Game]] = {"tic-tac-toe": TicTacToe, "connect-four": ConnectFour}


class DeviceFiles:
    """The files that the reader has chosen, and those that are ready to be downloaded."""

    place = "this device"
    exports = (".svg", ".md", ".html")

    def __init__(self) -> None:
        self.chosen: dict[str, bytes] = {}
        self.downloads: list[tuple[str, str]] = []  # A name and a text.

    def names(self) -> Iterable[str]:
        return self.chosen

    def read(self, name: str) -> bytes:
        return self.chosen[name]

    def write(self, name: FileName, tree: Tree, trace: Trace, overwrite: bool) -> None:
        file = as_path(name)
        if (kind := file.suffix.lower()) == ".json":
            return self.downloads.append((file.name, to_json(tree)))
        if kind not in self.exports:
            raise InputError(
                f"End the name in .json to save the tree, or in {listed(self.exports, 'or')} for "
                "its solution. PNG and PDF need ttt-teach on a computer."
            )
        from ttt_teach.exports.exporting import export  # Most visits never need it.

        with TemporaryDirectory() as folder:
            export(trace, draft := Path(folder, f"draft{kind}"))
            self.downloads.append((file.name, draft.read_text("utf-8")))


class Page(ABC):
    presenter: Presenter

    @abstractmethod
    def __init__(self, address: Address, score: Json, files: DeviceFiles) -> None:
        """`score` is what an earlier visit left on the device."""

    @abstractmethod
    def fields(self) -> Json:
        """Of the address that opens what is on screen."""

    def score(self) -> Json:
        return {}


class Solve(Page):
    presenter: TreeLabPresenter

    def __init__(self, address: Address, score: Json, files: DeviceFiles) -> None:
        self.presenter = TreeLabPresenter(None, files)
        self.presenter.follow(address)

    def fields(self) -> Json:
        return self.presenter.address()


class Play(Page):
    presenter: PlayPresenter

    def __init__(self, address: Address, score: Json, files: DeviceFiles) -> None:
        self._game = address.choice("game", GAMES, "tic-tac-toe")
        first = address.choice("first", (HUMAN, *LEVELS), HUMAN)
        second = address.choice("second", (HUMAN, *LEVELS), "hard")
        self.presenter = PlayPresenter(GAMES[self._game](), second, first, None)
        moves = address.text("moves") or ""
        if moves.strip("0123456789"):
            raise InputError("moves must have a digit for each move.")
        self.presenter.resume(list(map(int, moves)), score)

    def fields(self) -> Json:
        series = self.presenter.series
        moves = "".join(map(str, series.match.moves)) or None
        players = {"first": series.players[MAX], "second": series.players[MIN]}
        return {"game": self._game, **players, "moves": moves}

    def score(self) -> Json:
        return dict(self.presenter.series.tally)


class Practice(Page):
    presenter: PracticePresenter

    def __init__(self, address: Address, score: Json, files: DeviceFiles) -> None:
        seed = address.number("seed")
        self._mode = address.choice("mode", ("guided", "exam"), "guided")
        self._rules: Json = {
            "algorithm": address.choice("algorithm", ("alphabeta", "minimax"), "alphabeta"),
            "prune_on_tie": address.switch("prune_on_tie", True),
        }
        self._depth = int(address.choice("depth", ("2", "3", "4"), "3"))
        self.presenter = PracticePresenter(
            None,
            1 if seed is None else seed,
            self._mode,
            Conventions(**self._rules),
            {"depth": self._depth},
        )
        # Guided counts steps and an exam counts problems, so each has its own score.
        self._score, tally = score, self.presenter.tally
        tally.right, tally.tried = (score.get(name, 0) for name in self._tally_names())
        self.presenter.refresh()

    def _tally_names(self) -> tuple[str, str]:
        return f"{self._mode} right", f"{self._mode} tried"

    def fields(self) -> Json:
        return {"seed": self.presenter.seed, "mode": self._mode, "depth": self._depth} | self._rules

    def score(self) -> Json:
        tally, (right, tried) = self.presenter.tally, self._tally_names()
        seed = self.presenter.seed or 0
        place = {"seed": seed} if seed < 2**53 else {}  # JavaScript would round a larger one.
        return self._score | {right: tally.right, tried: tally.tried} | place


PAGES: dict[str, type[Page]] = {"solve": Solve, "play": Play, "practice": Practice}
