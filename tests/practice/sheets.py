"""Fills in a sheet as a student would, rightly or with a false belief, by a search of its own."""

from math import inf

from ttt_teach.games.tree import Tree
from ttt_teach.practice.attempt import Exam, Tally
from ttt_teach.practice.key import MOVE, AnswerKey, Field
from ttt_teach.search.conventions import Conventions

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def filled(tree, conventions, belief=""):
    """Entries in the order of the search. `belief` is one of the words tested for below."""
    sheet = {}

    def search(state, alpha, beta, depth):
        if tree.is_terminal(state):
            return tree.utility(state)
        is_max = (tree.to_move(state) == "max") != (belief == "always max" and depth % 2 == 1)
        if belief == "fresh windows":
            alpha, beta = -inf, inf
        window, values = (alpha, beta), {}
        pick = max if is_max else min
        children = list(tree.children(state))[:: -1 if conventions.right_to_left else 1]
        while children:
            child = children.pop(0)
            values[child] = search(child, alpha, beta, depth + 1)
            best, before = pick(values.values()), (alpha, beta)
            alpha, beta = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
            if conventions.prunes and (
                alpha > beta or (alpha == beta and conventions.prune_on_tie)
            ):
                sheet.update({Field("cut", skipped): "cut" for skipped in children})
                alpha, beta = before if belief == "test first" else (alpha, beta)
                break
        value = min(max(best, window[0]), window[1]) if conventions.fail_hard else best
        sheet[Field("value", state)] = str(value)
        for kind, start, end in zip("αβ", window, (alpha, beta), strict=True):
            if conventions.prunes and not (belief == "lazy" and start == end):
                sheet[Field(kind, state)] = str(end)
        sheet[MOVE] = str(pick(values, key=values.get))
        return value

    search(0, -inf, inf, 0)
    return sheet


def true_value(tree, state):
    values = [true_value(tree, child) for child in tree.children(state)]
    return (max if tree.to_move(state) == "max" else min)(values or [tree.utility(state)])


def exam(nested, changes=None, *, sheet=None, **conventions):
    """The right sheet with `changes`, such as {"value C": "6"} or {"cut C 1": ""}, checked."""
    tree = nested if isinstance(nested, Tree) else Tree(nested)
    attempt = Exam(AnswerKey(tree, Conventions(**conventions)), Tally(), 900)
    attempt.entries = filled(tree, attempt.key.conventions) if sheet is None else sheet
    for name, text in (changes or {}).items():
        attempt.edit(field(tree, name), text)
    attempt.check()
    return attempt


def field(tree, name):
    if name == "move":
        return MOVE
    kind, node, *child = name.split()
    state = next(s for s in range(len(tree)) if tree.name(s) == node)
    return Field(kind, tree.children(state)[int(child[0])] if child else state)
