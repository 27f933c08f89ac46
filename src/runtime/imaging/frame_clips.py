"""Chooses the clips of an atlas that `frames` makes, whose frames are named from 0."""

from ..records.errors import UsageError
from ..records.sprites import Clip
from ..records.text import count
from .edits import Box
from .files import UnsuitablePicture
from .formats.clips import Clips, requested_clips
from .sheets import Sprite
from .steps import ImageSteps


def clips_for(
    steps: ImageSteps, lengths: list[int], boxes: list[Box], source: Sprite | None
) -> tuple[Clips, list[str]]:
    """With notes. `boxes` are the frames' places if they were cut from a plain sheet."""
    times = {str(index): time for index, time in enumerate(lengths)}
    if source and source.traits.clips and not steps.clips:
        numbers = dict(zip(source.frames, times, strict=True))
        own = {
            name: _renamed(clip, numbers, times if steps.fps else None)
            for name, clip in source.traits.clips.items()
        }
        return (own, source.traits.facing), []
    rows, wanted, notes = _rows(boxes) or [list(times)], steps.clips, []
    if steps.is_rough and len(wanted) > 1 and len(rows) != len(wanted):
        found = f"It came in {count(len(rows), 'row')}, not {len(wanted)}"
        notes.append(f"{found}, so its frames were shared evenly among the clips. Check them.")
        wanted, every = wanted[: len(times)], list(times)
        ends = [len(every) * index // len(wanted) for index in range(len(wanted) + 1)]
        rows = [every[ends[index] : ends[index + 1]] for index in range(len(wanted))]
    try:
        return requested_clips(wanted, rows, times), notes
    except UsageError as error:
        raise UnsuitablePicture(str(error).rstrip(".")) from None


def _renamed(clip: Clip, numbers: dict[str, str], times: dict[str, int] | None) -> Clip:
    frames = tuple(numbers[each] for each in clip.frames)
    ways = {way: tuple(numbers[each] for each in names) for way, names in clip.directions.items()}
    lengths = tuple(times[each] for each in frames) if times else clip.times
    return Clip(frames=frames, times=lengths, loop=clip.loop, directions=ways)


def _rows(boxes: list[Box]) -> list[list[str]]:
    """Boxes are in reading order, so a row starts at one that is not right of the last."""
    rows: list[list[str]] = []
    for index, box in enumerate(boxes):
        if not rows or box[0] <= boxes[index - 1][0]:
            rows.append([])
        rows[-1].append(str(index))
    return rows
