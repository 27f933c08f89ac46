"""A player: the script that chooses a game's inputs."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

from ...browser.file_server import Files
from ...browser.held_input import Held
from ...records.errors import UsageError

MAX_BYTES = 1_000_000

_REPLAY = """
const inputs = %s;
let at = -1;
const player = () => {
  while (inputs[at + 1]?.frame <= bot.frame) at++;
  const { keys, pointer, button, scroll, panes, scrolls, frame } = inputs[at] ?? {};
  if (frame === bot.frame && scrolls) __playloom.restoreScroll(scroll, panes);
  const down = button !== "none";
  return { keys, pointer: pointer && { x: pointer[0], y: pointer[1], down, button } };
};
"""


@dataclass(frozen=True)
class Player:
    name: str
    """What findings call its file."""
    source: str
    path: Path | None = None

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> "Player":
        if not path.is_file():
            raise UsageError(f"There is no player at {path}.")
        if path.stat().st_size > MAX_BYTES:
            source = f"throw new Error('The file is larger than {MAX_BYTES:,} bytes.')"
        else:
            source = path.read_text("utf-8-sig", "replace")
        return cls(name or str(path), source, path.resolve())

    @classmethod
    def of_inputs(cls, inputs: Sequence[Held]) -> "Player":
        """One that gives these inputs, whatever the game does."""
        changes = [
            asdict(held) | {"scrolls": held.needs_scroll(before)}
            for before, held in pairwise([Held(), *inputs])
        ]
        return cls("inputs", _REPLAY % json.dumps(changes))


def without_player(files: Files, player: Player | None) -> Files:
    """A game's files, less the player if it lies among them: no replay may load it."""
    if not player or not player.path:
        return files
    name = player.path.name
    return {n: p for n, p in files.items() if p.name != name or p.resolve() != player.path}
