"""Finds the depth and light of each pixel that a solid covers. The axes are right, down, near."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .shapes import Array, Shape

Grid = NDArray[Any]
LIGHT = np.array([-0.33, -0.66, 0.675])
_LX, _LY, _LZ = LIGHT.tolist()
_THINNEST = 0.62
"""A radius in pixels, below which a wand or a leg would fall between pixel art's cells."""


class Patch(NamedTuple):
    left: int
    top: int
    covered: Grid
    depth: Grid
    light: Grid
    """From -1, turned from the light, to 1."""
    colours: Grid | None = None


def patches(shape: Shape, matrix: Array) -> Iterator[Patch]:
    """`matrix` takes the axes of the shape's bone to pixels."""
    matrix = matrix @ shape.basis
    match shape.kind:
        case "ball":
            yield _ball(matrix @ shape.numbers[0], matrix @ np.array(shape.numbers[1:]))
        case "limb":
            scale = math.sqrt(float((matrix[:2] ** 2).sum()) / 2)
            ends = [
                [*(matrix @ each[:3]).tolist(), max(each[3] * scale, _THINNEST)]
                for each in shape.numbers
            ]
            for start, end in pairwise(ends):
                yield from _limb(start, end)
        case "cone":
            for one, other in pairwise(shape.numbers):
                yield _cone(matrix, np.array(one[:3]), np.array(other[:3]), one[3], other[3])
        case "slab":
            yield _slab(matrix, shape)
        case "card":
            yield _card(matrix, shape)
        case _:
            raise ValueError(f"{shape.kind} is no shape")


def _grid(left: float, top: float, right: float, bottom: float) -> tuple[int, int, Grid, Grid]:
    x, y = math.floor(left), math.floor(top)
    across = np.arange(x + 0.5, max(right, x + 1), dtype=np.float32)
    down = np.arange(y + 0.5, max(bottom, y + 1), dtype=np.float32)
    return x, y, across[None], down[:, None]


def _ball(centre: Array, axes: Array) -> Patch:
    axes = axes * np.maximum(_THINNEST / np.sqrt((axes**2).sum(0)), 1)
    (cx, cy, cz), (wide, high, _) = centre.tolist(), np.sqrt((axes**2).sum(1)).tolist()
    left, top, x, y = _grid(cx - wide, cy - high, cx + wide, cy + high)
    x, y = x - cx, y - cy
    inverse = np.linalg.inv(axes)
    form = inverse.T @ inverse
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = (form / form[2, 2]).tolist()
    half = xz * x + yz * y
    square = half * half - (xx * x + 2 * xy * y) * x - (yy * y * y - zz / float(form[2, 2]))
    z = np.sqrt(np.abs(square)) - half
    a, b, c = (form @ LIGHT / math.sqrt(LIGHT @ form @ LIGHT)).tolist()
    return Patch(left, top, square > 0, z + cz, a * x + b * y + c * z)


def _limb(start: list[float], end: list[float]) -> Iterator[Patch]:
    """The sweep of a ball whose radius changes. Each pixel takes the ball that is nearest there."""
    (ax, ay, az, ar), (bx, by, bz, br) = start, end
    dx, dy, dz, dr = bx - ax, by - ay, bz - az, br - ar
    bend = dx * dx + dy * dy - dr * dr
    if bend < 0.01:
        yield from (_ball(np.array(each[:3]), np.eye(3) * each[3]) for each in (start, end))
        return
    left, top, x, y = _grid(
        min(ax - ar, bx - br), min(ay - ar, by - br), max(ax + ar, bx + br), max(ay + ar, by + br)
    )
    x, y = x - ax, y - ay
    widest = (x * dx + ar * dr) / bend + y * (dy / bend)
    most = np.maximum(bend * widest * widest + (ar * ar - x * x) - y * y, 0)
    along = widest + np.sqrt(most) * (dz / math.sqrt(bend * (bend + dz * dz)))
    along = np.minimum(np.maximum(along, 0), 1)
    x, y, radius = x - along * dx, y - along * dy, along * dr + ar
    square = radius * radius - x * x - y * y
    z = np.sqrt(np.abs(square))
    light = (_LX * x + _LY * y + _LZ * z) / radius
    yield Patch(left, top, square > 0, z + along * dz + az, light)


def _cone(matrix: Array, start: Array, end: Array, first: float, last: float) -> Patch:
    """With flat ends."""
    ax, ay, az = (end - start).tolist()
    length, level = math.hypot(ax, ay, az), math.hypot(ax, ay)
    px, py = (ay / level, -ax / level) if level else (1.0, 0.0)
    ax, ay, az = ax / length, ay / length, az / length
    frame = matrix @ np.array([[px, ax, -az * py], [py, ay, az * px], [0, az, ax * py - ay * px]])
    (sx, sy, sz), (ex, ey, _) = (matrix @ start).tolist(), (matrix @ end).tolist()
    wide, high, _ = np.hypot(frame[:, 0], frame[:, 2]).tolist()
    left, top, x, y = _grid(
        min(sx - wide * first, ex - wide * last), min(sy - high * first, ey - high * last),
        max(sx + wide * first, ex + wide * last), max(sy + high * first, ey + high * last),
    )  # fmt: skip
    inverse = np.linalg.inv(frame)
    u, v, w = (a * (x - sx) + b * (y - sy) for a, b, _ in inverse.tolist())
    du, dv, dw = inverse[:, 2].tolist()
    lit = inverse @ LIGHT
    lu, lv, lw = (lit / math.sqrt(lit @ lit)).tolist()
    slope = (last - first) / length
    radius = first + slope * v
    a = du * du + dw * dw - (slope * dv) ** 2
    b = u * du + w * dw - radius * (slope * dv)
    square = b * b - a * (u * u + w * w - radius * radius)
    z = (np.sqrt(np.abs(square)) - b) / (a if abs(a) > 1e-9 else 1e-9)
    along = v + z * dv
    covered = (square > 0) & (along >= 0) & (along <= length) & (abs(a) > 1e-9)
    outward = ((u + z * du) * lu + (w + z * dw) * lw) / np.maximum(first + slope * along, 0.01)
    light = (outward - slope * lv) / math.hypot(1, slope)
    if abs(dv) > 1e-4:
        place, size = (length, last) if dv > 0 else (0, first)
        cap_z = (place - v) / dv
        cap = (u + cap_z * du) ** 2 + (w + cap_z * dw) ** 2 < size * size
        z, covered = np.where(cap, cap_z, z), covered | cap
        light = np.where(cap, np.float32(0.25 + 0.5 * (lv if dv > 0 else -lv)), light)
    return Patch(left, top, covered, z + sz, light)


def _slab(matrix: Array, shape: Shape) -> Patch:
    """An outline, given a thickness."""
    outline = np.array(shape.numbers[1:]) @ matrix[:, :2].T
    back, front = (outline + matrix[:, 2] * each for each in sorted(shape.numbers[0]))
    if matrix[2, 2] < 0:
        back, front = front, back
    both = np.concatenate([back, front])
    (x0, y0, z0), (x1, y1, z1) = both.min(0).tolist(), both.max(0).tolist()
    left, top, x, y = _grid(x0, y0, x1 + 0.5, y1 + 0.5)
    behind, ahead = back.tolist(), front.tolist()
    faces = [[behind[n - 1], behind[n], ahead[n], ahead[n - 1]] for n in range(len(ahead))]
    faces.sort(key=lambda face: face[0][2] + face[1][2])
    spans = [(*np.subtract(b, a).tolist(), *matrix[:, 2].tolist()) for a, b, *_ in faces]
    spans.append((*matrix[:, 0].tolist(), *matrix[:, 1].tolist()))
    picture = Image.new("L", (x.size, y.size))
    draw, planes = ImageDraw.Draw(picture), [(0.0, 0.0, 0.0, 0.0)]
    for face, (a, b, c, d, e, f) in zip([*faces, ahead], spans, strict=True):
        nx, ny, nz = b * f - c * e, c * d - a * f, a * e - b * d
        size = math.copysign(math.hypot(nx, ny, nz), nz)
        if abs(nz) <= abs(size) * 0.01:
            continue
        draw.polygon([(px - left, py - top) for px, py, _ in face], len(planes))
        px, py, pz = face[0]
        light = 0.14 + 0.62 * (nx * _LX + ny * _LY + nz * _LZ) / size
        planes.append((-nx / nz, -ny / nz, pz + (nx * px + ny * py) / nz, light))
    which = np.asarray(picture)
    across, down, offset, lights = np.array(planes, np.float32).T.take(which, 1)
    depth = np.minimum(np.maximum(across * x + down * y + offset, z0), z1)
    fade = (x - (x0 + x1) / 2) * (0.2 / (x1 - x0 + 1)) + (y - (y0 + y1) / 2) * (0.6 / (y1 - y0 + 1))
    return Patch(left, top, which > 0, depth, lights - fade)


def _card(matrix: Array, shape: Shape) -> Patch:
    """Its own axes are its picture's pixels. It keeps one depth, so that parts never cross."""
    assert shape.card
    (rows, columns), ((cx, cy), (z,)) = shape.card.numbers.shape, shape.numbers
    flat = matrix[:2, :2] + np.eye(2) * 1e-6
    corners = np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) + np.array([cx, cy])
    corners = corners @ flat.T
    left, top, x, y = _grid(*corners.min(0).tolist(), *corners.max(0).tolist())
    (a, b), (c, d) = np.linalg.inv(flat).tolist()
    u = np.clip(a * x + b * y - cx, 0, columns - 1).astype(np.intp)
    v = np.clip(c * x + d * y - cy, 0, rows - 1).astype(np.intp)
    numbers = shape.card.numbers[v, u]
    depth = np.full(numbers.shape, z * float(np.linalg.norm(matrix[:, 2])), np.float32)
    return Patch(left, top, numbers > 0, depth, shape.card.light[v, u], numbers)
