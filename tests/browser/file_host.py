"""Serves a folder as a plain file host would: from a sub-path, with no special headers."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

SUB_PATH = "course/ai"


class FileHost(ThreadingHTTPServer):
    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=root))
        self.url = f"http://127.0.0.1:{self.server_port}/{SUB_PATH}/"
        self.asked = []
        self.is_down = False
        self.wasm_type = "application/octet-stream"  # As a host that has not heard of it says.
        self.lets_python_through = Event()
        self.lets_python_through.set()

    def handle_error(self, request, client_address):
        pass  # A page that closes in mid-download is no news.


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".wasm"):
            self.server.lets_python_through.wait(120)
        if not self.server.is_down:
            self.server.asked.append(self.path)
            super().do_GET()

    def guess_type(self, path):
        return self.server.wasm_type if path.endswith(".wasm") else super().guess_type(path)

    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(root):
    with FileHost(root) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.lets_python_through.set()
            host.shutdown()
