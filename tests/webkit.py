"""WebKitGTK on a virtual screen, driven by WebDriver. Playwright drives only its own build of WebKit."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

PROGRAMS = ("xvfb-run", "WebKitWebDriver")
SECONDS = 300


@contextmanager
def session():
    """Gives a function that sends a command, such as `send("url", url=...)`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(path, **body):
        connection = HTTPConnection("127.0.0.1", port, timeout=SECONDS)
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True) as driver:
        try:
            while driver.poll() is None and not _listens(port):
                time.sleep(0.1)
            begun = post("/session", capabilities={"alwaysMatch": {"timeouts": {"script": 1000 * SECONDS}}})
            yield lambda name, **body: post(f"/session/{begun['sessionId']}/{name}", **body)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
