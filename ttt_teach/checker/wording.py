"""The parts of a report's message."""

import re
from itertools import zip_longest

from ttt_teach.checker.case import RULES, BoardCase, Case, TreeCase
from ttt_teach.checker.code_lines import error_place, error_text
from ttt_teach.checker.forms import Form, GameForm
from ttt_teach.checker.replay import written
from ttt_teach.checker.report import Diagnosis, Finding, Report
from ttt_teach.checker.run import Run, Standard
from ttt_teach.games.tree import Path
from ttt_teach.notation import counted, listed, number
from ttt_teach.trace.trace import Trace

_ASSUMES_A_GAME = re.compile(
    r"'(State|Move|Game)'|\b[a-f][1-4]\b.* in list|^KeyError: '[a-f][1-4]'"
)
_ONLY_A_GAME = (
    "The checker's game has initial, to_move, actions, result, is_terminal, utility and evaluate. "
    "Its states are opaque, and its moves are labels such as 'a1'."
)


def failure(
    diagnosis: Diagnosis,
    case: Case,
    *details: str,
    trace: Trace | None = None,
    reference: Trace | None = None,
) -> Report:
    name, *drawing = _case(case)
    lines = tuple(line for detail in details for line in detail.splitlines())
    message = [diagnosis.summary, f"{name}:", *drawing, *lines, f"Hint: {diagnosis.hint}"]
    return Report(
        mistake=diagnosis.mistake,
        message="\n".join(message),
        case=case.shown,
        trace=trace,
        reference=reference,
        _finding=Finding(diagnosis, name, lines),
    )


def _case(case: Case) -> list[str]:
    """Its name, and then its lines."""
    if isinstance(case, BoardCase):
        turn = "X to move" if case.maximising else "O to move"
        name = f"Board ({'finished' if RULES.is_terminal(case.start) else turn})"
        return [name, *(f"    {' '.join(case.cells[i : i + 3])}" for i in (0, 3, 6))]
    assert isinstance(case, TreeCase)
    depth = f", depth {case.limit}" if case.limit else ""
    return [f"Tree {case.nested} ({case.root.upper()} to move{depth})", *_outline(case, 0, "    ")]


def _outline(case: TreeCase, state: int, indent: str, ply: int = 0) -> list[str]:
    tree = case.game
    if tree.is_terminal(state):
        return [indent + tree.name(state)]
    if ply == case.limit:
        return [f"{indent}{tree.name(state)}, estimated at {number(case.score(state))}"]
    lines, children = (
        [f"{indent}{tree.name(state)} {tree.to_move(state).upper()}"],
        tree.children(state),
    )
    if all(map(tree.is_terminal, children)):
        return [f"{lines[0]}: {', '.join(map(tree.name, children))}"]
    stem = indent.replace("├─", "│ ").replace("└─", "  ")
    for child in children:
        lines += _outline(case, child, stem + ("└─ " if child == children[-1] else "├─ "), ply + 1)
    return lines


def expected_and_got(form: Form, standard: Standard, run: Run) -> str:
    case, parts = run.case, []
    if standard.gives_value or (not standard.gives_move and not form.by_sign):
        value = standard.as_given(case, case.value(case.start))
        scale = ("a negative value", "the value 0", "a positive value")
        parts.append(scale[int(value) + 1] if standard.by_sign else f"the value {number(value)}")
    if standard.gives_move or not parts:
        parts.append(f"the move {listed([_move(form, case, m) for m in case.best_moves], 'or')}")
    if run.error is not None:
        got = raised(run.error)
    elif run.move is not None and not run.is_pair:
        got = f"the move {_move(form, case, run.move)}"
    else:
        got = written(run.returned)
    if run.changed_to:
        got += f", and the argument is now {run.changed_to}"
    elif standard.flaw(run) == "move" and run.move is not None:
        got += f"; {_worth(case, run.move)}"
    if isinstance(form, GameForm) and run.error and _ASSUMES_A_GAME.search(error_text(run.error)):
        got += f"\n    {_ONLY_A_GAME}"
    return f"Expected: {' and '.join(parts)}\nGot: {got}"


def raised(error: BaseException) -> str:
    place = error_place(error)
    name = "RecursionError" if isinstance(error, RecursionError) else error_text(error)
    return name + (f"\n    at {place}" if place else "")


def _move(form: Form, case: Case, action: int) -> str:
    label = form.written(case, action)
    if isinstance(case, TreeCase):
        return f"{label} (to {case.game.name(case.game.result(0, action))})"
    return label


def _worth(case: Case, action: int) -> str:
    got, best = case.value_after(action), case.value(case.start)
    if isinstance(case, TreeCase):
        return f"that move is worth {number(got)}, and the best {number(best)}"
    side = 1 if case.maximising else -1
    outcomes = ("loses", "draws", "wins")
    return (
        f"it {outcomes[int(got * side) + 1]}, where the best move {outcomes[int(best * side) + 1]}"
    )


def first_difference(run: Run, reference: Trace) -> str:
    """Compares the nodes entered, in order."""
    if not run.log.root.first_read or run.error is not None:
        return ""
    theirs = [spot.path for spot in run.log.root.walk()]
    ours, stack = [], [reference.root]
    while stack:
        visit = stack.pop()
        ours.append(tuple(step.action for step in visit.path[1:]))
        stack += reversed(visit.children)
    for count, (their, our) in enumerate(zip_longest(theirs, ours), 1):
        if their != our:
            if our is None or (their is not None and their not in ours):
                what = f"yours goes on to {_node(run.case, their)}, which a correct search skips"
            else:
                what = f"yours skips {_node(run.case, our)}, which a correct search visits"
            return f"First difference, at visit {count}: {what}."
    return f"It makes the same {counted(len(ours), 'visit')} as a correct search."


def _node(case: Case, path: Path) -> str:
    if not isinstance(case, TreeCase):
        marks = "XO" if case.maximising else "OX"
        moves = (f"{marks[ply % 2]} {RULES.move_name(cell)}" for ply, cell in enumerate(path))
        return f"the position after {', '.join(moves)}"
    tree, parent = case.game, 0
    for action in path[:-1]:
        parent = tree.result(parent, action)
    state = tree.result(parent, path[-1])
    leaf = "the leaf " if tree.is_terminal(state) else ""
    return f"{leaf}{tree.name(state)} (child {path[-1] + 1} of {tree.name(parent)})"
