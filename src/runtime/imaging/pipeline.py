"""Applies `ImageSteps` to one picture or animation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import edits
from .files import (
    MAX_PIXELS,
    BadFile,
    Pixels,
    UnsuitablePicture,
    check_animation,
    check_size,
    decode,
    is_animated,
    picture_size,
    png,
    read_bytes,
)
from .palette import find_palette, hex_colour, parse_colour, parse_palette, recolour
from .snap import snap
from .steps import ImageSteps, Processed

if TYPE_CHECKING:
    from .formats.named_frames import NamedFrames

DEFAULT_FPS = 10
SMALLEST_SPRITE = 2.5
"""In cells."""
ANIMATION_COLOURS = 64
"""Snapped frames each have their own noise, which would flicker without one palette."""
HOLES_KEPT = (
    "The subject encloses some of the backdrop's colour, which was kept. "
    "If that is a gap, cut it out with `--holes` (in an edit, `holes`)."
)


def process(source: Path | bytes, name: str, steps: ImageSteps) -> Processed:
    pipeline = _Pipeline(steps)
    apply = pipeline.animation if steps.animate else pipeline.stills
    try:
        files = apply(source, name)
    except UnsuitablePicture as reason:
        raise UnsuitablePicture(f"{name} was left alone: {reason}.") from None
    return Processed(files, pipeline.facts, tuple(dict.fromkeys(pipeline.notes)))


class _Pipeline:
    def __init__(self, steps: ImageSteps) -> None:
        self.steps = steps
        self.facts: dict[str, object] = {}
        self.notes: list[str] = []
        self.pitch: float | None = None  # source pixels in each cell, once snapped
        self.boxes: list[edits.Box] = []  # of the pieces, once sliced

    def stills(self, source: Path | bytes, name: str) -> dict[str, bytes]:
        if self.steps.slice and (named := self._named_frames(source)):
            return self._named_pieces(named)
        content = source if isinstance(source, bytes) else read_bytes(source)
        self._check_result_size(*picture_size(content, name))
        if is_animated(content, name):
            self.notes.append("Only its first frame was used. `frames` takes them all.")
        pixels = self._snap(self._crop_and_cut_out(decode(content, name)), self.steps.slice)
        pieces = self._slice(pixels) if self.steps.slice else [pixels]
        if self.steps.trim:
            pieces = [edits.trim(piece) for piece in pieces]
        pieces = self._apply_edits(pieces, self.steps.colours)
        if len(pieces) == 1 and (self.steps.optional or not self.steps.slice):
            self.facts |= {"width": pieces[0].shape[1], "height": pieces[0].shape[0]}
            return {".png": png(pieces[0])}
        digits = max(len(str(len(pieces))), 3)
        return {f"-{n:0{digits}}.png": png(piece) for n, piece in enumerate(pieces, 1)}

    def _named_frames(self, source: Path | bytes) -> "NamedFrames | None":
        """Those of an Aseprite file or an atlas, unless the steps say how to cut."""
        from .formats.named_frames import describes_itself, named_frames

        steps = self.steps
        if isinstance(source, bytes) or steps.grid or steps.gap is not None or steps.crop:
            return None
        try:
            return named_frames(source, self._crop_and_cut_out)
        except BadFile as error:
            if describes_itself(source):
                raise
            self.notes.append(f"The atlas beside it was not used. {error}")
            return None

    def _named_pieces(self, named: "NamedFrames") -> dict[str, bytes]:
        from .formats.named_frames import file_names
        from .pieces import MAX_PIECES

        frames = {name: each for name, each in named.sprite.frames.items() if each[..., 3].any()}
        if not frames:
            raise UnsuitablePicture("it is wholly transparent")
        if len(frames) > MAX_PIECES:
            raise UnsuitablePicture(f"it has more than the limit of {MAX_PIECES:,} pieces")
        pieces = self._snap_together(list(frames.values()))
        if self.steps.trim:
            pieces = [edits.trim(piece) for piece in pieces]
        pieces = self._apply_edits(pieces, self.steps.colours)
        boxes = [list(named.boxes[name]) for name in frames]
        self.facts |= {"pieces": len(pieces), "boxes": boxes, "names": list(frames)}
        names = file_names(frames)
        if all(map(str.isdecimal, frames)):
            names = [f"{n:0{max(len(str(len(pieces))), 3)}}" for n in range(1, len(pieces) + 1)]
        return {f"-{name}.png": png(piece) for name, piece in zip(names, pieces, strict=True)}

    def animation(self, source: Path | bytes, name: str) -> dict[str, bytes]:
        from .frame_clips import clips_for
        from .frame_sources import read_frames
        from .frames import align, atlas

        steps = self.steps
        if named := self._named_frames(source):
            frames, times = list(named.sprite.frames.values()), named.times
            check_animation(len(frames), max(each.size // 4 for each in frames), name)
        else:
            frames, times = read_frames(source, name, steps.fps)
            self._check_atlas_size(frames)
            frames = [self._crop_and_cut_out(frame) for frame in frames]
        if len(frames) == 1:
            named = None
            frames = self._slice(self._snap(frames[0], is_sheet=True))
            times = [0] * len(frames)
        else:
            frames = self._snap_together(frames)
        if len(frames) < 2:
            hint = "If frames touch, give their grid, such as 4x2"
            raise UnsuitablePicture(f"it has only one frame. {hint}")
        frames, (x, y) = align(frames, steps.animate or "none")
        default_colours = ANIMATION_COLOURS if self.pitch else None
        frames = self._apply_edits(frames, steps.colours or default_colours)
        height, width = frames[0].shape[:2]
        if not all(frame[..., 3].all() for frame in frames):
            # A clear margin keeps one frame from bleeding into the next when it is drawn scaled.
            frames = [np.pad(frame, ((1, 1), (1, 1), (0, 0))) for frame in frames]
            x, y = (x * width + 1) / (width + 2), (y * height + 1) / (height + 2)
        if steps.fps or not all(times):
            times = [round(1000 / (steps.fps or DEFAULT_FPS))] * len(frames)
        for stale in ("pieces", "boxes", "columns", "rows"):
            self.facts.pop(stale, None)
        height, width = frames[0].shape[:2]
        self.facts |= {"frames": len(frames), "width": width, "height": height}
        sprite = named.sprite if named else None
        (clips, facing), notes = clips_for(steps, times, self.boxes, sprite)
        self.notes += notes
        names = list(sprite.frames) if sprite else []
        return atlas(frames, times, (round(x, 4), round(y, 4)), clips, facing, names)

    def _check_result_size(self, width: int, height: int) -> None:
        """Refuses an oversized result before decoding, when the header alone gives its size."""
        steps = self.steps
        if steps.crop:
            edits.check_box(steps.crop, width, height)
            width, height = steps.crop[2:]
        if steps.grid:
            from .pieces import check_grid

            check_grid(*steps.grid, width, height)
        if steps.snap or steps.slice or steps.trim or steps.fit:
            return
        if steps.size:
            width, height = edits.resized_size(width, height, *steps.size)
        margin = 2 * steps.outline_width if steps.outline else 0
        scale = 1 if steps.scale == "auto" else steps.scale
        check_size((width + margin) * scale, (height + margin) * scale, "The result")

    def _check_atlas_size(self, frames: list[Pixels]) -> None:
        """Refuses an oversized atlas early: no frame is smaller than the first one's subject."""
        if sum(frame[..., 0].size for frame in frames) > MAX_PIXELS:
            probe = _Pipeline(self.steps)
            if box := edits.bounds(probe._snap(probe._crop_and_cut_out(frames[0]))[..., 3] > 0):
                check_size(box[2] * len(frames), box[3], "The animation")

    def _crop_and_cut_out(self, pixels: Pixels) -> Pixels:
        if self.steps.crop:
            pixels = edits.crop(pixels, self.steps.crop)
        if self.steps.cutout:
            from .cutout import separate

            with self._skippable("cut out"):
                cut = separate(pixels, self.steps.holes)
                pixels = cut.pixels
                if cut.has_holes:
                    self.notes.append(HOLES_KEPT)
        return pixels

    def _snap(self, pixels: Pixels, is_sheet: bool = False) -> Pixels:
        if self.steps.snap:
            with self._skippable("snapped"):
                snapped = snap(pixels)
                rows, columns = snapped.pixels.shape[:2]
                if _would_erase(pixels, snapped.pixels, is_sheet):
                    raise UnsuitablePicture("its grid is the spacing of small sprites, not pixels")
                self.pitch, confidence = pixels.shape[1] / columns, round(snapped.confidence, 3)
                self.facts |= {"columns": columns, "rows": rows, "confidence": confidence}
                return snapped.pixels
        return pixels

    def _snap_together(self, frames: list[Pixels]) -> list[Pixels]:
        """Snaps all the frames or none, so that they stay at one scale."""
        snapped: list[Pixels] = []
        pitches = []
        for frame in frames:
            if not frame[..., 3].any():
                snapped.append(frame[:1, :1])
                continue
            small = self._snap(frame)
            snapped.append(small)
            pitches.append(self.pitch or 1)
            if small is frame or max(pitches) > 1.2 * min(pitches):
                self.pitch = None
                self.facts.clear()
                return frames
        return snapped

    @contextmanager
    def _skippable(self, step: str) -> Iterator[None]:
        try:
            yield
        except UnsuitablePicture as reason:
            if not self.steps.optional:
                raise
            self.notes.append(f"Not {step}: {reason}.")

    def _slice(self, pixels: Pixels) -> list[Pixels]:
        from .cutout import cutout
        from .pieces import FAINT, by_grid, by_parts

        steps = self.steps
        is_opaque = not (pixels[..., 3] < FAINT).any()
        if is_opaque and not (steps.grid or steps.optional):
            try:
                pixels = cutout(pixels)
            except UnsuitablePicture as reason:
                hint = "For a sheet of tiles, give its grid, such as 4x2"
                raise UnsuitablePicture(f"{reason}. {hint}") from None
        pieces = by_grid(pixels, *steps.grid) if steps.grid else by_parts(pixels, steps.gap)
        if not pieces:
            raise UnsuitablePicture("it is wholly transparent")
        self.boxes = [piece.box for piece in pieces]
        self.facts |= {"pieces": len(pieces), "boxes": [list(box) for box in self.boxes]}
        return [piece.pixels for piece in pieces]

    def _apply_edits(self, pictures: list[Pixels], colours: int | None) -> list[Pixels]:
        """Resizes, flips, recolours and outlines the pictures, with one scale and one palette."""
        steps = self.steps
        if steps.size:
            pictures = [edits.resize(each, *steps.size, steps.smooth) for each in pictures]
        longest = max(max(each.shape[:2]) for each in pictures)
        if steps.fit and longest > steps.fit and not self.pitch:
            sides = (max(max(each.shape[:2]) * steps.fit // longest, 1) for each in pictures)
            pictures = [edits.fit(each, side) for each, side in zip(pictures, sides, strict=True)]
        if steps.flip:
            pictures = [np.flip(each, 1 if steps.flip == "horizontal" else 0) for each in pictures]
        if steps.palette:
            palette = parse_palette(steps.palette)
            pictures = [recolour(each, palette) for each in pictures]
        elif colours:
            palette = find_palette(np.concatenate([p.reshape(-1, 4) for p in pictures]), colours)
            pictures = [recolour(each, palette) for each in pictures]
        if steps.outline:
            colour = parse_colour(steps.outline)
            pictures = [edits.outline(each, colour, steps.outline_width) for each in pictures]
        scale = round(self.pitch or 1) if steps.scale == "auto" else steps.scale
        return [edits.enlarge(each, scale) for each in pictures] if scale > 1 else pictures


def _would_erase(source: Pixels, snapped: Pixels, is_sheet: bool) -> bool:
    """Evenly spaced sprites can pass for the cells of enlarged art, and would be dots or gone."""
    if not snapped[..., 3].any():
        return True
    if not is_sheet:
        return False
    from .pieces import longest_part

    pitch = max(source.shape[axis] / snapped.shape[axis] for axis in (0, 1))
    return longest_part(source) < SMALLEST_SPRITE * float(pitch)


def palette_of(source: Path) -> tuple[str, ...]:
    """Returns a picture's colours, for recolouring other pictures."""
    return tuple(map(hex_colour, find_palette(decode(read_bytes(source), str(source)), 256)))
