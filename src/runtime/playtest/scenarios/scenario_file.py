"""Reads and writes scenarios and traces, which are steps in a JSON file."""

import json
from pathlib import Path

from pydantic import ConfigDict, Field, ValidationError, field_validator

from ...browser.page import Screen
from ...browser.steps import parse_step
from ...records.base import Record
from ...records.errors import UsageError
from ...records.text import json_problem

MAX_BYTES = 1_000_000
MAX_STEPS = 5000
MAX_SECONDS = 1800


class Scenario(Record):
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    seed: int = 1
    screen: Screen = "desktop"
    stage: str = Field("", max_length=200)
    """The steps begin where the game's player reaches this, and not at the title."""
    steps: tuple[str, ...] = Field(max_length=MAX_STEPS)

    @field_validator("screen", mode="before")
    @classmethod
    def _as_typed(cls, screen: object) -> object:
        return screen.strip().lower() if isinstance(screen, str) else screen

    @field_validator("stage", mode="before")
    @classmethod
    def _as_name(cls, stage: object) -> object:
        return str(stage).strip() if type(stage) in (str, int, float) else stage or ""

    @field_validator("steps")
    @classmethod
    def _playable(cls, steps: tuple[str, ...]) -> tuple[str, ...]:
        seconds = 0.0
        for number, step in enumerate(steps, 1):
            try:
                seconds += (parse_step(step).seconds or 0) if step.strip() else 0
            except ValueError as error:
                raise ValueError(f"step {number}, {error}") from None
        if seconds > MAX_SECONDS:
            raise ValueError(f"they last {seconds:,.0f} seconds, and the limit is {MAX_SECONDS:,}")
        return tuple(step.strip() for step in steps if step.strip())

    def dump(self) -> str:
        content = self.model_dump(exclude=set() if self.stage else {"stage"})
        return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def check(content: object) -> Scenario:
    """Raises `ValueError`, with the cause in words."""
    if not isinstance(content, dict):
        raise ValueError('it should be an object, such as {"steps": ["press Space", "wait 1"]}')
    folded = {key.strip().lower(): value for key, value in content.items()}
    if len(folded) < len(content):
        raise ValueError("a key is given twice, in different letter case")
    try:
        return Scenario.model_validate(folded)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise ValueError(f"`{'.'.join(map(str, problem['loc']))}`: {cause}") from None


def read(path: Path) -> Scenario:
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
        return check(json.loads(path.read_bytes()))
    except json.JSONDecodeError as error:
        cause = f"it is not JSON ({json_problem(error)})"
    except (ValueError, OSError, RecursionError) as error:
        cause = str(error)
    raise UsageError(f"{path.name} is not a usable scenario: {cause}.")
