"""Results go to stdout and all else to stderr, as plain text that a terminal cannot mistake."""

import json
import os
import sys
from typing import TextIO

from ..runtime.records.text import printable


def say(text: str) -> None:
    _write(sys.stdout, printable(text))


def say_json(value: object) -> None:
    _write(sys.stdout, json.dumps(value))


def tell(text: str) -> None:
    _write(sys.stderr, printable(text))


def _write(stream: TextIO, line: str) -> None:
    try:
        print(
            line.encode(stream.encoding, "replace").decode(stream.encoding), file=stream, flush=True
        )
    except OSError:  # the terminal or the pipe has gone, and the run goes on without it
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell_stage(stage: str) -> None:
    tell(f"Playing it: {stage} ...")
