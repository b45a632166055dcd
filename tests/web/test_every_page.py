"""Each page, light and wide and then dark and narrow: usable by all, with no errors, and self-contained."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from lived import Lived
from playwright.sync_api import expect
from web.views import AGENDA, BECAUSE, GOAL, PONDER, REMINDER, view

TIME = "2027-01-04T09:40:00+00:00"
DAY = {
    "reminders": [REMINDER],
    "lists": [{"name": "shopping", "items": [{"id": "1", "text": "milk"}]}],
    "today": [{"text": "Design review", "start": TIME, "source": "calendar"}],
    "focus": {"id": "9", "text": "The report", "until": TIME, "every": 900},
    "work": [GOAL, PONDER],
    "questions": [{"id": "1", "text": "Write total.txt?"}],
}
GRAVE_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""
expect.set_options(timeout=20_000)


@pytest.fixture(params=[("light", 1200), ("dark", 380)], ids=["light", "dark"])
def page(request, browser, stage):
    scheme, width = request.param
    stage.room.set_status(
        ready=True, audio="page", model={"name": "Any", "runner": "embedded", "local": True}
    )
    faults, requests = [], []
    chosen = browser(dark=scheme == "dark")
    colours = {"color_scheme": scheme} if chosen.browser_type.name == "chromium" else {}
    with chosen.new_context(viewport={"width": width, "height": 800}, **colours) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: requests.append(sent.url))
        yield page
        assert page.evaluate(f"matchMedia('(prefers-color-scheme: {scheme})').matches")
    assert faults == []
    assert requests and [url for url in requests if not url.startswith(stage.url)] == []


def check(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    assert page.evaluate(GRAVE_FINDINGS) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_opening_the_conversation_and_the_settings(page, stage, tmp_path):
    stage.offer(tmp_path, calendar=["work.ics"])
    page.goto(stage.url)
    expect(page.locator("#opening-model")).not_to_be_empty()
    check(page)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#starters")).to_be_visible()
    stage.emit("thought", text="They seem busy.")
    page.get_by_role("button", name="Thoughts", exact=True).click()
    expect(page.locator("#thought-lines li")).to_be_visible()
    check(page)

    stage.emit("heard", text="Add milk")
    stage.emit("did", action="list_add", outcome="done", text="Added milk", id="a")
    stage.emit("did", action="move", outcome="failed", text="No such reminder")
    stage.emit("say", utterance=1, reason="reply", text="In May.", sources=[{"text": "May", "time": TIME}])
    stage.emit("say", utterance=2, reason="follow_up", text="How was it?", because=BECAUSE)
    stage.emit("error", text="The model is not answering.")
    stage.emit("agenda", **AGENDA | DAY)
    page.locator(".why summary").click()
    page.get_by_role("button", name="Off the record").click()
    page.get_by_role("button", name="Agenda").click()
    expect(page.locator("#today")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Settings").click()
    expect(page.locator("#calendars li")).to_be_visible()
    check(page)


@pytest.fixture
def life(tmp_path):
    with Lived(tmp_path) as life:
        life.witness("vitality", "heartbeat", {"level": 90, "next": 60})
        life.dream(life.talk("I keep ferrets", "Lively pets."), "You keep ferrets.")
        life.witness("vitality", "spent", {"on": "summary", "cost": 20, "level": 70})
        yield life


def test_each_tab_of_the_inspection_page(life, page, stage):
    stage.server.inspect(life.controls)
    stage.view = view()
    page.goto(f"{stage.url}inspect")
    for tab, last in {"Mind": "#workspace li", "Memory": "#graph .node", "Record": "#checks li"}.items():
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator(last).first).to_be_visible()
        check(page)
    expect(page.get_by_role("img", name="Its energy was 70 of 100 at the lowest")).to_be_visible()
