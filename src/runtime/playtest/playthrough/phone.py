"""Plays a game through on a phone's screen, for its pictures and its faults there."""

from contextlib import suppress
from dataclasses import dataclass, field

from ...browser.page import Site, open_page
from ...browser.watchdog import GameAborted
from ...records.playtest import Finding
from .coverage import Coverage
from .pictures import Album, PicturesAsTheyCome
from .play import PAUSE_FRAMES
from .player import Player
from .player_run import MAX_FRAMES, PlayerRun
from .progress import Progress
from .proof import prove
from .recording import Recording


@dataclass(frozen=True)
class PhonePlay:
    recording: Recording
    progress: Progress
    album: Album
    findings: list[Finding] = field(default_factory=list)


async def play_on_phone(
    site: Site, source: Player | Recording, seed: int, exact: bool, deadline: float
) -> PhonePlay:
    """An error counts only if a replay without the player has it too."""
    player = Player.of_inputs(source.inputs) if isinstance(source, Recording) else source
    end = source.frames + 5 * PAUSE_FRAMES if isinstance(source, Recording) else MAX_FRAMES
    async with open_page(site) as page:
        run = PlayerRun(page, player, exact=exact, limit=end)
        pictures = PicturesAsTheyCome(run)
        stop = await run.run(seed, "phone", deadline, lambda: pictures.advance(end))
        if stop.cause == "won":
            with suppress(GameAborted):
                await page.run("wait 0.1" if run.progress.goal else "wait 2")
                pictures.album.ending = await page.screenshot()
        faulty = stop.cause == "aborted" or any(fault.is_error for fault in page.faults.findings)
        last = max((fault.time or 0 for fault in page.faults.findings), default=0)
    recording, findings = run.recording(), []
    blank = [visit.end for visit in run.progress.visits() if pictures.looks_blank.get(visit.stage)]
    if faulty or blank:
        end = min(recording.frames, max([round(last * PAUSE_FRAMES), *blank])) + 2 * PAUSE_FRAMES
        proof = await prove(site, recording, end, deadline, Coverage())
        for fault in proof.findings:
            message = f"{fault.message.rstrip('.')}, on a phone."
            findings += [fault.model_copy(update={"message": message})] if fault.is_error else []
    return PhonePlay(recording, run.progress, pictures.album, findings)
