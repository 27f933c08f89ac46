"""Real Codex and real ACP agents, pointed at a loopback model. `scripts/test-optin` runs these
in a network namespace that has only loopback."""

import json
import shlex
import shutil
import threading

import pytest
from playloom.runtime.records import commands, events
from playloom.runtime.studio.viewer import open_viewer

from tests.support.endpoint import Say, call
from tests.support.games import THROWS
from tests.support.person import Person

pytestmark = pytest.mark.optin


def codex(studio):
    (folder := studio.home / ".codex").mkdir()
    (folder / "config.toml").write_text(
        'model = "scripted"\nmodel_provider = "local"\n[model_providers.local]\nname = "local"\n'
        f'base_url = "{studio.endpoint.url}"\nwire_api = "responses"\n'
        "[analytics]\nenabled = false\n"
    )
    return lambda command: call(
        "exec_command",
        cmd=command,
        sandbox_permissions="require_escalated",
        justification="to write",
    )


def opencode(studio):
    (folder := studio.home / ".config/opencode").mkdir(parents=True)
    local = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": studio.endpoint.url}}
    settings = {
        "model": "local/scripted",
        "provider": {"local": local | {"models": {"scripted": {}}}},
        "permission": {"bash": "ask", "playloom_*": "ask"},
        "agent": {"title": {"disable": True}},
        "autoupdate": False,
        "snapshot": False,
    }
    (folder / "opencode.json").write_text(json.dumps(settings))
    return lambda command: call("bash", command=command, description="write")


def claude(studio):
    (folder := studio.home / ".claude").mkdir()
    env = {
        "ANTHROPIC_BASE_URL": studio.endpoint.url.removesuffix("/v1"),
        "ANTHROPIC_AUTH_TOKEN": "scripted",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    (folder / "settings.json").write_text(json.dumps({"env": env}))


def kimi(studio):
    model = {"NAME": "scripted", "API_KEY": "scripted", "PROVIDER_TYPE": "openai"}
    model["BASE_URL"] = studio.endpoint.url
    env = ", ".join(f'KIMI_MODEL_{name} = "{value}"' for name, value in model.items())
    studio.configure(tables=f"[agents.kimi]\nenv = {{ {env} }}")


def test_kimi_makes_a_file_unattended_and_its_failure_is_not_a_success(studio):
    shutil.which("kimi") or pytest.skip("not installed")
    kimi(studio)
    studio.endpoint.script(call("Write", path="notes.md", content="one"), "Done.")
    run = studio.create().run("ask", "notes", "--model", "agent/kimi")
    assert run.returncode == 0 and studio.read("notes.md") == "one", run.stderr
    run = studio.run("ask", "more", "--model", "agent/kimi")
    assert (run.returncode, "gave no reply" in run.stderr) == (1, True)


@pytest.mark.parametrize(
    ("agent", "program", "tool"),
    [
        (claude, "claude-agent-acp", "mcp__playloom__sound"),
        (opencode, "opencode", "playloom_sound"),
        (kimi, "kimi", "mcp__playloom__sound"),
    ],
)
def test_an_acp_agent_uses_our_tools_unattended(studio, agent, program, tool):
    shutil.which(program) or pytest.skip("not installed")
    agent(studio)

    def reply(request):
        offered, said = (json.dumps(request.get(part)) for part in ("tools", "messages"))
        if '"coin' in said.replace("\\", "") or not request.get("tools"):
            return "Done."
        if tool not in offered + said:  # Claude lists the tools that it loads later in a message
            return call("WaitForMcpServers")
        return call(tool, out="art", effects=[{"name": "coin"}])

    studio.endpoint.otherwise = reply
    run = studio.create().run("ask", "a sound", "--model", f"agent/{agent.__name__}")
    assert run.returncode == 0 and list(studio.root.glob("art/**/coin.wav")), run.stderr
    assert studio.run("undo").returncode == 0 and not (studio.root / "art").exists()


@pytest.mark.parametrize("agent", [codex, opencode])
async def test_it_edits_asks_is_sent_back_steered_stopped_and_undone(studio, agent):
    shutil.which(agent.__name__) or pytest.skip("not installed")
    shell, model, endpoint = agent(studio), f"agent/{agent.__name__}", studio.endpoint
    endpoint.script(
        shell(f"mkdir -p game; printf %s {shlex.quote(THROWS)} > game/index.html"),
        "It is ready.",
        shell("sed -i 's/ lantern.light();//' game/index.html"),
        "Mended.",
        "No player.",
    )
    async with open_viewer(studio.create().root, in_process=True) as viewer:
        person = Person(viewer)
        await person.say("make a dot", model=model)
        assert "mkdir -p game" in (await person.answer("yes")).detail
        await person.answer("yes")
        assert (await person.sees(events.RunFinished)).verified
        assert b"lantern is not defined" in endpoint.bodies[2]
        assert b"playloom" in json.dumps(endpoint.requests[0]["tools"]).encode()
        said = await viewer.log.bodies(events.AssistantMessage)
        texts = [message.text for message in said if message.text]
        assert texts == ["It is ready.", "Mended.", "No player."]
        assert b"the new game has no player" in endpoint.bodies[4]
        assert any(message.usage for message in said)

        endpoint.script(
            Say(hold=threading.Event()), shell("touch refused"), Say(hold=threading.Event())
        )
        await person.say("more", model=model)
        await person.waits_for(lambda: len(endpoint.requests) == 6)
        assert b"make a dot" in endpoint.bodies[5] and b"Earlier in this" not in endpoint.bodies[5]
        await person.say("in blue, please")
        await person.sees(events.QuestionAsked)
        assert b"in blue, please" in endpoint.bodies[6]
        await person.send(commands.Stop())
        assert (await person.sees(events.RunFinished)).status == "cancelled"
        assert (await person.send(commands.Undo())).files == ("game/index.html",)
        assert not (studio.root / "refused").exists()


@pytest.mark.parametrize(
    ("agent", "program", "tool", "argument"),
    [
        (claude, "claude-agent-acp", "Write", "file_path"),
        (opencode, "opencode", "write", "filePath"),
        (kimi, "kimi", "Write", "path"),
    ],
)
@pytest.mark.parametrize("answer", ["yes", "no"])
async def test_an_edit_waits_for_approval(studio, agent, program, tool, argument, answer):
    shutil.which(program) or pytest.skip("not installed")
    agent(studio)
    studio.create(
        {".claude/settings.local.json": '{"permissions": {"defaultMode": "acceptEdits"}}'}
    )
    notes = studio.root / "notes.md"
    replies = [call(tool, content="one", **{argument: str(notes)})]
    studio.endpoint.otherwise = lambda request: (
        replies.pop() if replies and request.get("tools") else "Done."
    )
    async with open_viewer(studio.root, in_process=True) as viewer:
        person = Person(viewer)
        await person.say("notes", model=f"agent/{agent.__name__}", approve="ask")
        if agent is claude:
            assert (await person.answer("yes")).detail == ".claude/settings.local.json"
        assert (await person.answer(answer)).text == "Edit notes.md"
        await person.sees(events.RunFinished)
    assert notes.exists() == (answer == "yes")


@pytest.mark.parametrize("agent", [codex, opencode])
async def test_a_call_of_our_tools_waits_for_approval(studio, agent):
    shutil.which(agent.__name__) or pytest.skip("not installed")
    agent(studio)
    if agent is opencode:  # as it comes, with no rules
        path = studio.home / ".config/opencode/opencode.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"permission": {}}))
    name = "playloom_sound" if agent is opencode else "mcp__playloom::sound"
    studio.endpoint.script(call(name, out="art", effects=[{"name": "coin"}]), "Done.")
    async with open_viewer(studio.create().root, in_process=True) as viewer:
        person = Person(viewer)
        await person.say("a sound", model=f"agent/{agent.__name__}", approve="ask")
        question = await person.sees(events.QuestionAsked | events.RunFinished)
        assert isinstance(question, events.QuestionAsked)
        assert not (studio.root / "art").exists()
        await person.send(commands.Answer(id=question.id, answer="yes"))
        await person.sees(events.RunFinished)
    assert list(studio.root.glob("art/**/coin.wav"))


def test_codex_works_in_the_project_and_does_not_come_to_trust_it(studio):
    shutil.which("codex") or pytest.skip("not installed")
    codex(studio)
    settings = (studio.home / ".codex/config.toml").read_text()
    studio.create()
    for _ in ("starting", "resuming"):
        run = studio.ask("Hello.", flags=["--model", "agent/codex"])
        assert [message["text"] for message in run.events("message.assistant")] == ["Hello."]
    assert f"<cwd>{studio.root}</cwd>" in json.dumps(studio.endpoint.requests[0])
    assert (studio.home / ".codex/config.toml").read_text() == settings


def test_claudes_sub_agent_is_counted(studio):
    shutil.which("claude-agent-acp") or pytest.skip("not installed")
    claude(studio)
    task = {"description": "look", "prompt": "Look."}
    replies = [call("Agent", subagent_type="general-purpose", **task)]
    studio.endpoint.otherwise = lambda sent: replies.pop() if replies and sent["tools"] else "Done."
    run = studio.create().run("ask", "look", "--model", "agent/claude", "--json")
    used = [message["usage"] for message in run.events("message.assistant") if message["usage"]]
    with_tools = [sent for sent in studio.endpoint.requests if sent["tools"]]
    assert "Workflow" not in [tool["name"] for tool in with_tools[0]["tools"]]
    assert len(with_tools) >= 3 and sum(each["input"] for each in used) >= 100 * len(with_tools)


@pytest.mark.parametrize("leftover", ["", 'sandbox_mode = "workspace-write"\n'])
def test_codex_keeps_the_users_own_profile(studio, leftover):
    shutil.which("codex") or pytest.skip("not installed")
    codex(studio)
    studio.create({"open.txt": "lantern", "shut/own.txt": "kept apart"})
    path = studio.home / ".codex/config.toml"
    path.write_text(
        f'{leftover}default_permissions = "mine"\n{path.read_text()}[permissions.mine]\n'
        f'extends = ":workspace"\nfilesystem = {{ "{studio.root}/shut" = "deny" }}\n'
    )
    for name, approve in zip("abc", ("ask", "edits", "ask"), strict=True):
        command = call("exec_command", cmd=f"cat open.txt shut/own.txt; touch {name}")
        run = studio.ask(command, "Done.", flags=["--model", "agent/codex", "--approve", approve])
        assert run.returncode == 0 and (studio.root / name).exists() == (approve == "edits")
    assert studio.endpoint.bodies[-1].count(b"lantern") == 3  # one thread throughout
    assert b"kept apart" not in studio.endpoint.bodies[-1]
