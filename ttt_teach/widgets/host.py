"""Carries a presenter's state and its view's messages through a kernel. See web/notebook.js."""

from typing import Any, Generic, TypeVar

import anywidget
import traitlets

from ttt_teach.presenters.presenter import Json, Presenter
from ttt_teach.scenes.scene import Scene
from ttt_teach.web.assets import script, stylesheet_for
from ttt_teach.widgets.still import HasStill

P = TypeVar("P", bound=Presenter)


class Host(HasStill, anywidget.AnyWidget, Generic[P]):
    """`view` is the JavaScript class, in web/`file`, that draws `presenter`."""

    # Traits, so that they outlast a reload. There are two, so that a step sends only itself.
    _states = traitlets.Dict().tag(sync=True)
    _places = traitlets.Dict().tag(sync=True)

    def __init__(self, presenter: P, file: str, view: str, **traits: Any) -> None:
        self._esm = f"{script('notebook.js', file)}\nexport default inNotebook({view});"
        self._css = stylesheet_for(file)
        self._presenter, presenter.publish = presenter, self._publish
        super().__init__(_states=presenter.states(), _places=presenter.places(), **traits)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: Json, _buffers: object) -> None:
        answer = self._presenter.receive(message)
        try:
            self._publish()
        finally:  # A user's observer of a trait may raise.
            self.send({"id": message["id"], "answer": answer})

    def _publish(self) -> None:
        with self.hold_sync():
            self._states, self._places = self._presenter.states(), self._presenter.places()

    def _still(self) -> Scene:
        return self._presenter.still()

    def _summary(self) -> str:
        return self._presenter.summary()
