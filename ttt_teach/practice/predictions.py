"""The lessons' questions. They live here, so that a notebook's source gives no answer away."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ttt_teach.errors import InputError, brief

FOLDER = Path(__file__).with_name("lesson_questions")


class Choice(NamedTuple):
    text: str
    reason: str
    right: bool = False


class Prediction(NamedTuple):
    text: str
    choices: tuple[Choice, ...]


@cache
def questions() -> dict[str, Prediction]:
    """By name, such as "02/boxes": the lesson's file, then the table in it."""
    return {
        f"{path.stem}/{name}": Prediction(
            table["question"], tuple(Choice(**choice) for choice in table["choices"])
        )
        for path in sorted(FOLDER.glob("*.toml"))
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def question(name: str) -> Prediction:
    known = questions()
    if not isinstance(name, str) or name not in known:
        raise InputError(f"There is no question {brief(name)}. There are: {', '.join(known)}.")
    return known[name]
