"""An outside agent that is missing, crashes, is logged out or says odd things never hangs a run."""

import json
import sys

import pytest

# Answers in either protocol, after a line of noise and a message that no release knows.
AGENT = """
import json, pathlib, sys
def send(**message): print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
for line in sys.stdin:
    ask = json.loads(line)
    method, result = ask.get("method"), {"protocolVersion": 1, "sessionId": "s"}
    if "id" not in ask or not method: continue
    print("noise"); send(method="future/thing", params={}); send(method="bare", params=None)
    send(id="q", method="future/ask", params={})
    if sys.argv[1] == "logged-out" and method != "initialize":
        send(id=ask["id"], error={"code": -32000, "message": "Authentication required"}); continue
    if method in ("session/prompt", "turn/start"):
        pathlib.Path("made.txt").write_text("by the agent")
        if sys.argv[1] == "crashes": sys.exit("out of cheese")
        chunk = {"sessionUpdate": "agent_message_chunk"}
        chunk["content"] = {"type": "text", "text": "Hello."}
        send(method="session/update", params={"sessionId": "s", "update": chunk})
        send(method="item/agentMessage/delta", params={"threadId": "s", "delta": "Hello."})
        send(method="turn/completed", params={"threadId": "s", "turn": {"status": "completed"}})
    result |= {"stopReason": "end_turn", "thread": {"id": "s"}, "turn": {"id": "t"}}
    send(id=ask["id"], result=result)
"""


@pytest.mark.parametrize("protocol", ["acp", "codex"])
@pytest.mark.parametrize(
    ("behaviour", "status", "words"),
    [("works", 0, "Hello."), ("crashes", 1, "out of cheese"), ("logged-out", 1, "logged in")],
)
def test_each_ending_is_a_clear_state(studio, protocol, behaviour, status, words):
    command = json.dumps([sys.executable, "-c", AGENT, behaviour])
    studio.configure(tables=f'[agents.mine]\nprotocol = "{protocol}"\ncommand = {command}')
    run = studio.create().run("ask", "hi", "--model", "agent/mine")
    assert (run.returncode, words in run.stdout + run.stderr) == (status, True), run.stderr
    if behaviour != "logged-out":
        assert studio.run("undo", "--json").json["files"] == ["made.txt"]


def test_a_missing_program_exits_4(studio):
    studio.configure(tables='[agents.mine]\ncommand = ["no-such-agent"]')
    run = studio.create().run("ask", "hi", "--model", "agent/mine")
    assert (run.returncode, "not installed" in run.stderr) == (4, True)
