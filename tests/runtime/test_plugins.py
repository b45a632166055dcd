"""Plugins installed as real distributions on the path."""

import importlib
import sys
import threading
from queue import SimpleQueue

import pytest

from assistant.messages import Noticed
from assistant.runtime.plugins import Plugins
from assistant.work.steps import Call, Result
from assistant.work.toolbox import Toolbox

PATIENCE = 20  # seconds before a test gives up rather than hang


class Installed:
    def __init__(self, folder):
        self.folder, self.now = folder, 0.0
        self.posted, self.notices, self.toolbox = [], SimpleQueue(), Toolbox()

    def start(self, source, percepts=(), observers=(), tools=()):
        (self.folder / "doorbell.py").write_text(source)
        info = self.folder / "doorbell-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: doorbell\nVersion: 1.0\n")
        groups = {"pipeup.percepts": percepts, "pipeup.observers": observers, "pipeup.tools": tools}
        (info / "entry_points.txt").write_text(
            "".join(
                f"[{group}]\n" + "".join(f"{name} = doorbell:{name}\n" for name in names)
                for group, names in groups.items()
            )
        )
        importlib.invalidate_caches()
        plugins = Plugins(lambda: self.now, self.posted.append, self.notices.put)
        plugins.add_tools(self.toolbox.add)
        told = plugins.start()
        for thread in threading.enumerate():
            if thread.name.removeprefix("plugin ") in (*percepts, *tools):
                thread.join(PATIENCE)
        return told


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield Installed(tmp_path)
    sys.modules.pop("doorbell", None)


def test_what_a_source_yields_is_noticed_as_one_short_line(installed):
    installed.start("def door(): return ['A\\nknock', ' ', ('Smoke', 1), 'x' * 9999]", ["door"])
    assert installed.posted == [
        Noticed(0, "door", "A knock"),
        Noticed(0, "door", "Smoke", 1),
        Noticed(0, "door", "x" * 300),
    ]
    assert installed.notices.empty()


def test_a_flood_is_dropped_and_the_source_is_heard_again_later(installed, monkeypatch):
    monkeypatch.setattr(sys, "installed", installed, raising=False)
    source = "import sys\ndef door():\n yield from ['Ding'] * 15\n sys.installed.now = 61\n yield 'Dong'"
    installed.start(source, ["door"])
    assert [percept.text for percept in installed.posted] == ["Ding"] * 10 + ["Dong"]


@pytest.mark.parametrize(
    "broken",
    [
        "",
        "def broken(): yield 1 / 0",
        "def broken(): raise SystemExit",
        "def broken(): return 'Ding'",
        "def broken(): return [7, 'Ding']",
        "def broken(): return [('Ding', float('nan'))]",
    ],
)
def test_a_broken_source_is_reported_once_and_the_others_carry_on(installed, broken):
    installed.start(f"def door(): yield 'Knock'\n{broken}", ["broken", "door"])
    assert "plugin broken" in installed.notices.get(timeout=PATIENCE)
    assert installed.notices.empty()
    assert [percept.text for percept in installed.posted] == ["Knock"]


def test_an_observer_gets_copies_without_audio_until_it_raises(installed):
    source = "seen = []\ndef log(event):\n seen.append(event['type'])\n event['why'].clear()"
    (tell,) = installed.start(source, observers=["log"])
    said = {"type": "say", "why": {"score": 1}}
    for event in ({"type": "audio", "pcm": "AAAA"}, said, {"type": "heard"}, {"type": "state"}):
        tell(event)
    assert "plugin log raised KeyError" in installed.notices.get(timeout=PATIENCE)
    assert sys.modules["doorbell"].seen == ["say", "heard"]
    assert said["why"] == {"score": 1}


def test_a_stuck_observer_holds_nothing_up(installed):
    source = (
        "import threading\ngo, seen = threading.Event(), []\n"
        "def slow(event):\n go.wait()\n seen.append(event['n'])\n assert len(seen) < 1000"
    )
    (tell,) = installed.start(source, observers=["slow"])
    for number in range(5000):
        tell({"type": "state", "n": number})
    plugin = importlib.import_module("doorbell")
    plugin.go.set()
    installed.notices.get(timeout=PATIENCE)
    assert plugin.seen == list(range(1000))


def test_a_typed_function_becomes_a_tool_and_one_without_a_docstring_is_named(installed):
    source = 'import datetime\ndef year(day: datetime.date, n: int = 0):\n "Its year."\n return day.year\n'
    installed.start(f"{source}def bare(): pass", tools=["year", "bare"])
    box = installed.toolbox
    assert (box.tools["year"].about, box.tools["year"].parameters["required"]) == ("Its year.", ["day"])
    assert box.use(Call("year", {"day": "2027-01-04"})) == Result(True, "2027", outside=True)
    assert not box.use(Call("year", {"day": "soon"})).ok
    assert "bare" in installed.notices.get(timeout=PATIENCE)
