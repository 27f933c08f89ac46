"""A pretend terminal at the far end of a link, with a real program on its pty."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import threading
import time
from collections import deque

CELL = (8, 16)
XTERM = {b"\x1b[c": b"\x1b[?63;1;4;22c", b"\x1b[5n": b"\x1b[0n", b"\x1b[16t": b"\x1b[6;16;8t"}
ASKED_BY_TMUX = b"\x1b[>c"
XTERM[ASKED_BY_TMUX] = b"\x1b[>19;379;0c"  # or tmux takes the next answer for this one
PLAIN = XTERM | {b"\x1b[c": b"\x1b[?62;1;22c"}
KITTY = PLAIN | {b"a=q,t=d": b"\x1b_Gi=31;OK\x1b\\", b"\x1b[?u": b"\x1b[?25u"}
_ESCAPES = re.compile(rb"\x1b[P_\]][^\x1b]*(?:\x1b\\)?|\x1b\[[\x20-\x3f]*[@-~]")


class Terminal:
    """Like ssh, the link takes output at any speed and keeps what it cannot yet deliver."""

    def __init__(self, command, answers=XTERM, size=(80, 24), rate=None, delay=0.0, env=None):
        self.output = bytearray()
        self.on_output = self.output.extend
        self.most_waiting = 0
        self._answers, self._rate, self._delay = answers, rate, delay
        self._questions = re.compile(b"|".join(map(re.escape, answers)) or rb"(?!)")
        self._down, self._up = deque(), deque()
        self._master, slave = os.openpty()
        self.resize(*size)
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=(env or os.environ.copy()) | {"TERM": "xterm-256color", "COLORTERM": "truecolor"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self._slave = slave
        self._open = True
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.type("\x11")
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()
        self._open = False
        self._thread.join()
        os.close(self._master)
        os.close(self._slave)

    @property
    def text(self):
        """All the text that has been written, in order."""
        return _ESCAPES.sub(b"", bytes(self.output)).decode(errors="replace")

    def resize(self, columns, rows):
        size = struct.pack("4H", rows, columns, columns * CELL[0], rows * CELL[1])
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, size)

    def type(self, text):
        if self._delay:
            self._up.append((time.monotonic() + self._delay, text.encode()))
        else:
            os.write(self._master, text.encode())

    def _carry(self):
        free, tail, waiting = 0.0, b"", 0
        while self._open:
            due = min([queue[0][0] for queue in (self._down, self._up) if queue], default=1e18)
            wait = min(max(due - time.monotonic(), 0), 0.002 if self._delay else 0.05)
            if select.select([self._master], [], [], wait)[0]:
                data = os.read(self._master, 4096 if self._rate else 1 << 16)
                free = max(free, time.monotonic()) + (len(data) / self._rate if self._rate else 0)
                self._down.append((free + self._delay, data))
                waiting += len(data)
                self.most_waiting = max(self.most_waiting, waiting)
            while self._down and self._down[0][0] <= time.monotonic():
                data = self._down.popleft()[1]
                waiting -= len(data)
                self.on_output(data)
                for question in self._questions.finditer(tail + data):
                    if question.end() > len(tail):
                        self.type(self._answers[question[0]].decode())
                tail = (tail + data)[-16:]
            while self._up and self._up[0][0] <= time.monotonic():
                os.write(self._master, self._up.popleft()[1])


class Display:
    """A virtual X screen whose pixels can be read without asking the server."""

    def __init__(self, folder, size=(900, 600)):
        import numpy as np

        screen = f"{size[0]}x{size[1]}x24"
        options = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", str(folder)]
        self._server = subprocess.Popen(
            ["Xvfb", *options, "-screen", "0", screen, "-nocursor"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.name = f":{int(self._server.stdout.readline())}"
        self._children = []
        whole = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
        self.pixels = whole[-size[0] * size[1] * 4 :].reshape(size[1], size[0], 4)[..., 2::-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for child in (*self._children, self._server):
            child.terminate()
            child.wait()
        self._server.stdout.close()

    def start(self, *command, env=None, **options):
        env = (env or os.environ.copy()) | {"DISPLAY": self.name, "SHELL": "/bin/sh"}
        self._children.append(subprocess.Popen(command, env=env, **options))
        return self._children[-1]

    def xterm(self, columns, rows, *command, env=None):
        """With sixel, and characters of 8 by 13 pixels from the screen's very corner."""
        sixel = ("-ti", "vt340", "-xrm", "XTerm*numColorRegisters:256", "-tn", "xterm-256color")
        look = ("-fn", "8x13", "-b", "0", "-bw", "0", "-geometry", f"{columns}x{rows}+0+0")
        self.do("mousemove", "1", "1")
        return self.start(
            "xterm", *sixel, *look, "-e", *command, env=env, stderr=subprocess.DEVNULL
        )

    def do(self, *arguments):
        assert self.start("xdotool", *arguments).wait() == 0
