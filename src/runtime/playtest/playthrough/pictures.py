"""A picture of each stage of a play, and the sheets that show them all."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ...browser.page import Screen
from ...records.text import clock_time, slug
from ..evidence import Shot, contact_sheet
from .play import PAUSE_FRAMES, Play
from .progress import Progress, Visit
from .stage_checks import unseen

MAX_PICTURES = 48
"""Of stages. A play with more has pictures of so many, evenly spread."""
_RETAKE_FRAMES = (3 * PAUSE_FRAMES, 12 * PAUSE_FRAMES)


@dataclass
class Album:
    stages: dict[str | None, bytes]
    title: bytes | None = None
    ending: bytes | None = None
    """Of the win, or of where the play stopped."""

    def lacks(self, progress: Progress) -> bool:
        return any(visit.stage not in self.stages for visit in visits_to_picture(progress))


def visits_to_picture(progress: Progress) -> list[Visit]:
    """The longest visit to each stage. What lies outside stages counts only if there are none."""
    longest: dict[str | None, Visit] = {}
    for visit in progress.visits():
        if visit.frames > getattr(longest.get(visit.stage), "frames", 0):
            longest[visit.stage] = visit
    visits = [visit for visit in longest.values() if visit.stage or len(longest) == 1]
    if len(visits) <= MAX_PICTURES:
        return visits
    return [visits[n * (len(visits) - 1) // (MAX_PICTURES - 1)] for n in range(MAX_PICTURES)]


class PicturesAsTheyCome:
    """For a play whose course is not known: each stage as it begins, and again later."""

    def __init__(self, play: Play) -> None:
        self.album = Album({})
        self.looks_blank: dict[str | None, bool] = {}
        """By each stage's latest picture."""
        self._play = play
        self._retakes = Counter[str | None]()

    async def advance(self, frame: int) -> None:
        play, progress, stages = self._play, self._play.progress, self.album.stages
        stage, due = progress.stage, frame
        if stage not in stages and len(stages) < MAX_PICTURES:
            due = progress.frames + bool(progress.frames)  # one frame that is drawn
        elif stage in stages and (later := _RETAKE_FRAMES[self._retakes[stage] :]):
            due = max(progress.marks[-1].frame + later[0], progress.frames + 1)
        if due > progress.frames:
            await play.advance(min(due, frame), seen=True)
        if progress.frames == due < frame and progress.stage == stage:
            if stage in stages:
                self._retakes[stage] += 1
            stages[stage] = png = await play.page.screenshot()
            self.album.title = self.album.title or png
            self.looks_blank[stage] = bool(stage and await unseen(play.page, png))


def write_album(out: Path, album: Album, progress: Progress, screen: Screen) -> dict[str, str]:
    """Returns the files by kind: `stages` for the sheet, `title`, `stage-1` and on, and `ending`
    or `stopped`. A phone's kinds begin with `phone-`."""
    prefix = "phone-" if screen == "phone" else ""
    seconds = {stage.name: stage.seconds for stage in progress.stages()}
    names: list[str | None] = [*seconds] or [None]
    shots, files = [], {}
    if album.title:
        shots.append(Shot(album.title, "title"))
        files["title"] = ("title.png", album.title)
    for number, name in enumerate(names, 1):
        if png := album.stages.get(name):
            time = clock_time(seconds[name] if name else progress.seconds)
            shots.append(Shot(png, f"{number}. {time}  {name or ''}"))
            files[f"stage-{number}"] = (f"stage-{number}-{slug(name or '', 'play')}.png", png)
    if album.ending:
        kind = "ending" if progress.won else "stopped"
        shots.append(Shot(album.ending, f"{kind} at {clock_time(progress.seconds)}"))
        files[kind] = (f"{kind}.png", album.ending)
    if shots:
        files["stages"] = ("stages.png", contact_sheet(shots))
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.values():
        (out / f"{prefix}{name}").write_bytes(content)
    return {prefix + kind: prefix + name for kind, (name, _) in files.items()}
