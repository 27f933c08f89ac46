"""Finds a Chromium and starts it headless, with the DevTools protocol on a pipe."""

import asyncio
import os
import shutil
import signal
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from ..records.errors import MissingError
from ..settings import hints
from .devtools import Browser, BrowserError

NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    *("microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave"),
    *(
        f"/Applications/{app}.app/Contents/MacOS/{app}"
        for app in ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
    ),
)
HEAP_MEGABYTES = 2048
UNUSED_FEATURES = (
    *("BackForwardCache", "PaintHolding", "RenderDocument", "SpareRendererForSitePerProcess"),
    "DeferRendererTasksAfterInput",
    "MacAppCodeSignClone",  # a copy of the whole app, which only a clean exit removes
    *("Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "InitialWebUI"),
)
FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-first-run", "--mute-audio"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp"),
    *("--enable-unsafe-swiftshader", "--disable-partial-raster", "--hide-scrollbars"),
    *("--password-store=basic", "--use-mock-keychain", "--disable-dev-shm-usage"),
    # Compositing in software is several times cheaper than on an emulated GPU. WebGL still works.
    *("--disable-gpu-compositing", "--disable-accelerated-2d-canvas", "--disable-smooth-scrolling"),
    *("--no-startup-window", "--disable-extensions", "--disable-default-apps"),
    *("--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows"),
    *("--disable-background-timer-throttling", "--disable-hang-monitor", "--disable-breakpad"),
    *("--disable-ipc-flooding-protection", "--allow-pre-commit-input"),
    f"--js-flags=--max-old-space-size={HEAP_MEGABYTES}",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class BrowserDidNotStart(MissingError):
    def __init__(self, program: str, stderr: str) -> None:
        self.stderr = stderr
        self.problem = f"{program} did not start: {stderr or 'it said nothing'}."
        super().__init__(self.problem + hints.doctor())


def find_browser(named: str | None = None) -> str:
    for name in (os.path.expanduser(named),) if named else NAMES:
        if path := shutil.which(name):
            return path
    if named:
        raise MissingError(f"The `browser` setting names {named}, which is not a program here.")
    raise MissingError(
        "No Chromium, Chrome, Edge or Brave was found, so the game cannot be played. Install one "
        "(Debian: sudo apt-get install chromium; macOS: brew install google-chrome), or name it "
        "as `browser` in the settings."
    )


@asynccontextmanager
async def launch(named: str | None = None) -> AsyncIterator[Browser]:
    """Start the browser. It exits when its pipe closes, so it never outlives this process."""
    program = find_browser(named)
    ours, theirs = socket.socketpair()
    # Chromium crashes when the path of a socket in its profile is long, so not under TMPDIR.
    scratch = tempfile.TemporaryDirectory("", "playloom-", "/tmp", ignore_cleanup_errors=True)
    with scratch as profile:
        errors = Path(profile, "errors.log")
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        with theirs, errors.open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                *("/bin/sh", "-c", 'exec "$@" 3<&0 4<&0 </dev/null', "sh", program, *flags),
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                env={"PATH": os.environ.get("PATH", os.defpath), "HOME": profile},
                start_new_session=True,
            )
        reader, writer = await asyncio.open_unix_connection(sock=ours, limit=1 << 28)
        browser = Browser(writer)
        reading = asyncio.create_task(browser.read_messages(reader))
        try:
            try:
                await asyncio.wait_for(browser.call("Browser.getVersion"), 60)
            except (BrowserError, TimeoutError):
                output = errors.read_text(errors="replace").strip()[-400:]
                raise BrowserDidNotStart(program, output) from None
            yield browser
        finally:
            browser.closed = True
            reading.cancel()
            writer.close()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await _reap(process)


async def _reap(killed: asyncio.subprocess.Process) -> None:
    """Wait for it even if cancelled again, or a closing app would close its loop too soon."""
    try:
        await killed.wait()
    except asyncio.CancelledError:
        await _reap(killed)
        raise
