"""Each tool, from a spoken request to a spoken answer."""

import json
import sys
from contextlib import closing
from types import SimpleNamespace

from story import Story

from assistant.messages import Steer
from assistant.work.look import looking
from assistant.work.toolbox import Toolbox, open_toolbox

SERVER = """
from mcp.server import MCPServer
server = MCPServer("desk", log_level="CRITICAL")
server.add_tool(lambda: "Seven.", name="roll_dice", description="Rolls two dice.")
server.run()
"""


def asked(toolbox, words, arguments=None):
    """The model answers with the last line of outside content that it was shown."""

    def reply(request):
        quoted = [line[2:] for line in request.messages[-1]["content"].splitlines() if line.startswith("> ")]
        return json.dumps(arguments) if request.schema else "".join(quoted[-1:])

    story = Story(toolbox=toolbox)
    story.model.dream, story.model.reads = reply, {"desk tool": "do: desk_roll_dice()"}
    story.says(0, words)
    story.until(15)
    return story


def after_a_yes(story):
    assert not story.recorded("call")
    (question,) = story.of("agenda")[-1]["questions"]
    story.post(16, Steer, "allow", question["id"])
    story.until(40)
    return story.texts("say")[-1]


def test_a_search_is_answered_from_its_results(site):
    hit = {"title": "Towers", "url": "http://site.test", "content": "It is in Dubai."}
    site.pages["/search"] = 200, {}, json.dumps({"results": [hit]}).encode()
    story = asked(site.box(), "Search the web for the tallest building.")
    assert story.texts("say") == ["From a web search: It is in Dubai."]


def test_a_page_is_fetched_but_not_from_a_private_address_that_it_points_to(site):
    site.pages["/hours"] = 200, {}, b"Open at nine."
    site.pages["/moved"] = 302, {"Location": site.url("/hours", "other.test")}, b""
    assert asked(site.box(), f"Fetch {site.url('/hours')}").texts("say") == ["From site.test: Open at nine."]
    assert "private network" in asked(site.box(), f"Fetch {site.url('/moved')}").texts("say")[0]
    assert [each.path for each in site.seen] == ["/hours", "/moved"]


def test_a_command_runs_after_a_yes(tmp_path):
    with closing(open_toolbox(tmp_path / "home", folder=tmp_path, shell=True, notice=print)) as box:
        story = asked(box, "Run the command echo hello.", {"command": "echo hello"})
        assert after_a_yes(story) == "From the command: hello"


def test_it_looks_at_what_is_held_up():
    runner = SimpleNamespace(local=True, model="m", url="http://model.test/v1")
    chat = SimpleNamespace(sees=True, runner=runner, stream=lambda request, _: [request.jpeg.decode()])
    box = Toolbox([looking(chat, SimpleNamespace(seeing=True, jpeg=lambda: b"A mug."))])
    assert asked(box, "What am I holding?").texts("say") == ["From the camera: A mug."]


def test_an_mcp_tool_that_was_waited_for_serves_the_first_turn(tmp_path):
    servers = {
        "desk": {"command": sys.executable, "args": ["-c", SERVER]},
        "broken": {"command": str(tmp_path / "missing")},
        "off": {"url": "http://127.0.0.1/mcp"},  # the web is off, so it is not waited for
    }
    with closing(open_toolbox(tmp_path, servers=servers, notice=print)) as box:
        box.wait()
        story = asked(box, "Can you roll the dice with the desk tool?")
        assert after_a_yes(story) == "From desk roll dice: Seven."
        assert "Rolls two dice" not in story.prompt("system")[0]  # a server wrote that
