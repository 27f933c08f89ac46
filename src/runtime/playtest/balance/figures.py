"""Adds runs up by stage and skill, and finds the walls and the player's weaknesses."""

from collections.abc import Sequence
from statistics import mean, median

from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import count
from ..playthrough.progress import Progress
from .report import Figures, StageFigures
from .skilled_run import SKILLS, Run

MIN_WALL_RUNS = 6
_MIN_BEST_RUNS = 2


def whole_game(runs: Sequence[Run]) -> dict[str, Figures]:
    return {
        skill: _figures(
            [
                (r.ending, r.progress.deaths.total(), r.progress.seconds)
                for r in runs
                if r.skill == skill
            ]
        )
        for skill in SKILLS
    }


def by_stage(runs: Sequence[Run], plain: Progress) -> tuple[StageFigures, ...]:
    """In the plain run's order. A run got past every stage but the one that it ended in."""
    tries: dict[str, dict[str, list[tuple[str, int, float]]]] = {s.name: {} for s in plain.stages()}
    for run in runs:
        for stage in run.progress.stages():
            ending = run.ending if stage.name == run.last_stage else "won"
            outcomes = tries.setdefault(stage.name, {}).setdefault(run.skill, [])
            outcomes.append((ending, stage.deaths, stage.seconds))
    stages = []
    for name, by_skill in tries.items():
        skills = {skill: _figures(by_skill.get(skill, [])) for skill in SKILLS}
        stages.append(StageFigures(name=name, skills=skills, wall=is_wall(skills)))
    return tuple(stages)


def _figures(tries: Sequence[tuple[str, int, float]]) -> Figures:
    """Each try is its ending, deaths and seconds."""
    deaths = [died for ending, died, _ in tries if ending in ("won", "lost")]
    times = [seconds for ending, _, seconds in tries if ending == "won"]
    return Figures(
        runs=len(deaths),
        wins=len(times),
        deaths=round(mean(deaths), 2) if deaths else None,
        seconds=round(median(times), 2) if times else None,
        failed=len(tries) - len(deaths),
    )


def is_wall(skills: dict[str, Figures]) -> bool:
    """At most a quarter of enough runs get past it, and at most half of the best skill's."""
    runs, wins = sum(s.runs for s in skills.values()), sum(s.wins for s in skills.values())
    *_, best = skills.values()
    enough = runs >= MIN_WALL_RUNS and best.runs >= _MIN_BEST_RUNS
    return enough and 4 * wins <= runs and 2 * best.wins <= best.runs


def walls(stages: Sequence[StageFigures], whole: dict[str, Figures]) -> list[Finding]:
    """A game that names no stage is judged as one."""
    places = [(f"The stage `{s.name}`", s.name, s.skills) for s in stages]
    found = []
    for place, name, skills in places or [("The game", "", whole)]:
        if is_wall(skills):
            tally = ", ".join(f"{skill} {s.wins} of {s.runs}" for skill, s in skills.items())
            message = f"{place} is a wall. Runs that got past it: {tally}."
            found.append(finding("stage-wall", message, subject=name))
    return found


def weaknesses(runs: Sequence[Run]) -> list[Finding]:
    """One finding, with the failure at the best skill as its example."""
    if not (failed := [run for run in runs if run.ending == "player-failed"]):
        return []
    example = max(failed, key=lambda run: list(SKILLS).index(run.skill))
    message = (
        f"The player failed in {len(failed)} of {count(len(runs), 'run')}, which count as neither "
        f"won nor lost. As {run_name(example)}, {example.progress.place}, {example.cause}."
    )
    return [finding("player-fragile", message, subject=example.last_stage or "")]


def run_name(run: Run) -> str:
    return f"the {run.skill} player on seed {run.recording.seed}"
