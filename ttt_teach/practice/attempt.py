"""What the two modes share: a problem being worked on, and what is said about it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ttt_teach.practice.entries import LONGEST_ENTRY, Entries, Field
from ttt_teach.practice.form import roomiest_form
from ttt_teach.practice.key import Key
from ttt_teach.scenes.frames import FULL_WIDTH
from ttt_teach.scenes.scene import Scene

Verdict = Literal["right", "wrong", "attention"]


@dataclass
class Tally:
    """Of those `tried`, how many were `right` at once and unaided."""

    right: int = 0
    tried: int = 0


class Reply(NamedTuple):
    tone: Literal["plain", "right", "wrong"] = "plain"
    title: str = ""
    text: str = ""


class Attempt(ABC):
    unit: str  # What the tally counts.
    welcome: str

    def __init__(self, key: Key, tally: Tally) -> None:
        self.key, self.form, self.tally = key, roomiest_form(key, FULL_WIDTH), tally
        self.entries: Entries = {}
        self.verdicts: dict[Field, Verdict] = {}
        self.reply = Reply(text=self.welcome)
        self.round = 0  # Goes up whenever `controls` changes.
        self.is_finished = False
        self.step: int | None = None  # Where the stepper would open.
        self._is_counted = False
        self._hints_given: dict[Sequence[str], int] = {}

    @property
    @abstractmethod
    def prompt(self) -> str: ...

    @property
    @abstractmethod
    def controls(self) -> list[Field]:
        """What can be edited now, in tab order."""

    @property
    def choices(self) -> Sequence[str]:
        """Answers to pick from, in place of boxes to check."""
        return ()

    @abstractmethod
    def scene(self, *, live: bool) -> Scene:
        """A `live` one leaves out what the controls show."""

    @abstractmethod
    def check(self, choice: int | None = None) -> None: ...

    @abstractmethod
    def hint(self) -> None: ...

    def edit(self, field: Field, text: str) -> None:
        self.entries[field] = text[:LONGEST_ENTRY]
        self.verdicts.pop(field, None)

    def _count(self, *, right: bool) -> None:
        """Only the first try counts."""
        if not self._is_counted:
            self._is_counted = True
            self.tally.tried += 1
            self.tally.right += right

    def _give_hint(self, ladder: Sequence[str]) -> None:
        self._count(right=False)
        given = self._hints_given[ladder] = min(len(ladder), self._hints_given.get(ladder, 0) + 1)
        self.reply = Reply("plain", f"Hint {given} of {len(ladder)}.", ladder[given - 1])
