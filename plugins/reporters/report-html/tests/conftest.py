"""Real Chromium and Firefox, both driven through the standard WebDriver BiDi protocol."""

import base64
import contextlib
import itertools
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from websockets.sync.client import connect

from symtest.testing import need_program

PACKAGE = Path(__file__).parent.parent
KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "Left": "\ue012",
    "Up": "\ue013",
    "Right": "\ue014",
    "Down": "\ue015",
}


class Browser:
    def __init__(self, socket, capabilities):
        self._socket, self._numbers = socket, itertools.count(1)
        self.errors = []
        self._send("session.new", capabilities={"alwaysMatch": capabilities})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(120))).get("id") != number:
            if answer.get("params", {}).get("level") == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def _in_tab(self, method, **params):
        return self._send(method, context=self._tab, **params)

    def open(self, page, fragment="", width=1200, height=900):
        self._in_tab("browsingContext.navigate", url="about:blank", wait="complete")
        self._in_tab("browsingContext.setViewport", viewport={"width": width, "height": height})
        self._in_tab("browsingContext.navigate", url=page.as_uri() + fragment, wait="complete")
        self.settle()

    def reload(self):
        self._in_tab("browsingContext.reload", wait="complete")
        self.settle()

    def back(self):
        self.ask("new Promise((done) => { onpopstate = () => done(1); history.back(); })")
        self.settle()

    def settle(self):
        frame = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
        self.ask(f"{frame}.then(() => {frame})")

    def ask(self, expression):
        """The value of a JavaScript expression, which may be a promise."""
        answer = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((it) => JSON.stringify(it ?? null))",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def each(self, selector, value="it.textContent"):
        """For every match that is rendered."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.ask(f"{found}.filter((it) => it.checkVisibility()).map((it) => {value})")

    def shown(self):
        return self.each(".test", "it.querySelector('.name').textContent")

    def point_at(self, selector, across=0.5, down=0.5, *, click=False):
        found = f"document.querySelector({json.dumps(selector)})"
        self.ask(f"{found}.scrollIntoView({{block: 'center'}})")
        self.settle()
        box = self.ask(f"{found}.getBoundingClientRect()")
        x, y = round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        if click:
            steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", steps)

    def click(self, selector):
        self.point_at(selector, click=True)

    def press(self, *chords):
        """Each is a character or a key's name, or `Shift+` and that."""
        steps = []
        for chord in chords:
            keys = [KEYS.get(name, name) for name in re.split(r"(?<=Shift)\+", chord)]
            steps += [{"type": "keyDown", "value": key} for key in keys]
            steps += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._perform("key", steps)

    def _perform(self, kind, steps):
        self._in_tab("input.performActions", actions=[{"type": kind, "id": kind, "actions": steps}])
        self.settle()

    def screenshot(self):
        return base64.b64decode(self._in_tab("browsingContext.captureScreenshot")["data"])

    def violations(self):
        """What axe finds at odds with WCAG or with good practice."""
        source = from_npm("axe-core/axe.min.js").read_text()
        target = {"context": self._tab}
        self._send("script.evaluate", expression=source, target=target, awaitPromise=False)
        found = self.ask("axe.run().then((it) => it.violations)")
        return [
            (each["id"], node["html"][:200], node["failureSummary"])
            for each in found
            for node in each["nodes"]
        ]


def from_npm(name):
    if not (path := PACKAGE / "node_modules" / name).exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is missing: run `npm install` in plugins/reporters/report-html")
    return path


def chromium(folder, is_dark):
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={folder}",
        f"--blink-settings=preferredColorScheme={0 if is_dark else 1}",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    options = {"binary": need_program("chromium"), "args": flags}
    command = [need_program("chromedriver"), "--port=0"]
    return command, r"successfully on port (\d+)", {"goog:chromeOptions": options}


def firefox(folder, is_dark):
    preferences = {
        "network.dns.disabled": True,
        "layout.css.prefers-color-scheme.content-override": 0 if is_dark else 1,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [need_program("firefox-esr"), "--headless", "--no-remote", "--profile", folder]
    return [*command, "--remote-debugging-port=0"], r"ws://127.0.0.1:(\d+)", {}


@contextlib.contextmanager
def started(kind, folder, *, is_dark):
    command, announcement, capabilities = kind(folder, is_dark)
    with open(log := folder / "log", "w") as file:
        environment = os.environ | {"HOME": str(folder)}
        process = subprocess.Popen(
            command, stdout=file, stderr=file, env=environment, start_new_session=True
        )
    try:
        deadline = time.monotonic() + 120
        while not (port := re.search(announcement, log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        address = f"ws://127.0.0.1:{port[1]}/session"
        with connect(address, max_size=None, proxy=None, ping_interval=None) as socket:
            yield Browser(socket, capabilities)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module", params=[chromium, firefox], ids=lambda kind: kind.__name__)
def kind_of_browser(request):
    return request.param


@pytest.fixture(scope="module")
def light_browser(kind_of_browser, tmp_path_factory):
    with started(kind_of_browser, tmp_path_factory.mktemp("profile"), is_dark=False) as browser:
        yield browser


@pytest.fixture
def browser(light_browser):
    light_browser.errors.clear()
    yield light_browser
    assert light_browser.errors == []


@pytest.fixture
def dark_browser(kind_of_browser, tmp_path_factory):
    with started(kind_of_browser, tmp_path_factory.mktemp("profile"), is_dark=True) as browser:
        yield browser
        assert browser.errors == []


@pytest.fixture
def npm_file():
    return from_npm
