"""How an error shows the position that it happened in."""

from textwrap import indent
from typing import NamedTuple

from ttt_teach.errors import InputError, brief
from ttt_teach.games.kinds import board_as_text, tree_of
from ttt_teach.games.protocol import Game, State


class Quoted(NamedTuple):
    """A position in a message."""

    name: str  # Stands for it in a sentence.
    caption: str  # Ends the message, on lines of its own.


def quoted(game: Game | None, state: State) -> Quoted:
    """A state that is only a code for a node or a board is called `state`, and then shown."""
    if game is not None and (tree := tree_of(game)):
        return Quoted("state", f"\nHere state is the node {tree.place(state)}.")
    board = "" if game is None else indent(board_as_text(game, state), "    ")
    if board and isinstance(state, int):
        return Quoted("state", f"\nHere board(state) is:\n{board}")
    return Quoted(brief(state), board and f"\nIts board is:\n{board}")


def place_of(game: Game, state: State) -> Quoted:
    """The same after "at", where a node's place can stand by itself."""
    if tree := tree_of(game):
        return Quoted(tree.place(state), "")
    name, caption = quoted(game, state)
    return Quoted(name if name == "state" else f"state {name}", caption)


def blamed(game: Game | None, name: str, state: State, fault: str, *more: object) -> InputError:
    """The call `name(state, *more)`, then `fault`, then the position."""
    position = quoted(game, state)
    arguments = ", ".join([position.name, *map(brief, more)])
    error = InputError(f"{name}({arguments}) {fault}{position.caption}")
    error.shows_position = True
    return error


def no_average(game: Game, state: State) -> InputError:
    place, caption = place_of(game, state)
    return InputError(
        f"The chance node at {place} can lead to both ∞ and −∞, which have no average. "
        f"Use finite scores.{caption}"
    )
