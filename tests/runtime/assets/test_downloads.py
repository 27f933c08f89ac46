"""Downloads are checked, cached and bounded, and a failure leaves nothing."""

import asyncio
import hashlib
import threading
from dataclasses import replace

import pytest
from playloom.runtime.assets import downloads
from playloom.runtime.assets.downloads import Download, DownloadError, download_all

from tests.support.file_host import file_host

FILES = {"a.png": b"a" * 5000, "b.png": b"b" * 5000, "c.png": b"c" * 5000}


@pytest.fixture
def host():
    with file_host(FILES) as host:
        yield host


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYLOOM_HOME", str(tmp_path / "downloader"))
    monkeypatch.setattr(downloads, "_silent_since", {})
    return tmp_path / "downloader"


def wanted(host, name):
    return Download(f"{host.url}/{name}", hashlib.sha256(FILES[name]).hexdigest())


def get(*files):
    found = asyncio.run(download_all(files))
    return [found[each] for each in files]


def test_files_download_side_by_side_and_only_once(host):
    host.before_answer = threading.Barrier(3, timeout=4).wait
    files = [wanted(host, name) for name in FILES]
    assert get(*files) == get(*files) == [*FILES.values()]
    assert sorted(host.asked) == [*FILES]


def test_offline_forbids_a_download_but_the_cache_serves(host, folder):
    get(wanted(host, "a.png"))
    (folder / "config.toml").write_text("offline = true")
    assert get(wanted(host, "a.png")) == [FILES["a.png"]]
    with pytest.raises(DownloadError, match="offline = true"):
        get(wanted(host, "b.png"))
    assert host.asked == ["a.png"]


def test_a_damaged_copy_in_the_cache_is_fetched_again(host):
    get(file := wanted(host, "a.png"))
    file.cache_path.write_bytes(b"rot")
    assert get(file) == [FILES["a.png"]] == [file.cache_path.read_bytes()]


def test_a_redirect_is_followed_and_other_hashes_work(host):
    host.files["moved"] = "/a.png"
    hash = hashlib.md5(FILES["a.png"]).hexdigest().upper()
    assert get(Download(f"{host.url}/moved", hash, algorithm="md5")) == [FILES["a.png"]]


@pytest.mark.parametrize(
    "fault", ["hash is wrong", "cut short", "404", "limit of 5,000", "too often", "hexadecimal"]
)
def test_a_failure_names_its_cause_and_keeps_nothing(host, folder, fault):
    served = {"hash is wrong": b"x", "404": None, "limit of 5,000": b"b" * 5001}
    host.files["b.png"] = (served | {"too often": "/b.png"}).get(fault, FILES["b.png"])
    host.cut = {"b.png"} if fault == "cut short" else set()
    second = replace(wanted(host, "b.png"), max_bytes=5000)
    with pytest.raises(DownloadError, match=f"b.png from 127.0.0.1.*{fault}"):
        get(wanted(host, "a.png"), replace(second, hash="../x") if "hexa" in fault else second)
    assert not folder.exists()


def test_a_silent_host_is_waited_for_once(host, monkeypatch):
    monkeypatch.setattr(downloads, "SILENT_SECONDS", 0.3)
    host.before_answer = (released := threading.Event()).wait
    with pytest.raises(DownloadError, match="did not answer in time"):
        get(wanted(host, "a.png"))
    with pytest.raises(DownloadError, match="a moment ago"):
        get(wanted(host, "b.png"))
    released.set()
    assert "b.png" not in host.asked
