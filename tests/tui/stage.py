"""A project with a history, written straight to its log, so that screens are the same each time."""

import io
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from PIL import Image as Pillow
from playloom.runtime.records import events as e
from playloom.runtime.records.messages import Image, Usage
from playloom.runtime.records.playtest import Finding, Playthrough, Report
from playloom.runtime.records.playtest import Stage as GameStage
from playloom.runtime.studio.projects import create_project
from playloom.runtime.studio.viewer import open_viewer
from playloom.runtime.workspace.storage.diffs import diff

BEGAN = datetime(2030, 5, 4, 14, 0, tzinfo=UTC)
NOW = BEGAN + timedelta(minutes=3)
MODEL = "local/scripted"
WIN = Playthrough(
    beaten=True,
    seconds=250,
    stages=[GameStage(name=name, seconds=125) for name in ("dusk", "day")],
)
VERIFIED = f"Verified: version 1 passed its playtest. It was {WIN.headline}."
PAGE = '<!doctype html>\n<title>Lanterns</title>\n<script src="game.js"></script>\n'
SCRIPT = """// Lanterns fall, and the basket follows the player.
const basket = { x: 160, speed: 4 };
let score = 0;

function step(keys) {
  if (keys.has("ArrowLeft")) basket.x -= basket.speed;
  lantern.fall();
}
"""
ANSWER = """The lanterns are falling. **Arrow keys** move the basket.

- Each catch scores 10 points
- Tune the pace in `balance.json`

```js
const basket = { x: 160, speed: 4 };
```"""
STEPS = (
    e.Step(id="design", title="Design the levels", role="designer", state="done"),
    e.Step(id="art", title="Draw the wind", role="artist", state="active", after=("design",)),
    e.Step(id="sound", title="Add chimes", role="audio", state="failed", after=("design",)),
    e.Step(id="code", title="Build it", role="coder", state="blocked", after=("art", "sound")),
    e.Step(id="review", title="Play it through", role="reviewer", after=("code", "design")),
)


class Stage:
    def __init__(self, viewer):
        self.viewer, self.workspace = viewer, viewer.workspace
        self.conversation, self.run = "c1", "r1"

    async def record(self, *bodies, agent=e.SUPERVISOR):
        """Events are three seconds apart."""
        scope = e.Scope(self.conversation, self.run, agent)
        stamp = (
            "UPDATE events SET time = "
            "strftime('%Y-%m-%dT%H:%M:%S+00:00', ?, (3 * seq) || ' seconds')"
            " WHERE seq > (SELECT max(seq) FROM events) - ?",
            (BEGAN.isoformat(), len(bodies)),
        )
        await self.viewer.log.append([(scope, body) for body in bodies], stamp)

    async def begin(self, text, mode="studio"):
        if not await self.viewer.log.events(conversation=self.conversation, last=1):
            await self.record(e.ConversationUpdated(title=text[:60]), agent="")
        await self.record(
            e.RunStarted(text=text, mode=mode, model=MODEL, approve="edits"), agent=""
        )
        await self.record(e.UserMessage(text=text))

    async def say(self, text, agent=e.SUPERVISOR, **more):
        usage = Usage(input=9000, cached=6000, output=400)
        reply = e.AssistantMessage(text=text, model=MODEL, usage=usage, window=128_000, **more)
        await self.record(e.RequestStarted(model=MODEL), reply, agent=agent)

    async def write(self, path, text, tool="write_file", agent=e.SUPERVISOR):
        changes = self.workspace.prepare({path: text.encode()})
        self.workspace.apply(changes)
        shown, seen = diff(self.workspace.objects, changes), {path: changes[0].after}
        await self.record(
            e.ToolStarted(call="1", name=tool, summary=path),
            e.FilesChanged(changes=changes),
            e.ToolFinished(call="1", name=tool, ok=True, output="Done.", diff=shown, seen=seen),
            agent=agent,
        )

    async def playtest(self, verdict, summary, *findings, picture=None):
        revision = await self.workspace.revision()
        images = {"screenshot": Image(hash=self.workspace.objects.put(picture))} if picture else {}
        win = WIN if verdict == "pass" else None
        report = Report(verdict=verdict, summary=summary, findings=findings, playthrough=win)
        report = report.with_headline()
        await self.record(e.PlaytestFinished(revision=revision, report=report, images=images))
        return revision

    async def finish(self, status="completed", message=""):
        verified = status == "completed"
        await self.record(
            e.RunFinished(status=status, verified=verified, message=message), agent=""
        )

    async def first_game(self, picture=None):
        await self.begin("Catch falling lanterns in a basket")
        await self.say("", reasoning="A catcher needs one script and one page.")
        await self.record(e.GoalUpdated(outcome="A calm catcher", criteria=("Catches score",)))
        await self.record(e.AgentStarted(role="coder", task="Build the catcher"), agent="coder-1")
        await self.write("game/index.html", PAGE, agent="coder-1")
        await self.write("game/game.js", SCRIPT, agent="coder-1")
        await self.say("Built the page and its script.", agent="coder-1")
        await self.record(e.AgentFinished(status="completed", result="Built."), agent="coder-1")
        fault = Finding(
            code="throws",
            severity="error",
            message="lantern is not defined",
            file="game.js",
            line=7,
        )
        await self.playtest("fail", "It throws on the first key.", fault)
        await self.write(
            "game/game.js", SCRIPT.replace("lantern.fall()", "score += 10"), "edit_file"
        )
        quiet = Finding(code="silent", severity="warning", message="It makes no sound.")
        revision = await self.playtest("pass", "It answers to keys.", quiet, picture=picture)
        await self.record(e.VersionCreated(number=1, revision=revision, summary="Catch lanterns"))
        await self.say(ANSWER)
        await self.finish(message=VERIFIED)

    async def team_at_work(self):
        self.run = "r2"
        await self.begin("Add wind, with its own art and sound", "team")
        await self.say("")
        await self.record(e.PlanUpdated(steps=STEPS))
        await self.record(e.ToolStarted(call="t", name="run_tasks", summary="5 tasks"))
        await self.record(e.AgentStarted(role="audio", task="Add chimes"), agent="audio-1")
        await self.record(e.AgentFinished(status="failed", result="Stuck."), agent="audio-1")
        await self.record(e.AgentStarted(role="artist", task="Draw the wind"), agent="artist-1")
        await self.say("I will draw three gusts.", agent="artist-1")
        call = e.ToolStarted(call="2", name="write_file", summary="game/assets/gust.svg")
        await self.record(call, agent="artist-1")

    async def ask(self, kind):
        change = diff(
            self.workspace.objects, self.workspace.prepare({"game/game.js": SCRIPT.encode()})
        )
        text, detail, options, default = {
            "approval": ("Edit game/game.js?", change, ("yes", "always", "no"), ""),
            "question": ("How strong is the wind?", "", ("A breeze", "A gale"), "A gale"),
            "plan": ("Go ahead with this plan?", "1. Draw it\n2. Build it", ("yes", "no"), ""),
            "budget": (
                "This run has spent 200 requests. Allow as much again?",
                "",
                ("yes", "no"),
                "",
            ),
        }[kind]
        await self.record(
            e.QuestionAsked(
                id=kind, kind=kind, text=text, detail=detail, options=options, default=default
            )
        )

    async def answer(self, kind):
        await self.record(e.QuestionAnswered(id=kind, answer="yes"))


@asynccontextmanager
async def staged(root, name="Lanterns"):
    if not root.exists():
        create_project(root, name)
    async with open_viewer(root) as viewer:
        yield Stage(viewer)


def png(colour="#fc6", size=(64, 48)):
    buffer = io.BytesIO()
    Pillow.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()
