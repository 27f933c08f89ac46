"""The same `play` call can be progress, since it goes on where the last one stopped."""

import pytest
from playloom.runtime.agents.loop_detector import LoopDetector, Stuck
from playloom.runtime.records.events import ToolFinished
from playloom.runtime.records.messages import Image, ToolCall


@pytest.mark.parametrize(("views", "calls"), [(1, 6), (100, 30)])
def test_repeated_play_is_a_loop_sooner_when_it_shows_nothing_new(views, calls):
    detector, call = LoopDetector(), ToolCall(id="1", name="play", arguments="{}")
    with pytest.raises(Stuck):
        for number in range(1, 100):
            images = (Image(hash=str(number % views), name="play.png"),)
            done = ToolFinished(call="1", name="play", ok=True, output="Went on.", images=images)
            detector.step([(call, done)], progress=0)
    assert number == calls
