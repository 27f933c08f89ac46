"""Finds a control that the game names and that does nothing, among others that work.

A key may rightly do nothing for a while, so most are warnings. An error needs a key that has no
such reason, and that made no difference in the whole play.
"""

from collections.abc import Collection
from dataclasses import replace

from ...browser.steps import parse_step
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import one_line
from .control_deck import ARROWS, OPPOSITE, WASD
from .control_run import ControlRun
from .explorer import Explorer
from .named_controls import NamedControl, has_gravity, named_controls
from .steering import SteeringCheck

_SIDEWAYS = (*ARROWS[:2], *WASD[:2])
_DOWN = (ARROWS[3], WASD[3])
_TWINS = dict(zip(ARROWS, WASD, strict=True))
_MIN_TRIES = 3
_MAX_PROBED = 6


class DeadControlCheck:
    def __init__(self, explorer: Explorer, steering: SteeringCheck, run: ControlRun) -> None:
        self._explorer = explorer
        self._timeline = explorer.timeline
        self._steering = steering
        self._control_run = run
        self._named: dict[str, NamedControl] = {}
        self._silent: set[str] = set()
        """The named controls that have made no difference so far."""
        self._dead: list[str] = []

    async def begin(self) -> None:
        """Look for each named control in the play so far, and try harder with the missing ones."""
        self._named = named_controls(self._timeline.lines())
        unknown = self._named.keys() - set(self._explorer.controls)
        twins = {twin for key, twin in _TWINS.items() if {key, twin} <= self._named.keys()}
        self._silent = await self._steering.silent(unknown - twins, 1)
        twins &= unknown
        if twins and await self._play_alike(twins):
            self._silent |= {_TWINS[key] for key in self._silent & _TWINS.keys()} & twins
        else:
            self._silent |= await self._steering.silent(twins, 1)
        self._dead = await self._probe(self._suspects()[:_MAX_PROBED])

    async def finish(self) -> list[Finding]:
        """To be called while the game can be steered."""
        certain = await self._probe([name for name in self._dead if self._has_no_excuse(name)])
        certain = [name for name in certain if self._has_no_excuse(name)]
        if certain:
            # An opposite may have had the credit for another key's late effect.
            for opposite in {OPPOSITE.get(name, name) for name in certain} - self._silent:
                self._silent |= await self._steering.silent([opposite], 1)
            self._silent -= set(certain) - await self._steering.silent(certain, 1)
        dead = [name for name in self._suspects() if name in self._dead]
        groups: dict[tuple[str, bool], list[str]] = {}
        for name in dead:
            is_error = name in certain and self._has_no_excuse(name)
            groups.setdefault((self._named[name].line, is_error), []).append(name)
        return [self._finding(line, names, error) for (line, error), names in groups.items()]

    async def _play_alike(self, twins: Collection[str]) -> bool:
        """Whether WASD do just what the arrows did. That takes one replay in place of four."""
        steps = {
            index: replace(moment.step, keys=parse_step(f"press {twin}").keys)
            for index, moment in enumerate(self._timeline)
            if (twin := _TWINS.get(moment.control)) in twins
        }
        pairs = self._control_run.replay(min(steps, default=1), instead=steps)
        async for index, seen in pairs:
            if seen.differs(self._timeline[index].seen):
                return False
        return bool(steps)

    def _suspects(self) -> list[str]:
        """The silent controls, but for directions that such a game may have no use for."""
        gravity = has_gravity(self._timeline.lines())

        def is_suspect(name: str) -> bool:
            if name not in OPPOSITE or self._named[name].by_name or self._family_is_silent(name):
                return True
            return OPPOSITE[name] not in self._silent and not (gravity and name in _DOWN)

        return [name for name in self._named if name in self._silent and is_suspect(name)]

    def _family_is_silent(self, key: str) -> bool:
        family = ARROWS if key in ARROWS else WASD
        return all(name in self._silent for name in family if name in self._named)

    def _has_no_excuse(self, name: str) -> bool:
        if name not in OPPOSITE:
            return self._named[name].always
        working = {*self._named, *self._explorer.controls} - self._silent
        if OPPOSITE[name] not in working:
            return not working & OPPOSITE.keys()
        # Whoever can go one way can come back, unless it is by falling.
        level = self._named[name].by_name and not working & set(_SIDEWAYS)
        return name in _SIDEWAYS or (level and not has_gravity(self._timeline.lines()))

    async def _probe(self, names: list[str]) -> list[str]:
        """Those that still do nothing when tried in several ways, while other controls answer."""
        if not names:
            return []
        explorer, steering, start = self._explorer, self._steering, len(self._timeline)
        for name in names:
            for step in await self._tries(name):
                await (explorer.act if step.startswith(("up", "wait")) else explorer.turn)(step)
        self._silent -= set(names) - await steering.silent(names, start)
        tried = [n for n in names if steering.tries_in_vain(n, start) >= _MIN_TRIES]
        if not (dead := [name for name in tried if name in self._silent]):
            return []
        # The game may only have been between two rounds.
        start, working = len(self._timeline), explorer.controls[:4]
        for control in working * 2:
            await explorer.turn(await explorer.step_for(control))
        return dead if await steering.any_answers(working, start) else []

    async def _tries(self, name: str) -> list[str]:
        if name == "click":
            return await self._explorer.targets.clicks_on_everything(8)
        if name not in OPPOSITE:  # A flash may last for only a frame or two.
            return [f"down {name}", "wait 0.05", f"up {name}", f"press {name} 0.7", f"press {name}"]
        if OPPOSITE[name] in self._silent:
            return [f"press {name} {seconds}" for seconds in (0.1, 0.5, 0.2)]
        # Away from a wall first, and then across, as a snake must turn.
        others = [key for key in (ARROWS if name in ARROWS else WASD) if key != name]
        others.sort(key=lambda key: key != OPPOSITE[name])
        return [step for key in others for step in (f"press {key} 0.3", f"press {name} 0.4")]

    def _finding(self, line: str, names: list[str], is_error: bool) -> Finding:
        listed = ", ".join(f"key {name.upper()}" if len(name) == 1 else name for name in names)
        tries = sum(self._steering.tries_in_vain(name, 1) for name in names)
        message = (
            f"The game says `{one_line(line, 80)}`, but {listed} made no difference in {tries} "
            "tries, while other controls worked."
        )
        code = "dead-control" if is_error else "silent-control"
        return finding(code, message, subject=" ".join(names))
