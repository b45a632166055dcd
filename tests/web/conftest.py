"""A real server with a hand-driven room behind it, real socket clients, and a real browser.

The browser is Chromium. `TEST_BROWSER=firefox scripts/test tests/web` runs the browser tests in the Firefox
on PATH instead, which Playwright drives over WebDriver BiDi.
"""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from assistant.messages import Problem
from assistant.models.runners import DEFAULTS
from assistant.settings import Sources
from assistant.web.room import Room
from assistant.web.server import Server
from assistant.web.settings_page import SettingsPage

PATIENCE_SECONDS = 20  # only ever spent by a failing test
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # the pages are at 127.0.0.1, so it has no name to look up
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
}


def pytest_configure(config):
    config.addinivalue_line("markers", "chromium_only(why): left out of a run in Firefox")


def pytest_collection_modifyitems(config, items):
    if FIREFOX:
        others = [
            item
            for item in items
            if "browser" not in item.fixturenames or item.get_closest_marker("chromium_only")
        ]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]


class Log(list):
    """What other threads reported, and a way to wait for it."""

    def __init__(self):
        super().__init__()
        self._changed = threading.Condition()

    def add(self, item):
        with self._changed:
            self.append(item)
            self._changed.notify_all()

    def wait(self, matches, count=1):
        with self._changed:
            arrived = self._changed.wait_for(lambda: sum(map(matches, self)) >= count, PATIENCE_SECONDS)
            assert arrived, f"still waiting after {str(self[-5:])[:500]}"
            return [item for item in self if matches(item)]


class Stage:
    """Stands where the app would: it is the room's clock, queue and senses."""

    def __init__(self, token=None, port=0):
        self.now = 0.0
        self.posts, self.calls = Log(), Log()
        self.view = None
        self.room = Room(lambda: self.now, self.posts.add, self, lambda: self.view)
        self.server = Server(self.room, "127.0.0.1", port, token)
        self.url = self.server.url
        self.port = int(self.url.rstrip("/").rpartition(":")[2])
        self.close = self.server.close
        self.server.start()

    def offer(self, home, addresses=DEFAULTS, **flags):
        """Opens the settings of that home. Unless `addresses` are given, it looks for no runner."""
        flags = {"home": home, "runner": "embedded" if addresses is DEFAULTS else None, **flags}
        sources = Sources(flags, {})
        preferences = SettingsPage(
            sources,
            sources.load(),
            lambda days: self.calls.add(("retain", days)),
            lambda: self.calls.add(("restart",)),
            addresses,
            home / "Documents",
        )
        self.server.offer(preferences)
        return preferences

    def emit(self, kind, **fields):
        self.room.emit({"type": kind, **fields})

    def posted(self, kind, count=1):
        return self.posts.wait(lambda message: isinstance(message, kind), count)

    def called(self, name, count=1):
        return [call[1:] for call in self.calls.wait(lambda call: call[0] == name, count)]

    def hear(self, pcm, rate):
        self.calls.add(("hear", pcm, rate))

    def hush(self):
        self.calls.add(("hush",))

    def hold(self, held):
        self.calls.add(("hold", held))

    def see(self, jpeg):
        self.calls.add(("see", jpeg))

    def blind(self):
        self.calls.add(("blind",))

    def choose(self, name, value):
        if value == "missing":
            raise Problem("There is no such voice.")
        self.room.set_status(**{name: value})
        self.calls.add(("choose", name, value))


class Caller:
    """A socket client."""

    def __init__(self, socket):
        self.socket = socket

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def read(self):
        return json.loads(self.socket.recv(PATIENCE_SECONDS))

    def next(self, kind):
        while (event := self.read())["type"] != kind:
            pass
        return event

    def settle(self):
        """Waits until all it sent has been handled, and returns what it was told meanwhile."""
        self.send("settle")
        events = []
        while "'settle'" not in (event := self.read()).get("text", ""):
            events.append(event)
        return events


@pytest.fixture
def open_stage():
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Stage(**options)))


@pytest.fixture
def stage(open_stage):
    return open_stage()


@pytest.fixture
def dial():
    with ExitStack() as stack:

        def dial(stage, query="", **options):
            address = f"ws://127.0.0.1:{stage.port}/ws{query}"
            options = {"proxy": None, "max_size": None, "close_timeout": 0.1, **options}
            return Caller(stack.enter_context(connect(address, **options)))

        yield dial


@pytest.fixture(scope="session")
def silent_speaker():
    """Variables that give Firefox a speaker of its own. With none, it neither plays nor records."""
    if not (FIREFOX and shutil.which("pulseaudio")):
        yield {}
        return
    with tempfile.TemporaryDirectory() as folder:  # short, as a socket's path must be
        env = os.environ | dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], folder)
        env |= {
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += ["-L", "module-null-sink norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
        with subprocess.Popen(command, env=env) as pulse:  # it is up long before Firefox is
            yield {"PULSE_SERVER": f"unix:{folder}/socket"}
            pulse.kill()


@pytest.fixture(scope="module")
def browser(silent_speaker):
    """`browser(*flags, microphone=WAV, camera=Y4M)` gives a browser; the same arguments, the same one.

    Its devices are fake and already allowed. Without files they give a beep and a test pattern.
    Firefox ignores the flags and the files.
    """
    names = ["firefox", "firefox-esr"] if FIREFOX else ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip(f"{names[0].title()} is not on PATH")
    browsers = {}
    with sync_playwright() as playwright:

        def launch(*flags, microphone=None, camera=None, dark=False):
            """Only Firefox needs `dark`: it cannot be given a colour scheme once it has started."""
            flags += ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
            if microphone:
                flags += (f"--use-file-for-fake-audio-capture={microphone}%noloop",)
            if camera:
                flags += (f"--use-file-for-fake-video-capture={camera}",)
            key = (flags, dark and FIREFOX)
            if key not in browsers and FIREFOX:
                scheme = {"layout.css.prefers-color-scheme.content-override": 0 if dark else 1}
                browsers[key] = playwright.firefox.launch(
                    channel="moz-firefox",
                    env=os.environ | silent_speaker,
                    executable_path=path,
                    firefox_user_prefs=FIREFOX_PREFERENCES | scheme,
                )
            elif key not in browsers:
                browsers[key] = playwright.chromium.launch(executable_path=path, args=[*QUIET_FLAGS, *flags])
            return browsers[key]

        yield launch
        for each in browsers.values():
            each.close()
