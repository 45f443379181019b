"""Minimax and alpha-beta, with every visit recorded so that it can be stepped through."""

from importlib import import_module
from typing import Any

# Imported on first use, so that a search never waits for Jupyter or matplotlib.
_HOMES = {
    "InputError": "errors",
    # Games
    "Game": "games.protocol",
    "Tree": "games.tree",
    "TicTacToe": "games.tictactoe",
    "ConnectFour": "games.connect_four",
    "RabbitAndWolves": "games.rabbit",
    "ordered": "games.ordering",
    "beam": "games.ordering",
    "with_evaluation": "games.variants",
    "against_random": "games.variants",
    # Searches
    "minimax": "search.minimax",
    "alphabeta": "search.alphabeta",
    "negamax": "search.negamax",
    "expectiminimax": "search.expectiminimax",
    "Trace": "trace.trace",
    "iterative_deepening": "search.deepening",
    "mcts": "search.mcts",
    "move_values": "search.move_values",
    "choose_move": "play.opponents",
    "review": "play.review",
    # Trees in and out
    "read_tree": "formats.reader",
    "write_tree": "formats.writer",
    "load_tree": "formats.saved",
    "save_tree": "formats.saved",
    "worked_solution": "solution.worked",
    "draw": "exports.exporting",
    "export": "exports.exporting",
    # Widgets
    "Stepper": "widgets.stepper",
    "Compare": "widgets.compare",
    "Play": "widgets.play",
    "TreeLab": "widgets.tree_lab",
    "Practice": "widgets.practice",
    "Predict": "widgets.predict",
    # Exercises
    "random_tree": "practice.generator",
    "write_worksheets": "exports.worksheets",
    "check": "widgets.report",
    # Experiments
    "tournament": "exports.experiments",
    "sweep": "exports.experiments",
    "watch_deepening": "exports.experiments",
    "chart": "exports.charts",
    "position_graph": "exports.position_graph",
    "draw_graph": "exports.position_graph",
    "LocalServer": "classroom.local",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
