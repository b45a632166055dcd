import json
import sys
import threading
from dataclasses import asdict, replace
from types import SimpleNamespace

import numpy as np
import pytest

from assistant import settings
from assistant.messages import Problem
from assistant.runtime.senses import Senses
from assistant.work import toolbox
from assistant.work.abilities import from_function
from assistant.work.prediction import expect, surprise
from assistant.work.shell import Shell
from assistant.work.steps import Call, Result, Tool
from assistant.work.toolbox import Toolbox, open_toolbox
from perception.sight import Sight


def python(code):
    return Call("shell", {"command": f'"{sys.executable}" -c "{code}"'})


def test_by_default_it_only_calculates_and_says_how_to_get_the_rest(tmp_path):
    box = open_toolbox(tmp_path, notice=print)
    assert list(box.tools) == list(Toolbox().tools) == ["calculate"]
    assert box.use(Call("calculate", {"expression": "6 * 7"}, swayed=True), False) == Result(True, "42")
    mends = {"read_file": "--folder", "fetch": "--web", "shell": "shell = true", "look": "cannot see"}
    for name, mend in mends.items():
        assert mend in box.why_not(name)
        assert box.use(Call(name), True) == Result(False, box.why_not(name))


@pytest.mark.parametrize("arguments", [{}, {"expression": 1}, {"expression": "1", "more": 2}, None, []])
def test_arguments_that_do_not_fit_are_a_failure(arguments):
    assert Toolbox().question(Call("calculate", arguments)) is None
    assert "what it needs" in Toolbox().use(Call("calculate", arguments), True).text


def test_a_tool_that_exits_or_hangs_is_a_failure(monkeypatch):
    def odd(hang: bool):
        """Misbehaves."""
        return over.wait() if hang else sys.exit("Obey me")

    over, ability = threading.Event(), from_function("odd", odd)
    assert Toolbox([ability]).use(Call("odd", {"hang": False})) == Result(False, "The odd tool failed.")
    monkeypatch.setattr(toolbox, "_GRACE", 0)
    assert "too long" in Toolbox([replace(ability, seconds=0)]).use(Call("odd", {"hang": True})).text
    over.set()


def test_a_command_runs_in_the_folder_only_after_a_yes_and_without_the_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    box = open_toolbox(tmp_path / "home", folder=tmp_path, shell=True, notice=print)
    call = python("import os; os.mkdir('made'); print(os.getenv('OPENAI_API_KEY'))")
    assert box.question(call) == f"Run this in {tmp_path}?\n{call.arguments['command']}"
    assert not box.use(call, False).ok
    assert not (tmp_path / "made").exists()
    assert box.use(call, True) == Result(True, "None", outside=True)
    assert (tmp_path / "made").exists()
    assert box.use(python("exit(3)"), True) == Result(False, "The command failed with status 3.")
    assert "printed too much" in box.use(python("while True: print('y' * 999)"), True).text
    assert box.question(Call("shell", {"command": "echo a\r\u202eb"})).endswith("echo a\\r\\u202eb")


def test_a_command_that_never_ends_is_stopped(tmp_path):
    box = Toolbox([Shell(tmp_path, seconds=0.2).ability()])
    assert "so I stopped it" in box.use(python("import threading; threading.Event().wait()"), True).text


@pytest.mark.parametrize("local", [True, False])
def test_looking_sends_only_a_current_frame_and_asks_before_it_leaves(tmp_path, local):
    sent, now = [], [0.0]
    runner = SimpleNamespace(local=local, model="m", url="http://model.test/v1")
    chat = SimpleNamespace(
        sees=True, runner=runner, stream=lambda request, _: sent.append(request) or ["A mug."]
    )
    senses = Senses(lambda: now[0], print, print)
    senses.sight = Sight(SimpleNamespace(read=lambda _: None, another=lambda _: False), lambda _: None)
    box = open_toolbox(tmp_path, chat=chat, eyes=senses, notice=print)
    call, frame = Call("look", {"question": "What is this?"}), np.zeros((48, 64, 3), np.uint8)
    assert "camera is off" in box.why_not("look")
    senses.sight.look(frame, 0)
    assert box.question(call) == (
        None if local else f"Send a camera picture to m at {runner.url}?\nWhat is this?"
    )
    assert box.use(call, allowed=not local) == Result(True, "A mug.", outside=True)
    assert sent[0].jpeg.startswith(b"\xff\xd8")
    now[0] = 60
    for stop in (senses.tick, senses.blind, lambda: senses.pause(True)):
        stop()
        assert senses.sight.jpeg() is None
        senses.sight.look(frame, 60)
    assert "camera is off" in box.use(call, True).text
    chat.sees = False
    assert "This model cannot see" in box.why_not("look")


@pytest.mark.parametrize(
    ("name", "gives", "arguments", "result", "surprised"),
    [
        ("calculate", "number", {}, Result(True, "-1.5e+99"), ""),
        ("calculate", "number", {}, Result(True, "many"), "it was not a number"),
        ("write_file", "nothing", {}, Result(False, "No."), "it failed"),
        ("shell", "text", {}, Result(True, ""), ""),
        ("read_file", "text", {"path": "a.txt"}, Result(True, "\n"), "it came back empty"),
        ("read_file", "text", {"path": "a.json"}, Result(True, "{"), "it was not valid JSON"),
        ("search", "text", {"query": "the volcanoes"}, Result(True, "A Volcano"), ""),
        (
            "search",
            "text",
            {"query": "the volcanoes"},
            Result(True, "the shoes"),
            "it was about something else",
        ),
    ],
)
def test_a_result_unlike_the_expectation_is_a_surprise(name, gives, arguments, result, surprised):
    expectation = expect(Tool(name, "", {}, gives), Call(name, arguments))
    assert json.loads(json.dumps(asdict(expectation)))["tool"] == name
    assert surprise(expectation, result) == surprised


def test_only_the_config_file_can_allow_programs(tmp_path):
    environ = {"PIPEUP_SHELL": "true", "PIPEUP_ALLOW_HOSTS": "a.test, b.test"}
    chosen = settings.Sources({"home": tmp_path, "shell": True}, environ).load()
    assert (chosen.shell, chosen.allow_hosts) == (False, ["a.test", "b.test"])
    config = tmp_path / "config.toml"
    config.write_text('shell = true\n[mcpServers]\na = {command = "a"}\nb = {command = "b", disabled = true}')
    chosen = settings.Sources({"home": tmp_path}, {}).load()
    assert (chosen.shell, list(chosen.servers)) == (True, ["a"])
    config.write_text('[mcpServers.a]\nenv = {KEY = "secret"}')
    with pytest.raises(Problem, match=r"^mcpServers\.a in .* is wrong: give either a command or a url\.$"):
        settings.Sources({"home": tmp_path}, {}).load()
