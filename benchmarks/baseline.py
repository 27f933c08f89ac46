"""An earlier commit of Playloom, to be measured beside this one."""

import io
import subprocess
import tarfile
from pathlib import Path

BASELINE = "82c0c40"
"""The last commit with no playthrough, and with no clips in its stock."""
_REPOSITORY = Path(__file__).parent.parent
_PLACES = {"src": "playloom", "themes": "playloom/themes", "benchmarks": "benchmarks"}


def export(commit: str, folder: Path) -> Path:
    """Returns a folder from which that commit's `playloom` and `benchmarks` can be imported."""
    for tree, place in _PLACES.items():
        command = ["git", "-C", str(_REPOSITORY), "archive", f"{commit}:{tree}"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(folder / place, filter="data")
    return folder
