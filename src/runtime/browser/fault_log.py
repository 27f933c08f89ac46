"""Collects a page's exceptions, console messages and failed requests, as findings."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from ..records.finding_codes import MAX_PER_CODE, finding, mask_numbers
from ..records.messages import Json
from ..records.playtest import Finding
from ..records.text import one_line, well_formed
from . import world
from .devtools import exception_text
from .file_server import Files, file_at

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp")
_SOUNDS = (".mp3", ".ogg", ".wav", ".m4a", ".aac", ".flac", ".opus", ".mid", ".webm")
_SCRIPTS = (".js", ".mjs", ".wasm")
_SOURCES = (".js", ".mjs", ".json", ".html", ".css")
_MAX_SEARCHES, _MAX_SOURCES = 24, 200
_AUDIO_REFUSAL = re.compile(
    r"play\(\)|no supported source|Unable to decode audio|media resource|decodeAudioData"
)
_NETWORK_REFUSAL = re.compile(r"Failed to fetch$|A network error occurred|ServiceWorker")
_FRAME = re.compile(r"\s+at (?:(?:async |new )?(.*?) \()?(\S+?):(\d+):(\d+)\)?$")
_PLACEHOLDER = re.compile(r"%[sdifoOc]")
_OF_THIS_BROWSER = re.compile(r"extension not supported")
"""A library's warning about software WebGL, which says nothing of the game."""

ScriptUse = Literal["imported", "awaited", "added", "optional"]
"""How a page asks for a script: from a module, by a plain tag, from code, or by `async`."""


class StackFrame(NamedTuple):
    function: str
    url: str
    line: int
    column: int | None = None

    @classmethod
    def read(cls, at: Json) -> "StackFrame":
        """From a position in the protocol, which counts from zero."""
        function, url = at.get("functionName", ""), at.get("url", "")
        line, column = int(at.get("lineNumber", -1)), at.get("columnNumber")
        return cls(function, url, line + 1, None if column is None else int(column) + 1)


class FaultLog:
    def __init__(self, origin: str, files: Files, moment: Callable[[], Json]) -> None:
        self._origin = origin
        self._files = files
        self.moment = moment
        self._found: dict[object, Finding] = {}
        self._requests: dict[str, Json] = {}
        self._rejections: dict[int, object] = {}
        """By exception id, to withdraw a finding when its promise is handled after all."""
        self._reported: set[str] = set()
        self.blocked_scripts: dict[Finding, ScriptUse] = {}
        """Scripts on the network."""
        self.scrolling_inputs: set[str] = set()
        """The keys, and `wheel`, that the game has left to scroll the page."""
        self.storage_uses: dict[StackFrame, float] = {}
        """Where the game uses web storage, with the game time at which it first did."""
        self.last_thrown: float | None = None
        """The game time of the latest exception."""

    @property
    def findings(self) -> list[Finding]:
        return list(self._found.values())

    @property
    def loading(self) -> bool:
        """Whether a script or picture is on its way. Not media, whose requests stay open."""
        return any(event.get("type") in ("Script", "Image") for event in self._requests.values())

    def add(self, code: str, message: str, **details: Any) -> Finding:
        fault = finding(code, well_formed(message), **(self.moment() | details))
        if sum(known.code == code for known in self._found.values()) < MAX_PER_CODE:
            self._found.setdefault(fault.identity, fault)
        return fault

    def on_event(self, method: str, event: Json) -> None:
        match method:
            case "Runtime.exceptionThrown":
                self._exception(event["exceptionDetails"])
            case "Runtime.exceptionRevoked":
                self._found.pop(self._rejections.get(event["exceptionId"]), None)
            case "Runtime.consoleAPICalled" if event["type"] == "debug":
                self._clue(event)
            case "Runtime.consoleAPICalled":
                self._console_message(event)
            case "Network.requestWillBeSent" if event["request"]["url"].startswith("http"):
                self._requests[event["requestId"]] = event
                if not event["request"]["url"].startswith(self._origin):
                    self._blocked(self._requests.pop(event["requestId"]))
            case "Network.responseReceived" if event["response"]["status"] == 404:
                if request := self._requests.pop(event["requestId"], None):
                    self._missing(request)
            case "Network.loadingFinished" | "Network.loadingFailed":
                self._requests.pop(event["requestId"], None)
            case "Network.webSocketCreated":
                self._blocked({"request": event, "initiator": event.get("initiator", {})})
            case "Page.frameNavigated" if "parentId" not in event["frame"]:
                loader, requests = event["frame"]["loaderId"], self._requests.items()
                self._requests = {k: v for k, v in requests if v["loaderId"] == loader}

    def stop_waiting(self) -> None:
        self._requests.clear()

    def broken_picture(self, url: str) -> None:
        name = file_at(url)
        if url.startswith(self._origin) and name in self._files and name not in self._reported:
            self._reported.add(name)
            message = f"{name} is not a picture that the browser can read."
            self.add("missing-picture", message, subject=name, url=f"/{name}")

    def location(self, frames: list[StackFrame]) -> Json:
        """The file, line and stack of the game's own frames."""
        own = [frame for frame in frames if self._is_own(frame.url)]
        if not own:
            return {}
        # A library's line is rarely the one to change.
        top = next((frame for frame in own if ".min." not in frame.url), own[0])
        calls = (f"at {f.function or '(top)'} ({file_at(f.url)}:{f.line})" for f in own[:8])
        location = {"file": file_at(top.url), "line": top.line or None, "column": top.column}
        return location | {"stack": well_formed("\n".join(calls))}

    def _clue(self, event: Json) -> None:
        frames = _frames(event.get("stackTrace"))
        match [argument.get("value") for argument in event["args"]]:
            case ["playloom-clue", "not-a-number" | "bad-shader" | "shader-error" as code, text]:
                self.add(code, one_line(str(text), 400), **self.location(frames))
            case ["playloom-clue", "state-nan" | "negative-lives" as code, text, path, _]:
                self.add(code, one_line(str(text), 400), subject=str(path))
            case ["playloom-clue", "scrolls", str(control)]:
                self.scrolling_inputs.add(control)
            case ["playloom-clue", "storage", _]:
                for frame in [frame for frame in frames if self._is_own(frame.url)][:1]:
                    self.storage_uses.setdefault(frame, self.moment()["time"])

    def _console_message(self, event: Json) -> None:
        """Errors, warnings, and an `Error` that was caught and only logged."""
        if event["type"] in ("error", "assert"):
            code = "console-error"
        elif event["type"] == "warning" or any(a.get("subtype") == "error" for a in event["args"]):
            code = "console-warning"
        else:
            return
        message = one_line(self._without_origin(_console_text(event["args"])), 300)
        if code == "console-error" or not _OF_THIS_BROWSER.search(message):
            location = self.location(_frames(event.get("stackTrace")))
            self.add(code, message, subject=mask_numbers(message), **location)

    def _exception(self, details: Json) -> None:
        lines = exception_text(details).splitlines()[:40]
        message = " ".join(line for line in lines if not line.startswith("    at "))
        message = self._without_origin(one_line(message, 400))
        calls = filter(None, map(_FRAME.match, lines))
        frames = [StackFrame(m[1] or "", m[2], int(m[3]), int(m[4])) for m in calls]
        frames = frames or _frames(details.get("stackTrace"))
        if not any(self._is_own(frame.url) for frame in frames):
            frames = [StackFrame.read(details)]
        location, subject = self.location(frames), mask_numbers(message)
        rejected = "in promise" in details["text"]
        if rejected and _AUDIO_REFUSAL.search(message):
            fault = self.add("audio-rejected", message, **location)
        elif rejected and _NETWORK_REFUSAL.search(message):
            fault = self.add("console-error", f"Unhandled {message}", subject=subject, **location)
        else:
            function = next((frame.function for frame in frames if self._is_own(frame.url)), "")
            subject += f" in {function}"
            fault = self.add("exception", f"Uncaught {message}", subject=subject, **location)
            self.last_thrown = fault.time
        if self._found.get(fault.identity) is fault:
            self._rejections[details["exceptionId"]] = fault.identity

    def _missing(self, request: Json) -> None:
        name, kind = file_at(request["request"]["url"]), request.get("type")
        ending = posixpath.splitext(name)[1].lower()
        if (kind in ("Other", "Manifest") and ending not in _SCRIPTS) or name == "favicon.ico":
            return  # The browser's own requests, for icons.
        if name in self._reported:
            return
        if kind == "Script" or ending in _SCRIPTS:
            code = "missing-script"
        elif kind == "Image" or ending in _PICTURES:
            code = "missing-picture"
        else:
            code = "missing-sound" if kind == "Media" or ending in _SOUNDS else "missing-file"
        self._reported.add(name)
        stem = posixpath.splitext(posixpath.basename(name))[0].lower()
        alike = [f for f in self._files if posixpath.basename(f).lower().rpartition(".")[0] == stem]
        hint = f" The game has {', '.join(alike[:3])}." if alike else ""
        message = f"{name} is asked for but is not in the game.{hint}"
        location = self._initiator(request)
        if not request["initiator"].get("stack") and len(self._reported) <= _MAX_SEARCHES:
            # With no stack, Chromium names the parser's position, even for a script's request.
            location = self._first_mention(name) or {"file": location.get("file")}
        self.add(code, message, subject=name, url=f"/{name}", **location)

    def _first_mention(self, name: str) -> Json | None:
        """Where a file's name is first written. Scripts are searched before pages and styles."""
        sources = sorted(f for f in self._files if f.lower().endswith(_SOURCES))
        base = re.escape(posixpath.basename(name))
        named = re.compile(rf"{base}(?<![\w.-]{base})(?![\w.-])")  # the literal first, for speed
        for file in sorted(sources, key=lambda f: not f.endswith(_SCRIPTS))[:_MAX_SOURCES]:
            with suppress(OSError):
                text = self._files[file].read_text("utf-8", "replace")
                if found := named.search(text):
                    return {"file": file, "line": text.count("\n", 0, found.start()) + 1}
        return None

    def _blocked(self, request: Json) -> None:
        url = request["request"]["url"].partition("?")[0][:200]
        message = f"{url} is on the network, which is closed during play."
        location = self._initiator(request)
        fault = self.add("blocked-request", message, subject=url, url=url, **location)
        if request.get("type") == "Script":
            self.blocked_scripts[fault] = _script_use(request)

    def _initiator(self, request: Json) -> Json:
        source = request["initiator"]
        frames = _frames(source.get("stack")) or [StackFrame.read(source)]
        return {name: value for name, value in self.location(frames).items() if name != "stack"}

    def _is_own(self, url: str) -> bool:
        return url.startswith(self._origin) and world.NAME not in url

    def _without_origin(self, text: str) -> str:
        """Its port differs from run to run."""
        return well_formed(text.replace(self._origin, "/"))


def _script_use(request: Json) -> ScriptUse:
    source = request["initiator"]
    if source["type"] == "script":
        # Modules are asked for with CORS, and an import in a module has no stack.
        is_module = "Origin" in request["request"]["headers"] or "stack" not in source
        return "imported" if is_module else "added"
    return "optional" if request["request"]["initialPriority"] == "Low" else "awaited"


def _console_text(arguments: list[Json]) -> str:
    """As the console prints it, with `%s` and the like filled in."""
    first, *rest = [str(a.get("value", a.get("description", ""))) for a in arguments] or [""]

    def fill(placeholder: re.Match[str]) -> str:
        value = rest.pop(0) if rest else placeholder[0]
        return "" if placeholder[0] == "%c" else value

    return " ".join([_PLACEHOLDER.sub(fill, first), *rest])


def _frames(trace: Json | None) -> list[StackFrame]:
    return [StackFrame.read(call) for call in trace["callFrames"]] if trace else []
