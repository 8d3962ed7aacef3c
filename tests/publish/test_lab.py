"""`melee lab` in Chromium, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

import melee


@pytest.fixture
def lab(folder, tmp_path):
    """The command's process, and the address of its JupyterLab."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    offline += ["--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    server = psutil.Popen(
        [sys.executable, "-m", "melee", "lab", *options, *offline], env=os.environ | private, stderr=subprocess.DEVNULL
    )
    for _ in range(600):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                break
        time.sleep(0.1)
    started = server.children(recursive=True)
    yield server, f"http://127.0.0.1:{port}"
    for process in {*started, *(server.children(recursive=True) if server.is_running() else ()), server}:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a process no warning of its end.")
def test_killing_the_command_ends_jupyterlab(lab):
    server, _ = lab
    (jupyterlab,) = server.children()
    assert "jupyterlab" in jupyterlab.cmdline()
    server.terminate()
    server.wait(60)
    assert not jupyterlab.is_running()


def test_moving_a_slider_shows_the_new_odds_and_their_python(lab, browser):
    tab = browser.new_page(viewport={"width": 1300, "height": 1600})
    expect.set_options(timeout=120_000)
    tab.goto(f"{lab[1]}/?token=test")
    expect(tab.get_by_role("heading", name="Where do I start?")).to_be_visible()

    tab.evaluate("jupyterapp.commands.execute('docmanager:open', {path: 'notebooks/workbench.ipynb'}).then(() => 0)")
    tab.wait_for_function(
        """() => { const panel = jupyterapp.shell.currentWidget;
                   const idle = panel.sessionContext.session?.kernel?.status == 'idle';
                   return panel.title.label == 'workbench.ipynb' && idle }""",
        timeout=120_000,
    )
    tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")
    batches = tab.locator("table.odds tr", has_text="Batches")
    expect(batches).to_contain_text("77.3%")

    attacks = tab.locator(".widget-slider", has=tab.locator("label", has_text="A").get_by_text("A", exact=True)).first
    attacks.get_by_role("slider").press("ArrowRight")
    stimmer = melee.load_fighters("necromunda")["Goliath Stimmer"]
    expect(batches).to_contain_text(f"{melee.duel(stimmer.replace(A=4), stimmer, 'batches').attacker_wins:.1%}")
    tab.get_by_role("button", name="Show the Python").click()
    expect(tab.locator(".widget-html pre")).to_contain_text("attacker = shipped['Goliath Stimmer'].replace(A=4)")

    tab.get_by_role("tab", name="Kill Team port").click()
    expect(tab.locator(".widget-dropdown:visible", has_text="attacker_play").locator("select")).to_have_value("as play")
    tab.get_by_label("Game", exact=True).select_option("opposed-d20")
    knight = melee.load_fighters("opposed-d20")["Knight"]
    expect(tab.locator("table.odds")).to_contain_text(f"{melee.duel(knight, knight).attacker_wins:.1%}")
    expect(tab.get_by_alt_text("Knight charges Knight")).to_be_visible()
