"""The Witness tab against the real app, with the scripted stand-in as its model."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from command import dial, next_event, ready, started
from lived import Lived
from playwright.sync_api import expect

from assistant.web import witnessing

expect.set_options(timeout=20_000)


def get(stage, route):
    with build_opener(ProxyHandler({})).open(f"{stage.url}inspect/{route}") as response:
        return json.load(response)


def test_polling_does_not_measure_again_and_bad_questions_are_refused(stage, tmp_path, monkeypatch):
    reports, report = [], witnessing.report
    monkeypatch.setattr(witnessing, "report", lambda *life: reports.append(life) or report(*life))
    with Lived(tmp_path) as life:
        stage.server.inspect(life.controls)
        assert get(stage, "index") == get(stage, "index") and len(reports) == 1
        for route in ("entries?layer=soul", "entries?before=-1", "entries?before=0", "timeline?period=ever"):
            with pytest.raises(HTTPError, match="400") as refusal:
                get(stage, route)
            refusal.value.close()


def test_the_tab_follows_a_running_life_and_fits_a_phone(browser, tmp_path):
    with Lived(tmp_path) as life:
        for text in ("I keep ferrets", "My sister plays trombone", "We painted the boat"):
            life.talk(text)
        life.memory.describe("I should be brief.", life.now)
        life.memory.describe("I should be <i>playful</i>.", life.now)
    with started(tmp_path, "--mock", "--text-only") as app, browser().new_context() as context:
        url, faults, page = ready(app), [], context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.set_viewport_size({"width": 380, "height": 700})
        page.goto(f"{url}inspect#witness")
        expect(page.locator(".measures li")).to_have_count(9)
        expect(page.locator("#checks li", has_text="Unchanged")).to_contain_text("100")
        expect(page.locator("#answers").get_by_text("Not measured")).to_have_count(4)
        expect(page.locator("#versions li").first).to_contain_text("I should be <i>playful</i>.")

        page.get_by_role("button", name="Ask it").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("progressbar")).to_be_hidden()

        page.get_by_label("Kind of entry").select_option("perception")
        with dial(url) as socket:
            socket.send(json.dumps({"type": "text", "text": "Now <b>this</b>"}))
            next_event(socket, "heard")
        expect(page.locator("#entries li").first).to_contain_text("Now <b>this</b>")
        expect(page.locator("#entries li")).to_have_count(4)
        raw = page.locator("#entries li").first.get_by_text("spoken: false")
        expect(raw).to_be_hidden()
        page.get_by_label("Technical details").check()
        expect(raw).to_be_visible()
        expect(page.locator("#timeline-key")).to_contain_text("Awake")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380

        page.get_by_role("link", name="Mind").click()
        expect(page.locator("#entries li")).to_have_count(0)
        assert faults == []
