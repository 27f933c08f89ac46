"""Turns what a playtest's plays found into a verdict and a report. It drives no browser."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..browser.fault_log import ScriptUse
from ..records.finding_codes import finding
from ..records.playtest import Finding, Report, verdict_of
from ..records.text import count, first_few
from .playthrough.result import Result

_MISSING_CODE = ("network-script", "missing-script")
_EXPLAINED_BY_MISSING_CODE = ("blank", "never-starts", "ignores-input")
_UNDEFINED_NAME = re.compile(r"([\w$]+) is not defined")
"""V8's ReferenceError, which is what a library that did not load leads to."""
_READS_UNDEFINED = "undefined"
"""In V8's TypeError for a library that is reached as `window.NAME`."""
_TRACKER = re.compile(
    r"\w*(analytics|tagmanager|counter|insights)|gtag|ads\w*|count|visitors?|track(er|ing)?"
    r"|beacon|plausible|matomo|umami|hotjar|clarity|sentry|telemetry|metrics"
)
_CONTROL_NAMES = {"move": "moving the pointer", "drag": "the mouse button"}


@dataclass
class Outcome:
    """What the plays of one playtest have shown."""

    findings: list[Finding] = field(default_factory=list)
    blocked_scripts: dict[Finding, ScriptUse] = field(default_factory=dict)
    listens: bool = True
    """Whether the game came to listen for any input."""
    steered: bool = False
    controls: tuple[str, ...] = ()
    seconds: float = 0
    ended: bool = False
    second_round: bool = False
    answers_touch: bool = False
    left_out: list[str] = field(default_factory=list)
    """What there was no time for."""
    pinned_left_out: bool = False
    scenarios_held: int = 0
    doubt: str = ""
    """Why the game could not be judged."""
    playthrough: Result | None = None

    def add_playthrough(self, result: Result) -> None:
        kept = [fault for fault in self.findings if not result.refutes(fault, self.steered)]
        found = [fault.model_copy(update={"in_playthrough": True}) for fault in result.findings]
        self.findings, self.playthrough = [*found, *kept], result
        self.blocked_scripts |= result.blocked_scripts
        if result.steered:
            self.steered, self.doubt = True, ""

    def report(self, seed: int, evidence: dict[str, str]) -> Report:
        findings = merge_findings(self.findings, self.blocked_scripts, self.steered, self.listens)
        not_reached: tuple[str, ...] = ()
        if self.steered and not self.second_round:
            not_reached = ("a second round",) if self.ended else ("an ending", "a second round")
        if through := self.playthrough:
            known = {"an ending": through.playthrough.beaten, "a second round": through.restarted}
            not_reached = (*through.not_reached, *(n for n in not_reached if not known[n]))
        report = Report(
            verdict=verdict_of(findings, conclusive=self.steered and not self.pinned_left_out),
            findings=findings,
            summary=self._summary(sum(fault.is_error for fault in findings), not_reached),
            seed=seed,
            controls=self.controls,
            not_reached=(*self.left_out, *not_reached),
            seconds=self.seconds,
            evidence=evidence | (through.evidence if through else {}),
            playthrough=through.playthrough if through else None,
        )
        return report.with_headline()

    def _summary(self, errors: int, not_reached: tuple[str, ...]) -> str:
        sentences = [f"{count(errors, 'error')}."] if errors else []
        if self.seconds >= 1:
            played = "Also played blind for" if self.playthrough else "Played"
            sentences.append(f"{played} {self.seconds:.0f} game seconds.")
        if self.controls:
            controls = (_CONTROL_NAMES.get(control, control) for control in self.controls)
            named = (f"key {name.upper()}" if len(name) == 1 else name for name in controls)
            sentences.append(f"Controls shown to work include {', '.join(named)}.")
        if self.second_round:
            sentences.append("It ended, and a second round could be played.")
        if self.left_out:
            sentences.append(f"Time ran out, so not judged: {first_few(self.left_out, 5)}.")
        if self.answers_touch:
            sentences.append("On a phone, it answers touch.")
        if self.scenarios_held:
            sentences.append(f"{count(self.scenarios_held, 'saved scenario')} held.")
        if not_reached and not errors:
            skipped = first_few(not_reached, 8)
            sentences.append(f"Not reached or not recognised, so not judged: {skipped}.")
        return " ".join([*sentences, self.doubt]).strip()


def merge_findings(
    found: Iterable[Finding],
    blocked_scripts: Mapping[Finding, ScriptUse],
    steered: bool,
    listens: bool = True,
) -> tuple[Finding, ...]:
    """Each once, errors first. A script from the network is an error if the game needed it."""
    unique: dict[object, Finding] = {}
    for fault in found:
        unique.setdefault(fault.identity, fault)
    errors = [fault for fault in unique.values() if fault.is_error]
    for script in _needed_scripts(blocked_scripts, errors, steered, listens):
        unique.pop(script.identity, None)
        place = script.model_dump(include={"subject", "file", "line", "url", "time", "inputs"})
        message = f"The game needs {script.url}, a script from the network."
        needed = finding("network-script", message, **place)
        unique = {needed.identity: needed} | unique
    kept = list(unique.values())
    if any(fault.code in _MISSING_CODE for fault in kept):
        kept = [fault for fault in kept if fault.code not in _EXPLAINED_BY_MISSING_CODE]
    if any(fault.code == "blank" for fault in kept):  # Its remedy points to the shader's warning.
        kept = [fault for fault in kept if fault.code != "shader-error"]
    return tuple(sorted(kept, key=lambda fault: not fault.is_error))


def _needed_scripts(
    scripts: Mapping[Finding, ScriptUse], errors: list[Finding], steered: bool, listens: bool
) -> list[Finding]:
    """Those that the game was seen to miss. That it fails, and has such a script, shows nothing."""
    thrown = [fault.message for fault in errors if fault.code == "exception"]
    lacking = {name.lower() for text in thrown for name in _UNDEFINED_NAME.findall(text)}
    unplayable = bool(errors) and not steered
    certain = [
        script
        for script, use in scripts.items()
        if (use == "imported" and unplayable) or any(_may_define(script, n) for n in lacking)
    ]
    others = {s: use for s, use in scripts.items() if s not in certain and not _is_tracker(s)}
    if lacking and not certain:
        likely = [script for script, use in others.items() if use == "awaited"]
        return likely or (list(others) if unplayable else [])
    # The game's code gave up, or waits to be called, before it came to listen for input.
    explained = any(_READS_UNDEFINED not in text for text in thrown) and not certain
    if unplayable and not listens and not explained:
        return certain + [script for script, use in others.items() if use != "optional"]
    return certain


def _may_define(script: Finding, name: str) -> bool:
    """Libraries are named after their global, as `THREE` is in three.min.js."""
    return any(word.startswith(name) if len(name) > 3 else word == name for word in _words(script))


def _is_tracker(script: Finding) -> bool:
    return any(map(_TRACKER.fullmatch, _words(script)))


def _words(script: Finding) -> list[str]:
    return re.findall(r"[a-z0-9]+", (script.url or "").lower())
