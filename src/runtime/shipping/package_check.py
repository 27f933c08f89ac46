"""Unpacks a package that was just written, and plays it from a subfolder as itch.io would."""

import asyncio
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..browser.page import ScriptError
from ..browser.watchdog import GameAborted
from ..engines.build_cache import files_in
from ..playtest.playtester import Playtester
from ..records.errors import PlayloomError
from ..records.playtest import Finding, Report
from ..records.text import one_line
from .contents import INDEX

SUBFOLDER = "html/1/"
SHORT_PLAY = (
    "wait 1",
    "press Enter",
    "click 512 384",
    "press Space",
    "press ArrowRight 0.5",
    "press ArrowUp 0.5",
    "wait 1",
)
MAX_WARNINGS = 8
_PACKAGE_FAULTS = ("missing-", "blocked-request")
"""Warnings that matter to someone who is about to share the game."""
_IN_A_FRAME = "embed-"
"""Warnings of what the game will do on a store's page. Packing did not cause them."""


@dataclass(frozen=True)
class PackageCheck:
    summary: str
    """What was shown to work, if anything."""
    warnings: tuple[str, ...] = ()
    missing: frozenset[str] = frozenset()
    """Paths that the game requested and the package lacks."""


async def check_package(package: Path, browser: str | None, earlier: Report | None) -> PackageCheck:
    """With an `earlier` playtest of these files, what is left to show is that packing them, and
    moving them to a subfolder, lost nothing. A short play shows that."""
    with tempfile.TemporaryDirectory(prefix="playloom-") as folder:
        files = await asyncio.to_thread(_unpack, package, Path(folder).resolve())
        entry = SUBFOLDER + INDEX
        try:
            async with Playtester(browser) as tester:
                if earlier and earlier.verdict != "inconclusive":
                    findings = await _short_play(tester, files, entry)
                    findings += [f for f in earlier.findings if f.code.startswith(_IN_A_FRAME)]
                    return _result("Unpacked and started again, with no fault.", findings)
                report = await tester.play(files, entry=entry)
        except (PlayloomError, ScriptError) as error:
            return PackageCheck("", (f"The package was not played. {error}",))
    if report.verdict == "inconclusive":
        doubt = f"The package could not be judged. {report.summary}"
        result = _result("", report.findings)
        return replace(result, warnings=(doubt, *result.warnings))
    return _result("Unpacked, and it passed a playtest.", report.findings)


async def _short_play(tester: Playtester, files: dict[str, Path], entry: str) -> list[Finding]:
    try:
        async with tester.open(files, entry=entry) as page:
            await page.run(*SHORT_PLAY)
            await page.look()
            return page.faults.findings
    except GameAborted:
        return [Finding(code="hang", severity="error", message="The game hangs or crashes.")]


def _result(summary: str, findings: Sequence[Finding]) -> PackageCheck:
    warnings = [
        f"Once unpacked: {one_line(each.message.replace(SUBFOLDER, ''), 300)}{_advice(each)}"
        for each in findings
        if each.severity == "error" or each.code.startswith(_PACKAGE_FAULTS)
    ]
    missing = (f.subject.removeprefix(SUBFOLDER) for f in findings if f.code.startswith("missing-"))
    shown = "" if warnings else summary
    framed = (f"{f.message} {f.remedy}" for f in findings if f.code.startswith(_IN_A_FRAME))
    return PackageCheck(shown, (*warnings[:MAX_WARNINGS], *framed), frozenset(missing))


def _advice(finding: Finding) -> str:
    outside = finding.code.startswith("missing-") and SUBFOLDER not in (finding.url or SUBFOLDER)
    advice = " Its path is not relative, and on itch.io a game lies in a subfolder."
    return advice if outside else ""


def _unpack(package: Path, folder: Path) -> dict[str, Path]:
    if package.suffix.lower() in (".html", ".htm"):
        return {SUBFOLDER + INDEX: package}
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder / SUBFOLDER)
    return files_in(folder)
