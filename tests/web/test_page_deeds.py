"""What it did, and the lists, on the page in a real browser."""

import pytest
from playwright.sync_api import expect
from web.views import AGENDA, GOAL, REMINDER

from assistant.messages import Steer, Touched

MARKUP = "<img src=x>"
expect.set_options(timeout=20_000)


@pytest.fixture
def page(browser, stage, tmp_path):
    """The started page. Any script error fails the test."""
    stage.offer(tmp_path)
    stage.room.set_status(ready=True, model={"name": "Any", "runner": "embedded", "local": True})
    faults = []
    with browser().new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.add_init_script("onpointermove = ({ x, y }) => (window.pointer = [x, y]);")
        page.goto(stage.url)
        start(page)
        yield page
    assert faults == []


def start(page):
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#model")).not_to_be_empty()


def did(stage, action, text, outcome="done", **fields):
    stage.emit("did", action=action, outcome=outcome, text=text, **fields)


def steered(stage, count):
    return [(steer.name, steer.value) for steer in stage.posted(Steer, count)]


def click_again(page):
    """The second half of a double click, on whatever is under the pointer by now."""
    if page.context.browser.browser_type.name == "chromium":
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    else:  # WebDriver BiDi has no way to give a click its count
        again = "new MouseEvent('click', { detail: 2, bubbles: true })"
        page.evaluate(f"document.elementFromPoint(...pointer).dispatchEvent({again})")


def test_a_deed_is_undone_once_and_stays_undone_in_the_history(stage, page):
    did(stage, "remind", MARKUP, id="a")
    did(stage, "list_add", "Added milk", id="b")
    did(stage, "crisis", "Gave a helpline")
    did(stage, "move", "Which one?", "asked")
    undo = page.get_by_role("button", name=f"Undo: {MARKUP}")
    expect(page.locator(".deed")).to_have_count(3)
    undo.click()
    expect(undo).to_be_disabled()
    did(stage, "undo", "Too late", "failed")
    expect(undo).to_be_enabled()
    undo.hover()
    click_again(page)
    page.get_by_role("button", name="Undo: Added milk").press("Enter")
    assert steered(stage, 2) == [("undo", "a"), ("undo", "b")]
    did(stage, "undo", "Took milk off", undid=["b", "unknown"])
    expect(page.locator("#announcer")).to_contain_text("Took milk off")
    expect(page.locator(".undone")).to_be_focused()
    lines = [f"{MARKUP}Undo", "Added milkUndone", "Which one?", "Too lateNot done", "Took milk off"]
    expect(page.locator(".deed .card")).to_have_text(lines)
    page.reload()
    start(page)
    expect(page.locator(".deed .card")).to_have_text(lines)
    stage.close()
    expect(undo).to_be_disabled()


def test_what_failed_and_what_came_of_some_work_are_labelled_plainly(stage, page):
    did(stage, "write", "That file is outside your folder", "failed")
    stage.emit("say", utterance=1, reason="result", text="May I write total.txt?")
    stage.emit("agenda", **AGENDA | {"work": [GOAL | {"status": "failed"}]})
    expect(page.locator(".deed b")).to_have_text("Not done")
    expect(page.locator(".deed .unseen")).to_have_text("Not done:")
    expect(page.locator("#conversation .reason")).to_have_text("About some work")
    page.get_by_role("button", name="Agenda").click()
    expect(page.locator("#work-7 > .fine")).to_have_text("Job · Not done")


def test_a_double_click_removes_one_reminder_or_item(stage, page):
    reminders = [REMINDER, REMINDER | {"id": "5", "text": "Stretch"}]
    items = [{"id": "12", "text": "milk"}, {"id": "13", "text": MARKUP}, {"id": "14", "text": "tea"}]

    def plan():
        lists = [{"name": "shopping", "items": items}, {"name": "to do", "items": []}]
        stage.emit("agenda", **AGENDA | {"reminders": reminders, "lists": lists})

    plan()
    page.get_by_role("button", name="Agenda · 2 reminders · 2 lists").click()
    for name, rows in (("Cancel: Take the bread", reminders), ("Tick off: milk", items)):
        button = page.get_by_role("button", name=name)
        button.click()
        del rows[0]
        plan()
        expect(button).to_have_count(0)
        click_again(page)
    page.get_by_role("button", name="Tick off: tea").press("Space")
    assert steered(stage, 3) == [("remove", "4"), ("remove", "12"), ("remove", "14")]
    items.pop()
    plan()
    expect(page.locator(".items li")).to_have_text([MARKUP])
    expect(page.locator(".items li")).to_be_focused()


def test_the_page_follows_the_record_being_switched_by_voice(stage, page):
    for off in (True, False):
        stage.room.set_status(off_record=off)
        expect(page.locator("#off-record")).to_have_attribute("aria-pressed", str(off).lower())
    did(stage, "quiet", "Quiet until 10:00 am", id="a")
    page.get_by_role("button", name="Undo").click()
    stage.posted(Steer)  # so anything that it sent earlier has arrived
    assert [call for call in stage.calls if call[0] == "choose"] == []


def test_a_focus_session_is_shown_and_can_be_ended(stage, page):
    session = {"id": "7", "text": MARKUP, "until": "2027-01-04T09:40:00+00:00", "every": 900}
    stage.emit("agenda", **AGENDA | {"focus": session})
    expect(page.locator("#presence-words")).to_contain_text("Focus until")
    page.get_by_role("button", name="focus until").click()
    expect(page.locator("#agenda")).to_contain_text("check-in every 15\u00a0min")
    page.get_by_role("button", name=MARKUP).click()
    assert steered(stage, 1) == [("remove", "7")]


def test_a_line_leads_to_its_thought_which_shows_its_source(stage, page):
    stage.emit("thought", text="Those two overlap.", source=MARKUP, id="clash 1 2")
    stage.emit("say", utterance=1, reason="thought", text="They overlap.", thought="clash 1 2")
    page.get_by_role("button", name="See the thought").click()
    expect(page.locator("#thought-lines li:focus")).to_have_text(f"Those two overlap.{MARKUP}")


def test_pressing_start_tells_the_loop_that_someone_is_here(stage, page):
    assert len(stage.posted(Touched, 1)) == 1


def test_the_page_says_when_it_waits_for_a_runner_to_load(stage, page):
    stage.emit("progress", what="Waiting for Ollama to load m", done=0, total=0)
    expect(page.locator("#progress")).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("Waiting for Ollama")
    stage.emit("progress", what="Waiting for Ollama to load m", done=1, total=1)
    expect(page.locator("#progress")).to_be_hidden()


def test_firefox_plays_at_its_default_rate_so_that_it_cancels_the_echo(stage, page):
    page.add_init_script("""
        Object.defineProperty(navigator, "userAgent", { value: "Gecko/20100101 Firefox/140.0" });
        const Real = AudioContext;
        window.rates = [];
        window.AudioContext = class extends Real {
          constructor(options) { super(options); rates.push(options?.sampleRate ?? "default"); }
        };""")
    page.reload()
    start(page)
    assert set(page.evaluate("rates")) == {"default"}
