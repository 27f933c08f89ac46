"""A balance report as text: a compact table for models, and bars for people."""

from rich.cells import cell_len, set_cell_size

from ...records.text import clock_time, one_line, printable
from .report import BalanceReport, Figures, StageFigures

_BAR_CELLS = 10
_NAME_CELLS = 24


def compact_table(report: BalanceReport) -> list[str]:
    def cell(figures: Figures) -> str:
        failed = f" ({figures.failed} failed)" if figures.failed else ""
        return " ".join(numbers(figures) if figures.runs else "-") + failed

    if not (rows := report.rows()):
        return []
    return [
        "Each cell: got past/got there, mean deaths, median time.",
        " | ".join(["stage", *report.skills]),
        *(" | ".join([label(row), *map(cell, row.skills.values())]) for row in rows),
    ]


def bar_table(report: BalanceReport) -> list[str]:
    if not (rows := report.rows()):
        return []
    width = min(max(cell_len(label(row)) for row in rows), _NAME_CELLS)
    lines = ["", f"{'':{width}}  {'':8} {'Got past':{_BAR_CELLS + 6}}  Deaths   Time"]
    for row in rows:
        names = [label(row), "a wall" if row.wall else "", ""]
        for name, (skill, figures) in zip(names, row.skills.items(), strict=True):
            wins, deaths, time = numbers(figures)
            failed = f"  {figures.failed} failed" if figures.failed else ""
            cells = f"{skill:8} {_bar(figures)} {wins:>5}  {deaths:>6} {time:>6}{failed}"
            lines.append(f"{set_cell_size(name, width)}  {cells}")
        lines.append("")
    return lines


def notes(report: BalanceReport, prefix: str) -> list[str]:
    """What follows either table. `prefix` goes before each file's path."""
    lines = []
    if (hidden := len(report.stages) + 1 - len(report.rows())) and report.stages:
        lines.append(f"The {hidden} easiest of {len(report.stages)} stages are not shown.")
    if report.left_out:
        lines.append(f"Time ran out, so left out: {'; '.join(report.left_out)}.")
    return [*lines, *(fault.describe(prefix) for fault in report.findings)]


def numbers(figures: Figures) -> tuple[str, str, str]:
    """Wins, deaths and time."""
    return (
        f"{figures.wins}/{figures.runs}" if figures.runs else "-",
        "-" if figures.deaths is None else f"{figures.deaths:.1f}",
        "-" if figures.seconds is None else clock_time(figures.seconds),
    )


def label(row: StageFigures) -> str:
    return printable(one_line(row.name, 40))


def _bar(figures: Figures) -> str:
    if not figures.runs:
        return " " * _BAR_CELLS
    filled = round(_BAR_CELLS * figures.wins / figures.runs)
    return "■" * filled + "·" * (_BAR_CELLS - filled)
