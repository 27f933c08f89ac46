"""A stand-in for ElevenLabs on loopback, which holds each request to its documented limits."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from tests.support.sounds import sound_file, tone

KEY = "sound-key-0123456789"
_FIELDS = {
    "/v1/sound-generation": ("text", "duration_seconds", 0.5, 30, 1),
    "/v1/music": ("prompt", "music_length_ms", 3000, 600_000, 1000),
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path, _, query = self.path.partition("?")
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": path, "key": self.headers["xi-api-key"], **body})
        text, length, least, most, unit = _FIELDS[path]
        assert query == "output_format=mp3_44100_128" and body[text] and body["model_id"]
        assert least <= body[length] <= most
        reply = self.server.replies.pop(0) if self.server.replies else None
        if isinstance(reply, threading.Event):
            reply.wait(60)
            return
        quiet = np.stack([tone(440, body[length] / unit, 0.03, 44100)] * 2, 1)
        status, content = reply or (200, sound_file(quiet, "mp3", 44100))
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def sound_endpoint():
    """Its `replies` are a status and a body, `None` for a sound, or an event to hang on."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.replies = [], []
        server.tables = f"""[sound]
effects = "ElevenLabs/eleven_text_to_sound_v2"
music = "elevenlabs/music_v2"
base_url = "http://127.0.0.1:{server.server_port}"
"""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
