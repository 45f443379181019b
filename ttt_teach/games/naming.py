"""What the sides and moves of any game are called."""

from typing import cast

from ttt_teach.games.board import BoardGame
from ttt_teach.games.protocol import CHANCE, MAX, MIN, Action, Game, Player, State
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import counted, shortened

_NAMED_LEVELS = 8


def role_name(player: Player) -> str:
    return "chance" if player == CHANCE else player.upper()


def side_name(game: Game, player: Player) -> str:
    """X or O where the game has its own names, else MAX or MIN."""
    # Asked of the wrapper, which may have swapped who is MAX.
    sides = cast(BoardGame, game).sides if isinstance(unwrapped(game), BoardGame) else {}
    return sides.get(player) or role_name(player)


def move_name(game: Game, state: State, action: Action) -> str:
    base = unwrapped(game)
    if isinstance(base, Tree):
        child = base.result(state, action)
        return shortened(base.node(child).move or base.name(child), 24)
    return base.move_name(action) if isinstance(base, BoardGame) else shortened(str(action), 24)


def tree_in_words(game: Game) -> str:
    """Who moves at each level of a tree, and how many leaves it has. Empty for any other game."""
    tree = unwrapped(game)
    if not isinstance(tree, Tree):
        return ""
    levels, states = [], [tree.initial]
    while inner := [state for state in states if not tree.is_terminal(state)]:
        roles = {
            role_name(player := game.to_move(state))
            + (
                " (equally likely)"
                if player == CHANCE and not tree.node(state).probabilities
                else ""
            )
            for state in inner
        }
        levels.append(" or ".join(sorted(roles)))
        states = [child for state in inner for child in tree.children(state)]
    if not levels:
        return "The tree is a single leaf."
    if len(levels) > _NAMED_LEVELS:
        levels[_NAMED_LEVELS - 1 :] = [f"{len(levels) - _NAMED_LEVELS + 1} more levels"]
    leaves = counted(len(tree.leaf_numbers), "leaf", "leaves")
    return (
        f"The tree has {', then '.join([f'{levels[0]} at the root', *levels[1:]])}, and {leaves}."
    )


def verdict(game: Game, state: State) -> str | None:
    """How a board game ended: "X has won". Other games have only a score."""
    base = unwrapped(game)  # A wrapper may score a loss as 0.
    if not isinstance(base, BoardGame):
        return None
    result = base.utility(state)
    return f"{side_name(base, MAX if result > 0 else MIN)} has won" if result else "It is a draw"
