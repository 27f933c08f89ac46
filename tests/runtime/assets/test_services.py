"""Poly Haven and ambientCG, against a stand-in."""

import hashlib
import io
import json
import zipfile

import pytest
from PIL import Image
from playloom.runtime.assets.downloads import DownloadError, may_lead_to
from playloom.runtime.assets.library import Library
from playloom.runtime.assets.services.catalogue import fetch_item, search
from playloom.runtime.records.errors import UsageError
from playloom.runtime.settings.project import load_project

from tests.support.endpoint import Say, call
from tests.support.file_host import file_host

SEARCH = "api/v3/assets?q=mossy+bricks&type=material,decal,atlas,hdri&sort=popular&limit=10"
LISTED = {
    "red_wall": {"name": "Red Wall", "type": 1, "tags": ["brick", "mossy"], "download_count": 9},
    "old_brick": {
        "name": "Old Brick",
        "type": 1,
        "tags": ["mossy"],
        "authors": {"A. Maker": "All"},
    },
    "new_brick": {"name": "New Brick", "type": 1},
    "dawn": {"name": "Dawn", "type": 0},
    "barrel": {"name": "Barrel", "type": 2},
}


def jpeg(colour, size=(1024, 1024)):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "JPEG")
    return buffer.getvalue()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"Leaf001_1K-JPG_{name}.jpg", content)
    return buffer.getvalue()


@pytest.fixture
def host(studio):
    with file_host() as host:

        def file(name, content):
            host.files[name] = content
            return {"url": f"{host.url}/{name}", "md5": hashlib.md5(content).hexdigest()}

        def textures(**colours):
            return {k: {"1k": {"jpg": file(f"{k}.jpg", jpeg(c))}} for k, c in colours.items()}

        parts = {"barrel.bin": file("b", b"mesh"), "textures/wood.jpg": file("w", jpeg("tan"))}
        model = file("barrel_1k.gltf", b"{}") | {"include": parts}
        host.files["leaf.zip"] = zipped(Color=jpeg("green"), Opacity=jpeg("black"), NormalDX=b"")
        archive = {"attributes": "1K-JPG", "extension": "zip", "url": f"{host.url}/get?file=leaf"}
        archive["size"], host.files["get?file=leaf"] = len(host.files["leaf.zip"]), "/leaf.zip"
        leaf = {"assets": [{"id": "Leaf001", "type": "atlas", "downloads": [archive]}]}
        host.replies = {
            "assets?type=all": LISTED,
            **{f"info/{name}": asset for name, asset in LISTED.items()},
            "files/old_brick": textures(Diffuse="red", nor_gl="blue", nor_dx="navy", Rough="gray"),
            "files/dawn": {"tonemapped": file("dawn.jpg", jpeg("pink", (4096, 2048)))},
            "files/barrel": {"gltf": {"1k": {"gltf": model}}},
            f"{SEARCH}&include=type,title,tags": leaf,
            "api/v3/assets?id=Leaf001&include=type,title,tags,downloads": leaf,
        }
        host.files |= {path: json.dumps(reply).encode() for path, reply in host.replies.items()}
        host.tables = f'[services]\npolyhaven = "{host.url}"\nambientcg = "{host.url}/"'
        studio.create().configure(tables=host.tables)
        yield host


def test_a_search_names_its_sources_and_their_licence(studio, host):
    found = studio.run("assets", "search", "Mossy", "bricks", "--json")
    assert found.returncode == 0, found.stderr
    ids = [item["id"] for item in found.json]
    assert ids == ["polyhaven:old_brick", "ambientcg:Leaf001", "polyhaven:red_wall"]
    assert {item["licence"] for item in found.json} == {"CC0-1.0"}
    assert "Powered by Poly Haven and ambientCG" in found.stderr and host.agents == {"Playloom"}


def test_each_kind_arrives_at_a_web_games_size_with_its_credit(studio, host):
    def fetch(*arguments):
        return studio.run("assets", "fetch", *arguments, "--json").json["assets"]

    wall = ("polyhaven:old_brick", "--maps", "--name", "wall")
    made = [*fetch(*wall), *fetch("polyhaven:dawn"), *fetch("AmbientCG:Leaf001", "--size", "64")]
    pictures = {path.removeprefix("game/assets/"): Image.open(studio.root / path) for path in made}
    assert {name: picture.size for name, picture in pictures.items()} == {
        **dict.fromkeys(["wall.jpg", "wall-normal.jpg", "wall-roughness.jpg"], (512, 512)),
        "dawn.jpg": (2048, 1024),
        "Leaf001.png": (64, 64),
    }
    assert pictures["wall-normal.jpg"].getpixel((9, 9))[2] > 250
    assert pictures["Leaf001.png"].getpixel((9, 9))[3] == 0
    origin = Library(load_project(studio.root)).find("wall").origin
    assert origin.credit == "Old Brick by A. Maker, from Poly Haven (polyhaven.com)"
    assert origin.licence == "CC0-1.0" and fetch(*wall) == []
    assert fetch("polyhaven:barrel") == ["game/assets/barrel/textures/wood.jpg"]
    assert studio.read("game/assets/barrel/barrel.bin") == "mesh"


@pytest.mark.parametrize(
    ("id", "path", "content", "reason"),
    [
        ("polyhaven:old_brick", "Diffuse.jpg", jpeg("white"), "hash is wrong"),
        ("polyhaven:old_brick", "files/old_brick", b"<html>", "form that Playloom does not know"),
        ("polyhaven:old_brick", "files/old_brick", b"{}", "no file of old_brick"),
        ("polyhaven:nothing", "", b"", "404"),
        ("polyhaven:a/b", "", b"", "is no id"),
        ("ambientcg:Leaf001", "leaf.zip", b"PK", "damaged"),
        ("ambientcg:Leaf001", "leaf.zip", zipped(Color=jpeg("red")), "not the one listed"),
    ],
    ids=range(7),
)
async def test_a_bad_reply_is_refused_with_its_cause(host, id, path, content, reason):
    host.files[path] = content
    with pytest.raises((DownloadError, UsageError), match=reason):
        await fetch_item(id, 0, False)


async def test_a_reply_cannot_lead_out_of_the_models_folder_or_to_a_local_server(host):
    host.files["files/barrel"] = host.files["files/barrel"].replace(b"barrel.bin", b"../x.bin")
    with pytest.raises(UsageError, match="no file of barrel"):
        await fetch_item("polyhaven:barrel", 0, False)
    with file_host() as other:
        host.files["files/dawn"] = host.files["files/dawn"].replace(
            host.url.encode(), other.url.encode()
        )
        with pytest.raises(DownloadError, match="not a public"):
            await fetch_item("polyhaven:dawn", 0, False)
    assert not other.asked


@pytest.mark.parametrize(
    ("id", "path"),
    [
        ("polyhaven:dawn", "info/dawn"),
        ("polyhaven:dawn", "dawn.jpg"),
        ("ambientcg:Leaf001", "leaf.zip"),
    ],
)
async def test_a_redirect_cannot_lead_to_a_local_server(host, id, path):
    with file_host(host.files) as other:
        host.files[path] = f"{other.url}/{path}"
        with pytest.raises(DownloadError, match="not a public"):
            await fetch_item(id, 0, False)
    assert not other.asked


def test_a_link_is_judged_by_its_text():
    hosts = ["cdn.example.org", "192.0.2.1", "[2001:db8::1]", "127.1", "printer", "a.localhost."]
    allowed = [h for h in hosts if may_lead_to("https://example.org", f"https://{h}/a.jpg")]
    assert allowed == ["cdn.example.org"]
    assert not may_lead_to("https://example.org", "http://example.org/a.jpg")


async def test_a_model_of_too_many_files_is_refused_before_any_is_downloaded(host):
    model = (reply := host.replies["files/barrel"])["gltf"]["1k"]["gltf"]
    model["include"] = {f"{n}.bin": model["include"]["barrel.bin"] for n in range(64)}
    host.files["files/barrel"] = json.dumps(reply).encode()
    with pytest.raises(UsageError, match="no file of barrel"):
        await fetch_item("polyhaven:barrel", 0, False)
    assert host.asked == ["info/barrel", "files/barrel"]


async def test_one_service_serves_when_the_other_fails_and_neither_when_offline(studio, host):
    found = await search("dawn")
    assert [item.kind for item in found.items] == ["sky"] and "ambientCG" in found.problems[0]
    studio.configure(top="offline = true", tables=host.tables)
    host.asked.clear()
    for request in (search("dawn"), fetch_item("polyhaven:dawn", 0, False)):
        with pytest.raises(DownloadError, match="offline = true"):
            await request
    assert not host.asked


def test_an_agent_needs_leave_to_use_the_network(studio, host):
    calls = (
        call("assets", action="search", path="mossy bricks"),
        call("assets", action="import", path="polyhaven:old_brick+maps", to="wall"),
    )
    refused = studio.ask(*calls, Say("I may not.")).events("tool.finished")
    assert ["Refused" in each["output"] for each in refused] == [True, True] and not host.asked
    found, made = studio.ask(*calls, Say("Done."), flags=["--approve", "all"]).events(
        "tool.finished"
    )
    assert "polyhaven:old_brick" in found["output"] and "Poly Haven" in found["output"]
    assert made["ok"] and (studio.root / "game/assets/wall-normal.jpg").exists()
