"""Turns the playtester's steps into the moves that the driver makes inside Godot."""

from collections.abc import Iterable, Iterator, Sequence

from ...browser.keyboard import Key, key_for
from ...browser.steps import Step, parse_step
from ...records.text import one_line

FRAMES_A_SECOND = 60
TAP_SECONDS = 0.1
LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 2, 4, 5

Move = Sequence[object]


def moves_for(steps: Iterable[str]) -> list[Move]:
    """Raises `ValueError`, with the cause in words."""
    return [move for step in steps for move in _moves(parse_step(step))]


def wait(seconds: float) -> Move:
    return ["wait", round(seconds * FRAMES_A_SECOND)]


def key(key: Key, down: bool) -> Move:
    """Printable keys have one code in Godot 3 and 4. The driver looks the others up by name."""
    printable = len(key.key) == 1
    return ["key", ord(key.key.upper()[0]) if printable else key.name.removeprefix("Arrow"), down]


def _needs_exact_timing(step: Step) -> bool:
    pauses = step.verb in ("down", "up", "move") and step.seconds is not None
    return pauses or step.verb in ("mousedown", "mouseup") or (step.in_frames and step.is_input)


def _moves(step: Step) -> Iterator[Move]:
    held = wait(max(step.seconds or TAP_SECONDS, 2 / FRAMES_A_SECOND))
    if condition := step.condition:
        test = [condition.kind, condition.subject, condition.operator, condition.value]
        yield ["until", round((step.seconds or 0) * FRAMES_A_SECOND), *test, step.source]
        return
    if _needs_exact_timing(step):
        cause = "in Godot, inputs cannot be timed so. Use `press` or `click`, with seconds"
        raise ValueError(f"`{one_line(step.source, 60)}`: {cause}")
    match step.verb:
        case "wait":
            yield wait(step.seconds or 0)
        case "js":
            raise ValueError(f"`{one_line(step.source, 60)}`: Godot runs no JavaScript")
        case "look":
            yield ["look"]
        case "press":
            yield from (key(each, True) for each in step.keys)
            yield held
            yield from (key(each, False) for each in step.keys)
        case "down" | "up":
            yield from (key(each, step.verb == "down") for each in step.keys)
        case "type":
            for letter in step.text:
                yield from ([*key(key_for(letter), down), ord(letter)] for down in (True, False))
        case "move":
            yield ["move", *step.numbers]
        case "wheel":
            wheel = WHEEL_DOWN if step.numbers[0] > 0 else WHEEL_UP
            yield from (["button", wheel, down] for down in (True, False))
        case "drag" | "swipe":
            x, y, end_x, end_y = step.numbers
            yield from (["move", x, y], ["button", LEFT, True])
            for part in (0.25, 0.5, 0.75, 1):
                yield wait((step.seconds or 0.3) / 4)
                yield ["move", x + (end_x - x) * part, y + (end_y - y) * part]
            yield ["button", LEFT, False]
        case _:
            yield ["find", step.text, step.source] if step.text else ["move", *step.numbers]
            button = RIGHT if step.verb == "rightclick" else LEFT
            for _ in range(2 if step.verb == "doubleclick" else 1):
                yield from (["button", button, True], held, ["button", button, False])
    if step.is_input:
        yield wait(2 / FRAMES_A_SECOND)
