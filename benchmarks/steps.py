"""The runtime's own time a step in a long run, and four specialists against one.

python -m benchmarks.steps [--tenfold]
"""

import argparse
import json
import statistics
import time
from datetime import datetime

from tests.support.endpoint import Say, call, together, write

from .scratch import scratch_studio

LATENCY = 1.0


def seconds(event: dict[str, str]) -> float:
    return datetime.fromisoformat(event["time"]).timestamp()


def long_run(steps: int) -> None:
    """From a reply's arrival to the next request's start, which leaves the request's size aside."""

    def reply(_: object) -> Say:
        endpoint = studio.endpoint
        endpoint.requests[-1] = endpoint.bodies[-1] = None  # kept, they would fill the memory
        step = len(endpoint.requests)
        return write("notes.txt", f"step {step}\n") if step <= steps + 20 else Say("Done.")

    with scratch_studio() as studio:
        studio.configure(tables=f"[budget]\nrequests = {steps * 2}")
        studio.endpoint.otherwise = reply
        lines = studio.start("ask", "Go.", "--json").communicate()[0].splitlines()
    events = [json.loads(line) for line in lines]
    replies, requests = (
        [seconds(each) for each in events if each["type"] == kind]
        for kind in ("message.assistant", "request.started")
    )
    own = [1000 * (b - a) for a, b in zip(replies, requests[1:], strict=False)]
    early, late = statistics.mean(own[2:22]), statistics.mean(own[steps - 10 : steps + 10])
    print(f"a step: {early:.1f} ms around step 10, {late:.1f} ms around step {steps:,}")
    print(f"  ratio: {late / early:.2f} (target: at most 1.5)")


def specialists(count: int) -> float:
    def slowly(request: dict[str, list[dict[str, str]]]) -> Say:
        time.sleep(LATENCY)
        messages = request["messages"]
        steps = sum(message["role"] == "assistant" for message in messages)
        if "# Your task" in messages[1]["content"]:
            name = messages[1]["content"].rpartition("- ")[2]
            return write(f"{name}.txt", str(steps)) if steps < 3 else Say("Done.")
        tasks = (
            call("delegate", role="coder", task="x", acceptance=[str(n)]) for n in range(count)
        )
        return Say("Done.") if steps else together(*tasks)

    with scratch_studio() as studio:
        studio.endpoint.otherwise = slowly
        run = studio.ask()
    assert len(run.events("files.changed")) == 3 * count
    return seconds(run.events("agent.finished")[-1]) - seconds(run.events("agent.started")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="10,000 steps")
    if parser.parse_args().tenfold:
        long_run(10_000)
        return
    long_run(1000)
    one, four = specialists(1), specialists(4)
    print(f"specialists, at {LATENCY:g} s a request: one {one:.2f} s, four {four:.2f} s")
    print(f"  ratio: {four / one:.2f} (target: at most 1.3)")


if __name__ == "__main__":
    main()
