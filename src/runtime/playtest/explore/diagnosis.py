"""Says what is wrong with a game that could not be steered, from what its play showed."""

from ...browser.file_server import file_at
from ...browser.page import Page
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import one_line, well_formed
from ..evidence import Shot, is_flat
from .screen_text import purpose_of
from .timeline import Timeline

_KINDS = {"keys": "keys", "buttons": "clicks", "moves": "pointer moves", "touches": "touch"}


async def not_visible(page: Page, timeline: Timeline, shot: Shot, steers: bool) -> Finding | None:
    """Why nothing of the game can be seen, if that is so."""
    history = [moment.seen for moment in timeline]
    has_canvas = any(s.canvas for s in history[-30:])
    lost = None if has_canvas else await page.evaluate("__playloom.lostCanvas()")
    if lost and (lost["outside"] or not steers):
        code = "off-screen" if lost["outside"] else "blank"
        return finding(code, f"The game cannot be seen: {lost['why']}.")
    last = history[-1]
    changes_colour = steers and last.canvas_colour and len({s.brightness for s in history}) > 1
    if is_flat(shot) and not changes_colour:
        where = "there is text, but it cannot be seen" if last.lines else "nothing is shown"
        return finding("blank", f"The page is blank after {page.seconds:.0f} s: {where}.")
    colours = {s.canvas_colour for s in history if s.canvas}
    if not steers:
        colours.discard(None)  # it may have drawn a title before it went blank
    at_title = not steers and "start" in timeline.last.prompts.values() and not _woke(timeline)
    empty = last.canvas and last.canvas_colour is not None and len(colours) == 1 and not at_title
    if empty and (not steers or await page.evaluate("__playloom.stageMatters()")):
        since = max((i for i, s in enumerate(history) if s.canvas_colour is None), default=0)
        message = "The canvas is blank: it shows one flat colour, whatever the input."
        return finding("blank", message, **_moment_of(timeline, since))
    if last.canvas and last.canvas_colour is None and not steers and is_flat(shot, last.canvas):
        return finding("blank", "What is drawn on the canvas cannot be told from its background.")
    if steers and _is_bare(timeline):
        return finding("blank", "The canvas is blank: all through the play, it shows only its HUD.")
    return None


def _is_bare(timeline: Timeline) -> bool:
    """Whether the play showed one empty scene throughout, under a HUD that changed."""
    playing = [moment.seen for moment in timeline if not moment.blocking]
    if any(purpose_of(button) == "play" for seen in playing for button in seen.buttons):
        return False
    scenes = {seen.scene for seen in playing}
    hud_answers = len(playing) >= 10 and len({seen.lines for seen in playing}) > 1
    return hud_answers and len(scenes) == 1 and all(scene and scene.bare for scene in scenes)


def with_decoration(fault: Finding, cursor: bool, switch: bool) -> Finding:
    """Says what did answer, or the message would seem to be wrong."""
    sentences = [fault.message]
    if cursor:
        sentences.append("Something follows the pointer, but that changes nothing in the game.")
    if switch:
        sentences.append("A switch at the side, such as for sound, does answer.")
    return fault.model_copy(update={"message": " ".join(sentences)})


async def with_listeners(page: Page, fault: Finding) -> Finding:
    """Adds where the game listens for input, which is where a repair begins."""
    lines = [
        f"{found['type']} on {found['on']} ({file_at(found['url'])}:{found['line']}) "
        + ("received input" if found["heard"] else "never received any input")
        for found in await page.evaluate("__playloom.listeners()")
    ]
    return fault.model_copy(update={"stack": well_formed("\n".join(lines)) or None})


def never_steered(timeline: Timeline, answered_once: bool) -> Finding:
    """For a game in which no control was shown to work."""
    if stuck := stuck_at_ending(timeline):
        return stuck
    waiting = any(
        sum(line in m.prompts for m in timeline) * 3 > len(timeline)
        for moment in timeline[-12:]
        for line, kind in moment.prompts.items()
        if kind in ("start", "loading")
    )
    titled = sum(moment.blocking == "start" for moment in timeline) * 3 > len(timeline)
    if waiting and not timeline.endings() and (titled or not _woke(timeline)):
        buttons = [b for b in timeline.seen.buttons if b.cover and purpose_of(b) == "start"]
        covered = "".join(f" Clicks on `{b.label}` land on {b.cover}." for b in buttons[:1])
        message = f"The game never gets past its first screen.{covered} {_facts(timeline, 1)}"
        return finding("never-starts", message, **_moment_of(timeline, len(timeline) - 1))
    if timeline.still_steps() > 30 and (answered_once or len(_motions(timeline)) >= 4):
        return no_longer_steered(timeline, 1)
    message = f"No control steers the game: it plays the same without input. {_facts(timeline, 1)}"
    return finding("ignores-input", message, **_moment_of(timeline, len(timeline) - 1))


def stuck_at_ending(timeline: Timeline) -> Finding | None:
    if timeline.last.blocking != "ending" or (stuck := timeline.blocked_steps()) < 20:
        return None
    since = len(timeline) - stuck
    cause = "either no restart is wired up, or one is and the round ends again at once"
    message = f"The game ends and stays ended: {cause}. {_facts(timeline, since)}"
    return finding("no-restart", message, **_moment_of(timeline, since))


def no_longer_steered(timeline: Timeline, since: int) -> Finding:
    """For a game that answered once, and has not since the step `since`."""
    if stuck := stuck_at_ending(timeline):
        return stuck
    stopped = max(_motions(timeline), default=0)
    facts = _facts(timeline, since)
    if timeline.last.blocking == "paused":
        paused = len(timeline) - timeline.blocked_steps()
        message = f"The game pauses, and nothing resumes it. {facts}"
        return finding("frozen", message, **_moment_of(timeline, paused))
    if endings := timeline.endings():
        message = (
            f"The game ended at {timeline[endings[-1]].seconds:.1f} s, and cannot be played again: "
            f"after a restart no control steers it. {facts}"
        )
        return finding("no-restart", message, **_moment_of(timeline, min(endings[-1] + 3, since)))
    if len(timeline) - stopped > 30:
        message = f"The picture stops at {timeline[stopped].seconds:.1f} s, for good. {facts}"
        return finding("frozen", message, **_moment_of(timeline, stopped))
    message = f"The picture still moves, but the controls have stopped steering. {facts}"
    return finding("frozen", message, **_moment_of(timeline, since))


def _motions(timeline: Timeline) -> list[int]:
    """The steps with a change that no restart button or the like explains."""
    return [i for i in range(len(timeline)) if timeline.changed(i) and not timeline[i].menu_input]


def _woke(timeline: Timeline) -> bool:
    """Whether a prompt went for good, or a still picture began to move."""
    first, last = timeline[0], timeline.last
    recent = {words for moment in timeline[-12:] for words in moment.prompts}
    left = bool(first.prompts.keys() - recent)
    return left or (first.seen.idle and not last.seen.idle) or bool(timeline.endings())


def _facts(timeline: Timeline, since: int) -> str:
    seen = timeline.seen
    lines = "`, `".join(one_line(line, 50) for line in seen.sentences[:6])
    listened = ", ".join(name for kind, name in _KINDS.items() if kind in seen.listens)
    no_keys = ", and for no key" if listened and "keys" not in seen.listens else ""
    tried = list(dict.fromkeys(m.control for m in timeline[since:] if m.step.is_input))
    if sum(len(control) == 1 for control in tried) > 12:
        tried = [*(control for control in tried if len(control) != 1), "letters and digits"]
    seconds = timeline.last.seconds - timeline[since - 1].seconds
    facts = [
        f"The screen says `{lines}`." if lines else "",
        f"Tried for {seconds:.0f} s: {', '.join(tried)}.",
        f"The page listens for {listened or 'no input at all'}{no_keys}.",
        "No timer or animation frame is pending, so no loop is running." if seen.idle else "",
    ]
    return " ".join(filter(None, facts))


def _moment_of(timeline: Timeline, index: int) -> dict[str, object]:
    inputs = [moment.step.source for moment in timeline[1 : index + 1]][-5:]
    return {"time": round(timeline[index].seconds, 1), "inputs": tuple(inputs)}
