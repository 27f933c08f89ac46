"""MCP in both directions, with the official SDK at the other end."""

import base64
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from playloom.runtime.integrations.mcp.client import connect_all

from tests.support import mcp_peer
from tests.support.endpoint import call, together
from tests.support.games import GOOD, THROWS
from tests.support.mcp_client import call_mcp, served

PEER = {"command": sys.executable, "args": ["-P", mcp_peer.__file__]}


def configure(path, **servers):
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps({"mcpServers": servers}).encode())


@pytest.fixture
def http_peer(request):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        argv = [PEER["command"], *PEER["args"], str(listener.fileno())]
        argv += getattr(request, "param", [])
        with subprocess.Popen(argv, pass_fds=[listener.fileno()]) as server:
            yield {"url": f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"}
            server.kill()


def test_a_hundred_tools_are_found_and_called_and_a_broken_server_stops_nothing(studio, http_peer):
    broken = {"command": "sh", "args": ["-c", "echo no licence >&2"]}
    configure(
        studio.home / "mcp.json", local=PEER, remote=http_peer, broken=broken, odd={"args": 1}
    )
    uses = (
        call("use_tool", name=f"{name}/paint", arguments={"n": 1}) for name in ("local", "remote")
    )
    steps = [call("find_tools", words="paint"), together(*uses), "Done."]
    run = studio.create().ask(*steps, flags=["--approve", "all"])
    assert run.returncode == 0 and b"filler" not in studio.endpoint.bodies[0]
    assert studio.endpoint.told(1).startswith(
        "local/paint"
    ) and "broken is unavailable" in studio.endpoint.told(1)
    assert studio.endpoint.told().count("painted {'n': 1}") == 2
    assert studio.endpoint.bodies[-1].count(b"data:image/png") == 2


def test_a_picture_that_no_model_takes_does_not_lose_the_rest_of_a_result(studio):
    configure(studio.home / "mcp.json", local=PEER)
    svg, garbled = base64.b64encode(b"<svg/>").decode(), "abcde"
    uses = (call("use_tool", name="local/paint", arguments={"data": d}) for d in (svg, garbled))
    studio.create().ask(together(*uses), "Ok.", flags=["--approve", "all"])
    told = studio.endpoint.told()
    assert told.count("painted") == told.count("cannot be shown") == 2


def test_a_call_needs_leave_and_has_a_time_limit(studio, http_peer):
    configure(studio.home / "mcp.json", remote=http_peer)
    studio.create().ask(call("use_tool", name="remote/paint"), "Ok.")
    assert "Refused" in studio.endpoint.told()
    configure(studio.home / "mcp.json", remote=http_peer | {"timeout": 5})
    studio.ask(call("use_tool", name="remote/sleep"), "Ok.", flags=["--approve", "all"])
    assert "timed out" in studio.endpoint.told()


def test_a_projects_servers_start_only_once_that_very_file_is_trusted(studio):
    def listed(marker):
        configure(studio.root / ".mcp.json", theirs={"command": "touch", "args": [marker]})
        return studio.run("mcp", "list").stdout, (studio.root / marker).exists()

    studio.create()
    said, ran = listed("one")
    assert "untrusted. touch one" in said and not ran
    studio.run("mcp", "trust")
    assert listed("one")[1] and not listed("two")[1]


@pytest.mark.optin
def test_the_reference_server_is_called(studio):
    program = shutil.which("mcp-server-everything") or pytest.skip("not installed")
    configure(studio.home / "mcp.json", ref={"command": program})
    echo = call("use_tool", name="ref/echo", arguments={"message": "lantern"})
    studio.create().ask(echo, "Ok.", flags=["--approve", "all"])
    assert "Echo: lantern" in studio.endpoint.told()


@pytest.mark.browser
async def test_the_official_client_uses_our_server_within_its_folder(tmp_path):
    root = tmp_path / "work"
    (root / "old").mkdir(parents=True)
    (root / "old/index.html").write_text(THROWS)
    sheet = Image.new("RGBA", (80, 40))
    for left in (5, 50):
        sheet.paste("red", (left, 10, left + 20, 30))
    sheet.save(root / "sheet.png")
    async with served(root) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        manual = (Path(__file__).parents[4] / "docs/integrations.md").read_text()
        documented = manual.partition("`playloom mcp serve` offers")[2].partition("within")[0]
        assert names == set(documented.split("`")[1::2])
        progress = []

        async def note(seconds, *_):
            progress.append(seconds)

        played = await client.call_tool("playtest", {"path": "old"}, progress_callback=note)
        assert progress and progress == sorted(set(progress))
        assert json.loads(played.content[0].text)["verdict"] == "fail"
        for name, given in {
            "slice": {"files": ["sheet.png"], "out": "pieces"},
            "sound": {"out": "old", "effects": [{"name": "jump"}]},
            "sprites": {"out": "old", "sprites": [{"name": "cat"}]},
            "remix": {"idea": "a fox catches apples", "out": "new"},
            "package": {"path": "new", "out": "new.zip"},
        }.items():
            assert not (result := await client.call_tool(name, given)).is_error, result.content[0]
        for name, given, words in (
            ("playtest", {"path": ".."}, "outside"),
            ("slice", {"files": ["sheet.png"], "out": "../escaped"}, "outside"),
            ("remix", {"idea": "a cat", "out": "old"}, "exists"),
        ):
            refused = await client.call_tool(name, given)
            assert refused.is_error and words in refused.content[0].text
    assert len(list(root.glob("pieces/*.png"))) == 2
    made = {"cat.png", "cat.clips.png", "cat.clips.json", "jump.wav"}
    assert {path.name for path in root.glob("old/assets/*")} == made
    shipped = zipfile.ZipFile(root / "new.zip").namelist()
    assert "index.html" in shipped and "playtests/player.js" not in shipped
    assert (root / "new/playtests/player.js").is_file()
    assert (root / "old/index.html").read_text() == THROWS and os.listdir(tmp_path) == ["work"]


@pytest.mark.browser
async def test_our_playtest_shows_the_phone_too(tmp_path):
    (tmp_path / "index.html").write_text(GOOD)
    _, _, picture = (await call_mcp(tmp_path, "playtest")).content
    phone = base64.b64decode(picture.data)
    assert Image.open(io.BytesIO(phone)).size == (390, 844)


def test_a_server_has_only_the_keys_that_it_is_given(studio, monkeypatch):
    for name in ("OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, f"the-value-of-{name}")
    spy = {"command": "sh", "args": ["-c", "env > env.txt"], "env": {"KEY": "${GEMINI_API_KEY}"}}
    configure(studio.home / "mcp.json", spy=spy)
    studio.create().run("mcp", "list")
    got = [line for line in studio.read("env.txt").split() if "the-value-of" in line]
    assert got == ["KEY=the-value-of-GEMINI_API_KEY"]


@pytest.mark.parametrize("http_peer", [["sse"]], indirect=True)
def test_entries_work_as_other_clients_have_them(studio, http_peer, monkeypatch):
    folder, program = os.path.split(sys.executable)
    for name, value in {"BIN": folder, "EMPTY": "", "TOKEN": "let me in"}.items():
        monkeypatch.setenv(name, value)
    url, headers = http_peer["url"], {"X-Token": "${TOKEN}"}
    servers = {
        "typed": {"type": " SSE", "url": f"${{NO_URL:-{url}}}", "headers": headers},
        "untyped": {"serverUrl": url.replace("/mcp", "/sse"), "headers": headers},
        "local": {
            "type": "stdio",
            "command": f"${{env:BIN}}/{program}",
            "args": ["${EMPTY:--P}", mcp_peer.__file__],
            "env": {"PORT": 80},
        },
    }
    configure(studio.home / "mcp.json", **servers)
    uses = (call("use_tool", name=f"{name}/paint") for name in servers)
    studio.create().ask(together(*uses), "Ok.", flags=["--approve", "all"])
    assert studio.endpoint.told().count("painted") == 3


@pytest.mark.parametrize("http_peer", [["sse"]], indirect=True)
def test_a_bad_entry_names_its_cause_and_no_secret(studio, http_peer, monkeypatch):
    monkeypatch.setenv("TOKEN", "a-wrong-token")
    configure(
        studio.home / "mcp.json",
        unset=PEER | {"env": {"KEY": "${NO_SUCH_KEY}"}},
        odd={"type": "pigeon", "url": http_peer["url"]},
        refused={"type": "sse", "url": http_peer["url"] + "?key=${TOKEN}"},
    )
    run = studio.create().run("mcp", "list")
    assert "NO_SUCH_KEY is not set" in run.stdout and "`type`" in run.stdout
    assert "401" in run.stdout and "a-wrong-token" not in run.stdout + run.stderr


@pytest.mark.parametrize(
    ("http_peer", "kind", "proxy"),
    [([], "http", "socks"), (["sse"], "sse", "http")],
    indirect=["http_peer"],
)
async def test_a_large_result_arrives_and_no_proxy_is_used_for_this_machine(
    home, http_peer, endpoint, monkeypatch, kind, proxy
):
    monkeypatch.setenv("ALL_PROXY", endpoint.url.replace("http", proxy).removesuffix("/v1"))
    entry = http_peer | {"type": kind, "headers": {"X-Token": "let me in"}}
    configure(home / "mcp.json", peer=entry)
    async with connect_all(home) as connections:
        assert (await connections["peer"].state()).detail == ""
        result = await connections["peer"].call("paint", {"data": "A" * 1_200_000})
    assert len(result.content[1].data) == 1_200_000


def test_a_failing_servers_last_words_hold_no_part_of_its_key(studio, monkeypatch):
    monkeypatch.setenv("TOKEN", "a-token-of-its-own-with-a-long-tail")
    echo = ["-c", 'echo "$T" "$@" end >&2', "sh"]
    configure(
        studio.home / "mcp.json",
        argument={"command": "sh", "args": [*echo, "--header", "Authorization: Bearer ${TOKEN}"]},
        cut={"command": "sh", "args": [*echo, "x" * 280], "env": {"T": "${TOKEN}"}},
    )
    run = studio.create().run("mcp", "list")
    assert "Bearer" in run.stdout and "xxx" in run.stdout and "long-tail" not in run.stdout
