"""The one way in which a view and its presenter talk, whatever host is between them.

A view sends `{"to": path, "version": n, "action": name, "arguments": [...]}`, with `"isRepeat"` if
it came from the second half of a double click or from a held key. The host passes it to `receive`,
then gives the view `states()`, `places()` and the answer. See web/link.js.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar, TypeAlias

from ttt_teach.errors import InputError, whole_number
from ttt_teach.notation import printable
from ttt_teach.scenes.scene import Scene

# A notebook's output area is about this wide on a laptop, alone and beside the side panel.
FULL_WIDTH, BESIDE_PANEL = 900, 560

Json: TypeAlias = dict[str, Any]
Actions: TypeAlias = Mapping[str, Callable[..., Any]]


class Presenter(ABC):
    """`state` is all that its view draws. It is replaced, and never changed in place."""

    # These actions mean something else in another version, so a late or repeated one is dropped.
    perishable: ClassVar[Collection[str]] = ()

    def __init__(self, width: int = FULL_WIDTH) -> None:
        self.width = width  # In pixels. A guess, until the view has measured it.
        self.version = 0
        self.state: Json = {}
        self.place: Json | None = None  # Where the reader is. It is small, and changes often.
        self.publish: Callable[[], None] = lambda: None  # The host's, for news in mid-action.
        self._remarks: Json = {}  # On the last action. They are shown until the next.

    @abstractmethod
    def still(self) -> Scene:
        """A picture for wherever the view cannot run."""

    @abstractmethod
    def summary(self) -> str:
        """The still in words."""

    @abstractmethod
    def _describe(self) -> Json:
        """The state as it is now."""

    def _actions(self) -> Actions:
        """What the view can ask for, by name. What an action returns is the message's answer."""
        return {}

    def _parts(self) -> Mapping[str, "Presenter"]:
        """The presenters that are on show inside this one, by name."""
        return {}

    def _lay_out(self) -> None:  # noqa: B027
        """Redo whatever was worked out for the old width."""

    def _complaint(self, words: str) -> Json:
        """The remarks on an action that failed. By default the view's link shows them."""
        return {"failure": words}

    def refresh(self) -> None:
        described = self._describe()  # First, since it may move on to a new version.
        self.state = {**described, **self._remarks, "version": self.version, "width": self.width}

    def receive(self, message: Json) -> Any:
        """Act on a view's message, and give the answer, if it has one. It raises nothing."""
        addressee = dict(self._family()).get(message["to"])
        if addressee is None:  # The part has closed since, or the view only wants a sign of life.
            return None
        is_stale = message["version"] != addressee.version or message.get("isRepeat")
        if is_stale and message["action"] in addressee.perishable:
            return None
        return addressee._act(message["action"], message["arguments"])

    def states(self) -> dict[str, Json]:
        """The state of this presenter, at the path "", and of each part, such as "/stepper"."""
        return {path: presenter.state for path, presenter in self._family()}

    def places(self) -> dict[str, Json]:
        return {path: presenter.place for path, presenter in self._family() if presenter.place}

    def _family(self, path: str = "") -> Iterator[tuple[str, "Presenter"]]:
        yield path, self
        for name, part in self._parts().items():
            yield from part._family(f"{path}/{name}")

    def _act(self, action: str, arguments: list[Any]) -> Any:
        answer = None
        try:
            if action == "resize":
                self.width = whole_number("width", arguments[0], 1)
                self._lay_out()
            else:
                self._remarks = {}
                answer = self._actions()[action](*arguments)
            self.refresh()
        except Exception as error:  # The kernel's log is where nobody looks.
            words = str(error) if isinstance(error, InputError) else f"It failed with {error!r}."
            self._remarks |= self._complaint(printable(words))
            self.state = self.state | self._remarks
            with suppress(Exception):  # Describing the state may be what failed.
                self.refresh()
        return answer
