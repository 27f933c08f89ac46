"""What is too large is refused before its pixels are decoded."""

import io

import pytest
from PIL import Image, ImageFile
from playloom.runtime.imaging import cutout
from playloom.runtime.imaging.files import picture_size
from playloom.runtime.imaging.pipeline import process
from playloom.runtime.imaging.steps import ImageSteps, steps_for
from playloom.runtime.records.errors import PlayloomError

from tests.support.photos import photo


def saved(size, kind="PNG", **options):
    Image.new("1", size).save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


@pytest.fixture
def no_decoding(monkeypatch):
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))


def test_a_folder_of_large_frames(tmp_path, no_decoding):
    for name in ("1.png", "2.png"):
        (tmp_path / name).write_bytes(saved((8192, 4096)))
    with pytest.raises(PlayloomError, match="33,554,432 pixels in all"):
        process(tmp_path, "walk", steps_for("frames"))


def test_an_animation_of_large_frames(no_decoding):
    second = Image.new("1", (8192, 4096), 1)
    content = saved(second.size, "TIFF", save_all=True, append_images=[second])
    with pytest.raises(PlayloomError, match="pixels in all"):
        process(content, "walk", steps_for("frames"))


@pytest.mark.parametrize(
    "steps",
    [
        ImageSteps(outline="#000000"),
        ImageSteps(size=(9000, None)),
        ImageSteps(cutout=True, scale=2),
        ImageSteps(crop=(8000, 0, 500, 500)),
        ImageSteps(slice=True, grid=(100, 100)),
    ],
)
def test_a_result_that_would_be_too_large(steps, no_decoding):
    with pytest.raises(PlayloomError, match=r"limit|not within"):
        process(saved((8192, 4096)), "big", steps)


def test_small_frames_that_cannot_fit_are_refused_after_one(tmp_path, monkeypatch):
    cut = []
    monkeypatch.setattr(
        cutout, "separate", lambda pixels, _: cut.append(1) or cutout.Cutout(pixels, False)
    )
    for number in range(140):
        (tmp_path / f"{number}.png").write_bytes(saved((500, 500)))
    with pytest.raises(PlayloomError, match="The animation is"):
        process(tmp_path, "walk", ImageSteps(cutout=True, animate="feet"))
    assert len(cut) == 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_the_header_gives_the_upright_size(kind):
    assert picture_size(photo(kind), "photo") == (24, 40)
