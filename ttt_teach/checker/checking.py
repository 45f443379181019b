"""`check`: finds the form of a learner's code, and examines it."""

import inspect
from collections.abc import Callable, Mapping
from types import ModuleType, SimpleNamespace
from typing import Any

from ttt_teach.checker.cs50 import RULE_NAMES, Cs50Form
from ttt_teach.checker.examination import Examination
from ttt_teach.checker.forms import Form, GameForm, TreeForm
from ttt_teach.checker.guard import sheltered
from ttt_teach.checker.report import Report
from ttt_teach.checker.signature import ACCEPTED_FORMS, Signature, UnknownForm
from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.notation import listed

TASKS = ("minimax", "alphabeta")
# Words in the name of a module's search, from the most telling.
_SEARCH_WORDS = ("alphabeta", "minimax", "minmax", "negamax", "bestmove", "search")


def check(
    function_or_module: object, task: str | None = None, prune_on_tie: bool | None = None
) -> Report:
    """Check a search that you wrote: a function, or a module that holds one.

    `task="alphabeta"` also requires pruning, and `prune_on_tie` a rule for α = β.
    """
    task = None if task is None else one_of("task", task, TASKS)
    prune_on_tie = None if prune_on_tie is None else flag("prune_on_tie", prune_on_tie)
    try:
        form = _form(function_or_module, task)
    except UnknownForm as doubt:
        return Report(mistake="other", message=f"{doubt}\n{ACCEPTED_FORMS}")
    with sheltered(), form.installed():
        return Examination(form, task == "alphabeta", prune_on_tie).report()


def _form(thing: object, task: str | None) -> Form:
    if isinstance(thing, ModuleType | SimpleNamespace):
        members = vars(thing)
        if _is_cs50(members.get("minimax"), members):
            return Cs50Form(members["minimax"], members)
        thing = _search_in(members, task)
    if not callable(thing) or isinstance(thing, type):
        raise InputError(
            f"check needs a function or a module, not {brief(thing)}. "
            "Pass the function itself, without calling it: check(minimax)."
        )
    if _is_cs50(thing, members := getattr(inspect.unwrap(thing), "__globals__", {})):
        return Cs50Form(thing, members)
    signature = Signature(thing)
    return GameForm(signature) if "game" in signature.roles else TreeForm(signature)


def _is_cs50(function: Any, members: Mapping[str, Any]) -> bool:
    if not callable(function) or not all(callable(members.get(name)) for name in RULE_NAMES):
        return False
    try:
        bound = inspect.signature(function).bind(None)
    except (TypeError, ValueError):
        return False
    # A notebook may hold CS50's rules beside a function of another form.
    return not {"game", "tree", "node"} & bound.arguments.keys()


def _search_in(members: Mapping[str, Any], task: str | None) -> Callable[..., Any]:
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
    missing = [name for name in RULE_NAMES if name not in members]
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
