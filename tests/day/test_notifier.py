"""Against a message bus of its own, with a stand-in for the desktop on it."""

import asyncio
import shutil
import subprocess
from queue import SimpleQueue

import pytest

from assistant.runtime.notifier import Notifier

pytestmark = pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="needs dbus-daemon")
NAME = "org.freedesktop.Notifications"
CONFIG = """<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def bus(tmp_path, monkeypatch):
    (config := tmp_path / "bus.conf").write_text(CONFIG)
    command = ["dbus-daemon", f"--config-file={config}", "--print-address", "--nofork"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()


def test_lines_arrive_as_plain_text(bus):
    from dbus_fast.aio import MessageBus
    from dbus_fast.service import ServiceInterface, method

    async def shown():
        bodies = asyncio.Queue()

        class Desktop(ServiceInterface):
            @method()
            def GetServerInformation(self) -> "ssss":  # noqa: F821
                return ["Stand-in", "Pipeup", "1", "1.2"]

            @method()
            def GetCapabilities(self) -> "as":  # noqa: F722
                return ["body", "body-markup"]

            @method()
            def Notify(self, app: "s", id: "u", icon: "s", title: "s", body: "s", actions: "as", hints: "a{sv}", wait: "i") -> "u":  # noqa: E501, F722, F821 # fmt: skip
                bodies.put_nowait((title, body))
                return bodies.qsize()

        connection = await MessageBus().connect()
        connection.export("/org/freedesktop/Notifications", Desktop(NAME))
        await connection.request_name(NAME)
        notify = Notifier("Pipeup", lambda _: None)
        notify("Tea <b>now</b>")
        notify("Again")
        return [await asyncio.wait_for(bodies.get(), 30) for _ in range(2)]

    assert asyncio.run(shown()) == [("Pipeup", "Tea &lt;b&gt;now&lt;/b&gt;"), ("Pipeup", "Again")]


def test_a_desktop_without_notifications_is_told_of(bus):
    notices = SimpleQueue()
    notify = Notifier("Pipeup", notices.put)
    notify("Tea")
    assert "keep a page open" in notices.get(timeout=30)
