"""The process that draws searches: a request a line on stdin, its JSON a line on stdout.

It ends with its input, so it cannot outlive a server that is killed.
"""

import json
import os
import signal
import sys
from functools import lru_cache

from ttt_teach.classroom.record import RULES
from ttt_teach.scenes.frames import SearchFrames
from ttt_teach.search.alphabeta import alphabeta

# Short, because a page is drawn while somebody waits for it.
PAGE_SIZE = 32


@lru_cache(maxsize=64)
def _reel(state: int) -> SearchFrames:
    return SearchFrames(alphabeta(RULES, state=state))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server.
    if sys.platform != "win32":
        os.nice(5)  # Games come first.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for request in sys.stdin:
        state, page = json.loads(request)
        reel = _reel(state)
        part = reel.header(PAGE_SIZE) if page is None else reel.page(page, PAGE_SIZE)
        print(json.dumps(part, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main()
