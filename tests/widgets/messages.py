"""Talks to a widget as its view does."""

import json


def state(widget, path=""):
    """What the browser has of a widget, or of one of its parts."""
    return json.loads(json.dumps(widget._states[path], allow_nan=False))


def act(widget, action, *arguments, to="", version=None):
    """Sends what the browser would, and gives the state that it would get."""
    version = state(widget, to)["version"] if version is None else version
    message = {"id": "0", "to": to, "version": version, "action": action, "arguments": arguments}
    widget._receive(widget, message, [])
    return state(widget, to)
