"""The inspection page and its routes, on a real home."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from lived import Lived, holds
from playwright.sync_api import expect
from web.views import view

from assistant.messages import Steer

expect.set_options(timeout=20_000)


@pytest.fixture
def life(tmp_path, stage):
    with Lived(tmp_path / "home") as life:
        life.dream(life.talk("I keep <b>ferrets</b>", "Lively pets."), "The user keeps ferrets.")
        life.talk("I hid it in Zanzibar", "Far away.")
        stage.server.inspect(life.controls)
        yield life


@pytest.fixture
def mind(stage, page):
    """The view behind the open Mind tab. The page follows changes to it."""
    shown = view()
    stage.view = shown
    stage.room.set_status(ready=True)
    page.get_by_role("link", name="Mind").click()
    expect(page.locator("#workspace li")).to_have_count(2)
    return shown


@pytest.fixture
def page(browser, stage, life):
    faults = []
    with browser().new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("websocket", lambda socket: faults.append(socket.url))
        page.goto(f"{stage.url}inspect#memory")
        yield page
    assert faults == []


def call(stage, route, body, method="POST", **headers):
    with closing(HTTPConnection("127.0.0.1", stage.port)) as connection:
        headers = {"Content-Type": "application/json", **headers}
        connection.request(method, f"/inspect/{route}", json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_the_routes_wait_for_the_controls(stage):
    status, why = call(stage, "search", {"text": ""})
    assert status == 503 and why.startswith("Pipeup is still opening")
    assert call(stage, "mind", None, "GET") == (503, "Pipeup is still starting.\n")


def test_only_a_sound_post_from_the_page_forgets(stage, life):
    words = {"text": "zanzibar"}
    assert call(stage, "forget", words, "GET")[0] == 405
    assert call(stage, "forget", words, Origin="http://127.0.0.1:1")[0] == 403
    assert call(stage, "forget", words, **{"Content-Type": "text/plain"})[0] == 415
    assert call(stage, "forget", {}, **{"Content-Length": "400000"})[0] == 413
    for body in ([], {"text": 5}, {"text": " "}, {"text": "z" * 20_001}):
        assert call(stage, "forget", body)[0] == 400
    assert call(stage, "delete", {"id": 10**30})[0] == 400
    assert holds(life.path, "zanzibar")


def test_export_downloads_the_record_the_transcript_and_the_memory(page, life):
    page.get_by_role("button", name="Export").click()
    files = []
    for name in ("Record, to verify", "Transcript, to read", "Memory, with facts and notes"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        files.append(download.value.path().read_bytes())
    assert files[0] == (life.path / "record.jsonl").read_bytes()
    assert b"You: I hid it in Zanzibar" in files[1]
    assert b'"text": "I hid it in Zanzibar' in files[2]


def test_only_a_sound_post_from_the_page_steers(stage):
    reset = {"name": "mood", "value": ""}
    assert call(stage, "steer", reset, "GET")[0] == 405
    assert call(stage, "steer", reset, Origin="http://127.0.0.1:1")[0] == 403
    assert call(stage, "mind", None, "GET", Origin="http://127.0.0.1:1")[0] == 403
    assert call(stage, "steer", reset, **{"Content-Type": "text/plain"})[0] == 415
    refusal = "That was refused: the value of initiative must be a number from 0 to 1.\n"
    assert call(stage, "steer", {"name": "initiative", "value": 2}) == (400, refusal)
    assert call(stage, "steer", reset)[0] == 200
    assert stage.posts == [Steer(0.0, "mood", "")]


def test_the_mind_is_shown_as_text_with_its_figures_and_fits_a_phone(page, mind):
    page.set_viewport_size({"width": 380, "height": 700})
    for card, words in {
        "On its mind": "said <i>fine</i> while sadwords and facenew, on the subject, recent, emotional",
        "Waiting to say": "71 points, and it needs 52 to speak",
        "Guesses": "3 times out of 4A pattern",
        "Mood": "It keeps answers under about 150 words. Its tone is warm.",
        "What it wants": "to keep in touch80%",
    }.items():
        expect(page.get_by_role("region", name=card)).to_contain_text(words)
    expect(page.locator("#workspace .lost")).to_contain_text("The talk is on Friday")
    expect(page.get_by_role("img", name="Cheer 60% and liveliness 50%: content")).to_be_visible()
    expect(page.get_by_role("img", name="ranged from 30 to 60")).to_be_visible()
    mind["drives"]["connection"], mind["mood"]["effects"]["temperature"] = 0.1, 0.87
    expect(page.get_by_role("img", name="ranged from 10 to 80")).to_be_visible()
    expect(page.locator("#mood-about")).to_contain_text("chooses its words more freely")
    expect(page.locator("#life")).to_have_text("With you since January 4, 2027")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_live_change_leaves_the_control_in_use_alone(page, mind):
    remove = page.get_by_role("button", name="Remove: At most 9 words")
    remove.focus()
    mind.update(standing=mind["standing"][1:], off=["drives", "checks"])
    expect(page.locator("#standing li")).to_have_count(1)
    expect(remove).to_be_focused()
    expect(page.get_by_role("region", name="What it wants").get_by_text("Off", exact=True)).to_be_visible()
    expect(page.get_by_text("Off: checks")).to_be_visible()
    page.get_by_label("Choose a mood").focus()
    page.get_by_label("Choose a mood").select_option("creative")
    mind["focus"] = "lunch"
    expect(page.locator("#focus")).to_contain_text("lunch")
    expect(page.get_by_label("Choose a mood")).to_have_value("creative")


def test_the_minds_controls_reach_the_loop(stage, page, mind):
    page.get_by_label("Choose a mood").select_option("joyful")
    page.get_by_role("button", name="Reset").click()
    for button, answer in [
        ("Remove: At most", "Leave it"),
        ("Remove: When you say", "Remove it"),
        ("Stop focusing", "Drop it"),
    ]:
        page.get_by_role("button", name=button).click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
    sent = {(steer.name, steer.value) for steer in stage.posted(Steer, 4)}
    assert sent == {("mood", "joyful"), ("mood", ""), ("remove", "3"), ("unfocus", "")}


def test_a_memory_is_chosen_from_the_graph_or_its_list_and_deleted(page, life):
    page.locator("#graph .node", has_text="Zanzibar").locator("circle").last.click()
    expect(page.locator("#chosen")).to_contain_text("I hid it in Zanzibar")
    expect(page.locator("#graph .inferred_from")).to_have_count(1)
    page.get_by_text("As a list").click()
    expect(page.locator("#graph-list")).to_contain_text("Learned from “I keep <b>ferrets</b>”")
    page.get_by_role("button", name="The user keeps ferrets.").press("Enter")
    page.locator("#chosen").get_by_role("button", name="Erase").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.locator("#graph .node")).to_have_count(1)  # the fact took its turn along
    expect(page.locator("#chosen")).to_be_empty()
