"""Imported sounds are levelled and compressed, and nothing is lost or broken."""

import pytest
from playloom.runtime.assets.imports import import_assets
from playloom.runtime.assets.library import Library
from playloom.runtime.audio.loudness import EFFECT_LUFS, MUSIC_LUFS, loudness
from playloom.runtime.settings.project import load_project
from playloom.runtime.workspace.workspace import Workspace

from tests.support.sounds import decoded, sound_file, tone

TRACK, BEEP = sound_file(tone(330, 9, 0.95)), sound_file(tone(880, 0.2, 0.02))


async def imported(studio, *sources):
    library = Library(load_project(studio.root))
    changes = await import_assets(library, sources, licence="CC-BY-4.0")
    workspace = Workspace(library.project)
    workspace.apply(workspace.prepare(changes.files))
    return changes


async def test_imports_are_even_and_their_originals_are_kept(studio, tmp_path):
    studio.create()
    sources = [tmp_path / "theme.wav", tmp_path / "beep.wav"]
    for path, content in zip(sources, (TRACK, BEEP), strict=True):
        path.write_bytes(content)
    changes = await imported(studio, *sources)
    assert changes.made == ["game/assets/theme.ogg", "game/assets/beep.wav"]
    levels = [loudness(*decoded(changes.files[path])) for path in changes.made]
    assert levels == pytest.approx([MUSIC_LUFS, EFFECT_LUFS], abs=0.5)
    assert len(changes.files["game/assets/theme.ogg"]) < len(TRACK) / 8
    library = Library(load_project(studio.root))
    assert library.parents(library.find("theme")) == ["art/originals/theme.wav"]
    assert library.read("art/originals/theme.wav") == TRACK == sources[0].read_bytes()
    assert library.find("art/originals/beep.wav").origin.licence == "CC-BY-4.0"
    assert not (await imported(studio, *sources)).files


@pytest.mark.parametrize(
    ("game", "pack", "name"),
    [
        ("", {"readme.txt": b"Theme.wav"}, "Theme.ogg"),
        ("play('assets/pack/Theme.wav')", {}, "Theme.wav"),
        ("play(`assets/pack/${name}.wav`)", {}, "Theme.wav"),
        ("", {"level.json": b'{"music": "Theme.wav"}'}, "Theme.wav"),
        ("", {"Theme.ogg": sound_file(tone(440, 1, 0.2), "ogg")}, "Theme.wav"),
    ],
)
async def test_a_track_keeps_a_name_that_is_relied_on(studio, tmp_path, game, pack, name):
    studio.create({"game/main.js": game})
    (folder := tmp_path / "pack").mkdir()
    for each, content in {"Theme.wav": TRACK, **pack}.items():
        (folder / each).write_bytes(content)
    content = (await imported(studio, folder)).files[f"game/assets/pack/{name}"]
    assert content.startswith(b"OggS" if name.endswith("ogg") else b"RIFF")
    assert loudness(*decoded(content)) == pytest.approx(MUSIC_LUFS, abs=0.5)
