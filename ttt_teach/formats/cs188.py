"""The `.test` files of the multi-agent search project in Berkeley's CS188."""

import re
from collections.abc import Iterator

from ttt_teach.formats.draft import Graph, Link
from ttt_teach.formats.settings import Settings
from ttt_teach.formats.source import Source, Span, blanked
from ttt_teach.formats.words import score
from ttt_teach.games.protocol import CHANCE, MAX, MAX_DEPTH, MIN, Player
from ttt_teach.games.tree import Node

_FLAGS = re.IGNORECASE | re.MULTILINE
_FIELD = re.compile(
    r'^[ \t]*+(\w++)[ \t]*+:[ \t]*+(?:["“”]{3}((?s:.*?))(["“”]{3}|\Z)|["“]?([^"”\n]*+))', _FLAGS
)
_KEYS = (
    *("class", "alg", "depth", "num_agents", "start_state"),
    *("win_states", "lose_states", "successors", "evaluation"),
)
_SIGN = re.compile(r'^[ \t]*+(?:successors[ \t]*:[ \t]*["“”]{3}|start_state[ \t]*:)', _FLAGS)


def is_cs188(source: Source) -> bool:
    return bool(_SIGN.search(source.typed))


def read_cs188(source: Source, settings: Settings) -> Node:
    """Agent 0 is MAX and the others MIN, or chance for expectimax. `depth` counts rounds."""
    test = _Test(source)
    graph = Graph(source)
    finished = {word[0] for key in ("win_states", "lose_states") for word in test.words(key)}
    unused = []
    for parent, move, child in test.table("successors", "a state, an action and the next state"):
        span = parent.start(), child.end()
        if parent[0] in finished:
            unused.append(span)
        else:
            graph.add_children(span, parent[0], [Link(child.start(), child[0], move[0])])
    for state, value in test.table("evaluation", "a state and its value", columns=2):
        graph.add_value(
            (state.start(), value.end()), state[0], score(source, value.start(), value[0])
        )
    start = test.word("start_state")
    agents = test.count("num_agents") or 2
    rounds = test.count("depth")
    is_expectimax = any("expectimax" in word[0].lower() for word in test.words("alg"))
    other: Player = CHANCE if is_expectimax else MIN
    settings.set("levels", (MAX, *[other] * (min(agents, MAX_DEPTH + 1) - 1)), start.start())
    plies = rounds * agents if rounds else None
    top = graph.build(Link(start.start(), start[0]), all_names=True, plies=plies)
    # The fields say everything, so the comments and the diagram that every file has are no risk.
    comments = [found.span() for found in re.finditer(r"(?m)^[ \t]*+#.*", source.typed)]
    source.set_aside([*unused, *graph.unreached(), *comments, *test.diagrams], "remark")
    outside = blanked(source.text, test.fields)
    source.set_aside(found.span() for found in re.finditer(r"\S(?:.*\S)?", outside))
    return top


class _Test:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.spans: dict[str, Span] = {}  # Of the values.
        self.fields: list[Span] = []
        self.diagrams: list[Span] = []
        for field in _FIELD.finditer(source.typed):
            if field[3] == "":
                raise source.error(field.start(2) - 3, 'this """ is never closed.')
            if (key := field[1].lower()) in self.spans:
                raise source.error(field.start(1), f"{key} is given twice.")
            if key in _KEYS:
                self.spans[key] = field.span(4 if field[2] is None else 2)
                self.fields.append(field.span())
            elif key == "diagram":
                self.diagrams.append(field.span())

    def words(self, key: str) -> list[re.Match[str]]:
        return list(re.compile(r"\S+").finditer(self.source.typed, *self.spans.get(key, (0, 0))))

    def word(self, key: str) -> re.Match[str]:
        if len(words := self.words(key)) != 1:
            raise self.source.error(self._span(key)[0], f"{key} must be one word.")
        return words[0]

    def count(self, key: str) -> int | None:
        if key not in self.spans:
            return None
        word = self.word(key)
        if not re.fullmatch(r"[1-9][0-9]{0,8}", word[0]):
            raise self.source.error(word.start(), f"{key} must be a whole number of at least 1.")
        return int(word[0])

    def table(self, key: str, row: str, columns: int = 3) -> Iterator[list[re.Match[str]]]:
        text = self.source.typed
        for line in re.compile(r"\S.*").finditer(text, *self._span(key)):
            if not line[0].startswith("#"):
                words = list(re.compile(r"\S+").finditer(text, *line.span()))
                if len(words) != columns:
                    raise self.source.error(line.start(), f"each line of {key} holds {row}.")
                yield words

    def _span(self, key: str) -> Span:
        if key not in self.spans:
            raise self.source.error(0, f"this CS188 test has no {key}.")
        return self.spans[key]
