"""A host of files on loopback, which can cut one short, stall or redirect."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class FileHost(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = dict(files)
        """Bytes, or the address to redirect to, by path with no leading slash."""
        self.cut = set()
        self.asked = []
        self.agents = set()
        self.before_answer = lambda: None

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path[1:])
        self.server.asked.append(path)
        self.server.agents.add(self.headers["User-Agent"])
        self.server.before_answer()
        if (content := self.server.files.get(path)) is None:
            self.send_error(404)
        elif isinstance(content, str):
            self.send_response(302)
            self.send_header("Location", content)
            self.end_headers()
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if path in self.server.cut else content)

    def log_message(self, *arguments):
        pass


@contextmanager
def file_host(files=()):
    with FileHost(files) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
