"""Serves a game's file list, and nothing else, on loopback."""

import mimetypes
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

Files = Mapping[str, Path]
"""Where each of a game's files lies, by its path in the game."""

# Built-in types only: a machine's own table may call JavaScript plain text.
_TYPES = mimetypes.MimeTypes()


def file_at(url: str) -> str:
    """The game's file that a URL stands for."""
    name = unquote(urlsplit(url).path[1:])
    return f"{name}index.html" if not name or name.endswith("/") else name


@contextmanager
def serve(files: Callable[[], Files], port: int = 0) -> Iterator[int]:
    """Yields the port. As a browser's proxy it refuses everything, which closes the network."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # Kept connections save a fifth of a page's load.
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            host = urlsplit(f"//{self.headers.get('Host', '')}").hostname
            if host not in ("127.0.0.1", "localhost") or not self.path.startswith("/"):
                self.send_error(403)
                return
            name = file_at(f"//{host}{self.path}")
            try:
                content = files()[name].read_bytes()
            except (KeyError, FileNotFoundError):  # A live game's files can go at any time.
                self.send_error(404)
                return
            media_type = _TYPES.guess_type(name)[0] or "application/octet-stream"
            self.send_response(200)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing: the browser reports failed requests."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
