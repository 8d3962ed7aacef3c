"""Fetching the runtime, and choosing what goes into the page."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT

import melee
from melee.calculator import contents, runtime


@pytest.fixture
def npm(tmp_path, monkeypatch):
    """An empty cache, and in place of npm something that "downloads" the bytes in the list that this gives."""
    downloads = []

    def run(command, cwd, **_):
        Path(cwd, "pyodide.tgz").write_bytes(downloads.pop(0))
        return subprocess.CompletedProcess(command, 0, "", "")

    monkeypatch.setattr(runtime, "cache", lambda: tmp_path / "cache")
    monkeypatch.setattr(runtime, "_PYODIDE_SHA256", hashlib.sha256(b"right").hexdigest())
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", run)
    return downloads


def test_a_download_is_kept_and_fetched_again_only_if_it_is_damaged(npm, monkeypatch):
    npm += [b"right", b"right"]
    assert runtime.pyodide() == runtime.pyodide() == b"right" and len(npm) == 1
    next(runtime.cache().iterdir()).write_bytes(b"rig")
    assert runtime.pyodide() == b"right" and not npm
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert runtime.pyodide() == b"right"


def test_a_download_with_another_hash_is_refused(npm):
    npm.append(b"wrong")
    with pytest.raises(melee.MeleeError, match="not what we pinned"):
        runtime.pyodide()
    assert not runtime.cache().exists()


def test_without_npm_it_says_what_to_install(npm, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(melee.MeleeError, match=r"Install Node\.js"):
        runtime.pyodide()


def test_the_page_takes_the_plans_rules_and_each_games_roster_and_nothing_else(folder):
    (folder / "games" / "fitted.py").write_text("import numpy\nfrom scipy import stats\n", encoding="utf-8")
    (folder / "data" / "necromunda" / "secret plans.csv").write_text("name\n", encoding="utf-8")
    files, _, left_out, _ = contents.folder({"numpy", "icepool", "melee"})
    names = {Path(name).name for name in files}
    assert {
        "house_rules.py",
        "stances.py",
        "stances.csv",
        "warband_weapons.csv",
        "fighters.csv",
        "weapons.csv",
    } <= names
    assert not {"fitted.py", "secret plans.csv", "charge.ipynb"} & names
    assert left_out == ["fitted.py is left out: it needs scipy, which this page can't run."]


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text(encoding="utf-8")
