"""Finds a learner's search in a module, and what to pass to it from its parameters' names."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ttt_teach.notation import listed

# Compared in lower case and without underscores.
SYNONYMS = {
    "game": "game g problem",
    "state": "state s position pos board game_state current_state current",
    "tree": "tree node t n subtree root nested game_tree current_node",
    "maximizing": "maximizing maximising maximize maximise maximizer maximiser is_max max_turn "
    "is_maximizing is_maximising is_maximizer is_max_turn max_player is_max_player max_node "
    "is_max_node maximizing_player maximising_player is_maximizing_player max_to_move maxing",
    "minimizing": "minimizing minimising is_min is_minimizing is_minimising min_turn",
    "color": "color colour sign",
    "player": "player turn side to_move current_player",
    "alpha": "alpha a α lower lo low",
    "beta": "beta b β upper hi high",
    "depth": "depth d ply plies max_depth depth_left depth_limit limit level remaining",
}
_ROLES = {name.replace("_", ""): role for role in SYNONYMS for name in SYNONYMS[role].split()}

# What each kind of parameter may be given for MAX and for MIN.
SIDES: Mapping[str, list[tuple[object, object]]] = {
    "maximizing": [(True, False)],
    "minimizing": [(False, True)],
    "color": [(1, -1)],
    "player": [("max", "min"), (True, False), (1, -1), ("MAX", "MIN"), ("X", "O")],
}

# Words in the name of a module's search, from the most telling.
_SEARCH_WORDS = ("alphabeta", "minimax", "minmax", "negamax", "bestmove", "search")
CS50_RULES = ("player", "actions", "result", "winner", "terminal", "utility")
ACCEPTED_FORMS = """The checker accepts these forms:
    f(game, state[, alpha, beta])        returns a value, a move, or (value, move)
    f(tree, maximizing[, alpha, beta])   on nested lists; returns a value
    a module with CS50's player, actions, result, winner, terminal, utility and minimax
Parameters may come in any order. A function may also take depth, and anything with a default."""


class UnknownForm(Exception):
    """The code fits none of the accepted forms. The argument says why."""


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "the function")
        try:
            self._signature = inspect.signature(function)
        except (TypeError, ValueError):
            raise UnknownForm(f"The parameters of {self.name} cannot be read.") from None
        self.roles: dict[str, inspect.Parameter] = {}
        parameters = self._signature.parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        # With both depth and max_depth, the limit is the one to set.
        named.sort(key=lambda p: (not _is_limit(p), p.default is not p.empty))
        has_game = any(role_of(parameter.name) == "game" for parameter in named)
        unknown = []
        for parameter in named:
            role = role_of(parameter.name)
            if role in ("state", "tree") and (has_game or parameter.name != "board"):
                role = "state" if has_game else "tree"
            if role == "depth" and role in self.roles:
                role = "ply"  # The other one counts the plies so far.
            if role and role not in self.roles:
                self.roles[role] = parameter
            elif parameter.default is parameter.empty:
                unknown.append(parameter.name)
        if unknown:
            raise UnknownForm(f"It is not clear what to pass to {self.name} as {listed(unknown)}.")
        if not has_game and "tree" not in self.roles:
            raise UnknownForm(f"{self.name} takes neither a game nor a tree.")

    def has_default(self, role: str) -> bool:
        return self.roles[role].default is not inspect.Parameter.empty

    def call(self, values: Mapping[str, object]) -> Any:
        """Calls the function with those of `values`, by role, that it takes."""
        bound = self._signature.bind_partial()
        bound.arguments.update({p.name: values[r] for r, p in self.roles.items() if r in values})
        bound.apply_defaults()
        return self.function(*bound.args, **bound.kwargs)


def role_of(name: str) -> str | None:
    return _ROLES.get(_bare(name))


def _is_limit(parameter: inspect.Parameter) -> bool:
    says_limit = "max" in parameter.name or "limit" in parameter.name
    return says_limit and role_of(parameter.name) == "depth"


def search_in(members: Mapping[str, Any], task: str | None) -> Callable[..., Any]:
    """The one function of a module that is its search."""
    fitting, doubts = {}, []
    for name, member in members.items():
        home = getattr(member, "__module__", None)
        if inspect.isfunction(inspect.unwrap(member) if callable(member) else None) and (
            home == members.get("__name__", home)
        ):
            try:
                fitting[name] = Signature(member).function
            except UnknownForm as doubt:
                doubts += [doubt] if any(word in _bare(name) for word in _SEARCH_WORDS) else []
    for word in (task or "alphabeta", *_SEARCH_WORDS):
        named = [name for name in fitting if word in _bare(name) and not name.startswith("_")]
        named = [name for name in named if _bare(name) == word] or named
        if len(named) == 1:
            return fitting[named[0]]
    missing = [name for name in CS50_RULES if name not in members]
    if doubts and 0 < len(missing) < 3:
        raise UnknownForm(f"For CS50's form, the module lacks {listed(missing)}.")
    if doubts:
        raise doubts[0]
    if len(fitting) == 1:
        return next(iter(fitting.values()))
    if fitting:
        raise UnknownForm(
            f"The search could be {listed(list(fitting), 'or')}. Name the one to check."
        )
    raise UnknownForm("No function here fits one of the forms.")


def _bare(name: str) -> str:
    return name.lower().replace("_", "")
