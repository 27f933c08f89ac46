"""The CPU time of a pack search, as a ratio to `playloom status`.

python -m benchmarks.packs [--quick]
"""

import resource
import statistics
import sys

from .scratch import scratch_studio

COMMANDS = {
    "status": ("status", "--json"),
    "plain words": ("packs", "search", "green", "ninjas", "--json"),
    "Chinese and misspelt words": ("packs", "search", "忍者", "wizzard", "--json"),
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    seconds: dict[str, list[float]] = {name: [] for name in COMMANDS}
    with scratch_studio() as studio:
        for _ in range(3 if "--quick" in sys.argv else 9):
            for name, arguments in COMMANDS.items():
                start = children_seconds()
                assert studio.run(*arguments).json
                seconds[name].append(children_seconds() - start)
    status = statistics.median(seconds["status"])
    for name, times in seconds.items():
        median = statistics.median(times)
        print(f"{name}: {median:.2f} s of CPU, {median / status:.2f} times status (n={len(times)})")


if __name__ == "__main__":
    main()
