"""What a playthrough adds to a playtest's verdict."""

from dataclasses import dataclass, field

from ...browser.fault_log import ScriptUse
from ...records.playtest import Finding, Playthrough
from .recording import Recording


@dataclass(frozen=True)
class Result:
    playthrough: Playthrough
    findings: list[Finding]
    blocked_scripts: dict[Finding, ScriptUse]
    recording: Recording
    """The inputs on a desktop, and how their replay went."""
    not_reached: tuple[str, ...] = ()
    evidence: dict[str, str] = field(default_factory=dict)
    restarted: bool = False
    """After the win, another round was begun."""
    steered: bool = False
    """It got further than doing nothing does, so the game starts and answers its controls."""

    def refutes(self, fault: Finding, blind_play_steered: bool) -> bool:
        """Whether a finding of blind play shows only that it did not know how to play."""
        if not self.steered or fault.code not in ("never-starts", "ignores-input"):
            return False
        moved = self.recording.moving_frames(0, self.recording.frames) > 0
        return not blind_play_steered or (not fault.subject and moved)
