import os
import shutil

import pytest

from melee.engine.exact import solver
from melee.model import folders, house_files, registry
from melee.publish import workspace


@pytest.fixture(autouse=True)
def no_house_rules_left_behind():
    yield
    os.environ.pop(folders.PLAN_VARIABLE, None)
    house_files.forget()
    registry.forget_house_rules()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Work in a new designer's folder."""
    workspace.init(tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium or Chrome."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Install Chromium to run the browser tests.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(params=["dense", "sparse"])
def back_end(request, monkeypatch):
    """Solve small fights with each of the engine's two back ends."""
    monkeypatch.setattr(solver, "_FEW_PAIRS", 0 if request.param == "sparse" else 10**6)
    return request.param
