"""Batches of small notebooks: failures, interruptions and repeatability."""

import errno
import json
import ntpath
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from jupyter_client.connect import LocalPortCache
from support import cli, notebook, page

from melee import MeleeError
from melee.model.output import write_all

ADDING = ("print(f'{n} doubled is {2 * n}')", "assert n != 13, 'unlucky'")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook(tmp_path / "sums.ipynb", *ADDING, parameters="n = 1")


def grid(tmp_path, values, name="sums"):
    (tmp_path / "plan.toml").write_text(
        f'[[run]]\nnotebook = "{name}.ipynb"\ngrid = {{ n = {values} }}', encoding="utf-8"
    )
    return "report", "--plan", "plan.toml"


def site(tmp_path):
    return {path.name: path.read_bytes() for path in (tmp_path / "reports").iterdir()}


def test_forty_runs_give_forty_pages_with_as_few_open_files_as_macos_allows(tmp_path):
    resource = pytest.importorskip("resource")
    command = [sys.executable, "-m", "melee", *grid(tmp_path, list(range(20, 60))), "--jobs", "12"]
    few_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))}
    done = subprocess.run(command, capture_output=True, text=True, **few_files)
    assert done.returncode == 0, done.stderr
    assert all(f"{n} doubled is {2 * n}".encode() in site(tmp_path)[f"sums-{n}.html"] for n in range(20, 60))
    assert len(page(tmp_path / "reports" / "index.html").select("article a")) == 40


def test_a_kernel_whose_port_is_taken_is_tried_again(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports, usual = [taken.getsockname()[1]], LocalPortCache.find_available_port

        def collide(cache, ip):
            cache.currently_used_ports.update(ports)
            return ports.pop() if ports else usual(cache, ip)

        monkeypatch.setattr(LocalPortCache, "find_available_port", collide)
        assert cli("report", "sums.ipynb").exit_code == 0
    assert not ports
    assert b"1 doubled is 2" in site(tmp_path)["sums.html"]


def test_one_failure_stops_nothing_else_and_keeps_its_earlier_page(tmp_path):
    cli("report", "sums.ipynb")
    (tmp_path / "reports" / "sums.html").rename(tmp_path / "reports" / "sums-13.html")
    before = site(tmp_path)["sums-13.html"]
    result = cli(*grid(tmp_path, [13, 14]))
    assert result.exit_code == 1
    assert "sums-13: sums.ipynb, cell 3 (assert n != 13, 'unlucky'): AssertionError: unlucky" in result.stderr
    assert site(tmp_path)["sums-13.html"] == before
    assert [link["href"] for link in page(tmp_path / "reports" / "index.html").select("article a")] == [
        "sums-13.html",
        "sums-14.html",
    ]


def test_a_slow_page_is_begun_first_and_keeps_its_place_in_the_index(tmp_path):
    log = "print(n, file=open('order', 'a'), flush=True)"
    notebook(tmp_path / "log.ipynb", f"import time; {log}; time.sleep(0.3); {log}", parameters="n = 1")
    runs = (
        f'[[run]]\nnotebook = "log.ipynb"\ngrid = {{ n = [{n}] }}\nslow = {slow}\n'
        for n, slow in enumerate(["false", "false", "true"], 1)
    )
    (tmp_path / "plan.toml").write_text("".join(runs), encoding="utf-8")
    assert cli("report", "--plan", "plan.toml", "--jobs", 1).exit_code == 0
    assert (tmp_path / "order").read_text(encoding="utf-8").split() == ["3", "3", "1", "1", "2", "2"]
    assert page(tmp_path / "reports" / "index.html").select("article a")[-1]["href"] == "log-3.html"


def test_a_kernel_that_dies_is_reported(tmp_path):
    notebook(tmp_path / "dies.ipynb", "import os; os._exit(1)")
    assert "cell 2 (import os; os._exit(1)): Python stopped" in cli("report", "dies.ipynb").stderr


def test_the_pages_own_command_gives_the_same_bytes(tmp_path):
    small = (
        "rulesets=batches (first_batch=plain),opposed",
        "attack_counts=1..2",
        "ws_values=3+",
        "attacker=Escher Queen",
    )
    cli("report", "charge", *(word for each in small for word in ("-p", each)))
    first, command = site(tmp_path), page(tmp_path / "reports" / "charge.html").footer.code.text
    (tmp_path / "reports" / "charge.html").unlink()
    assert cli(*shlex.split(command)[1:]).exit_code == 0
    assert site(tmp_path) == first


def test_code_warnings_and_a_users_own_kernel_stay_out(tmp_path, monkeypatch):
    stray = tmp_path / "jupyter" / "kernels" / "python3"
    stray.mkdir(parents=True)
    (stray / "kernel.json").write_text(json.dumps({"argv": ["no-such-python"], "display_name": "x"}), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    notebook(tmp_path / "noisy.ipynb", "import warnings; warnings.warn('careful')", "'<b>' + 'result'")
    assert cli("report", "noisy.ipynb").exit_code == 0
    assert page(tmp_path / "reports" / "noisy.html").main.text.strip() == "'<b>result'"


def test_a_full_disk_leaves_the_earlier_site_whole(tmp_path, monkeypatch):
    cli("report", "sums.ipynb")
    before, written = site(tmp_path), []

    def fill_up(descriptor):
        written.append(descriptor)
        if len(written) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    result = cli("report", "sums.ipynb", "-p", "n=2")
    assert (result.exit_code, site(tmp_path)) == (1, before)
    assert "No space left on device. Free some space." in result.stderr


def test_a_page_held_open_leaves_the_earlier_site_whole(tmp_path, monkeypatch):
    """As on Windows, where a file that a program has open can't be replaced."""
    write_all(
        tmp_path / "reports",
        dict.fromkeys(["a.html", "c.html"], b"<p>Made with melee-notebooks 0, an unofficial fan tool"),
    )
    before, usual = site(tmp_path), Path.replace

    def replace(path, target):
        if target.name == "c.html":
            raise PermissionError(errno.EACCES, "Access is denied")
        return usual(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(MeleeError, match=r"c\.html: Access is denied\. Close any program that has it open"):
        write_all(tmp_path / "reports", dict.fromkeys(["a.html", "b.html", "c.html"], b"new"))
    assert site(tmp_path) == before


def test_a_locked_folder_is_refused_at_the_first_try(tmp_path, monkeypatch):
    """On Windows such a folder says that it can be written to, and then refuses every name."""
    (tmp_path / "locked").mkdir()
    tries = []

    def refuse(path, *arguments, **options):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refuse)
    result = cli("report", "sums.ipynb", "--out", "locked")
    assert (result.exit_code, len(tries)) == (1, 1)
    assert "Cannot write locked: Access is denied" in result.stderr


def test_a_folder_on_another_drive_gets_its_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(os.path, "relpath", lambda path, start=".": ntpath.relpath("D:/mine", "C:/"))
    assert f"Open {tmp_path / 'reports' / 'index.html'}" in cli("report", "sums.ipynb").stdout


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.1)
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_stopping_half_way_leaves_the_site_whole_and_no_kernel_running(tmp_path, stop):
    waiting = "import os, pathlib, time\nif n > 1: pathlib.Path(f'{os.getpid()}.pid').touch(); time.sleep(600)"
    notebook(tmp_path / "slow.ipynb", waiting, "time.time()", parameters="n = 1")
    cli(*grid(tmp_path, [1], "slow"))
    before, command = (
        site(tmp_path),
        [sys.executable, "-m", "melee", *grid(tmp_path, [1, 2, 3, 4], "slow"), "--jobs", "2"],
    )
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **heeding) as process:
        assert eventually(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        kernels = [psutil.Process(int(path.stem)) for path in tmp_path.glob("*.pid")]
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode
    assert eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in kernels))
    assert site(tmp_path) == before
