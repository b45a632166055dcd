"""The Memory tab in a real browser, and its routes, on a real home."""

import json
from contextlib import contextmanager

import pytest
from lived import Lived, holds
from playwright.sync_api import expect
from web.test_inspect import call
from web.views import view

from assistant.memory.recollection import Note

NURSE = "Your sister Marguerite is a nurse."
STORED = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"
expect.set_options(timeout=20_000)


@pytest.fixture
def life(tmp_path, stage):
    @contextmanager
    def forgetting():
        yield
        stage.room.restore([])

    with Lived(tmp_path / "home", forgetting=forgetting) as life:
        learn(life, "my sister <b>Marguerite</b> is a nurse", NURSE, "sister", "job")
        learn(life, "peanuts bring me out in hives", "You are allergic to peanuts.", "you", "health")
        stage.server.inspect(life.controls)
        yield life


@pytest.fixture
def visit(browser, stage, life):
    faults = []
    with browser().new_context() as context:

        def visit(path="inspect#memory"):
            page = context.new_page()
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error))
            page.goto(stage.url + path)
            return page

        yield visit
    assert faults == []


def learn(life, said, fact, about, topic):
    return life.memory.facts.add(fact, about, topic, life.talk(said)).memory


def row(page, text):
    return page.locator("#memories .memory", has=page.locator(".body .words", has_text=text))


def browse(stage, **body):
    status, answer = call(stage, "browse", body)
    assert status == 200, answer
    return json.loads(answer)


def texts(shelf):
    return [each["text"] for each in shelf["memories"]]


def test_facts_come_first_by_person_and_topic_with_history_set_apart(visit, life):
    old = learn(life, "i love olives", "You love olives.", "you", "food")
    new = learn(life, "i hate olives", "You hate olives.", "you", "food")
    life.memory.supersede([old.id], new.id)
    learn(life, "she has asthma", "Your sister has asthma.", "Sister", "health")
    life.dream(life.talk("I keep ferrets"), "The user keeps ferrets.")
    life.memory.add([Note("The boiler is in the loft")], life.now)
    page = visit()
    page.set_viewport_size({"width": 380, "height": 700})
    expect(page.locator("#facts :is(h3, h4, .words)")).to_have_text(
        [
            *("You", "food", "You hate olives.", "health", "You are allergic to peanuts."),
            *("Sister", "health", "Your sister has asthma.", "job", NURSE),
            *("Other things", "The user keeps ferrets."),
        ]
    )
    expect(row(page, "You love olives.")).to_be_hidden()
    page.get_by_text("No longer true").click()
    expect(page.locator("#history")).to_contain_text("You love olives.Replaced by “You hate olives.”")
    expect(page.locator("#said .memory").first).to_contain_text("The boiler is in the loftYour note")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_fact_is_found_traced_corrected_and_erased(visit, life):
    page = visit()
    page.get_by_label("Search memories").fill("JOB margu")
    page.keyboard.press("Enter")
    expect(page.locator("#memories .words")).to_have_text([NURSE])
    row(page, NURSE).get_by_role("button", name="Source").press("Enter")
    expect(row(page, NURSE).locator(".quote")).to_contain_text("my sister <b>Marguerite</b> is a nurse")
    expect(row(page, NURSE).locator(".quote")).to_contain_text("2027")
    page.get_by_label("Search memories").clear()
    row(page, NURSE).get_by_role("button", name="Correct").press("Enter")
    page.get_by_label("The right words").fill("Your sister is a midwife.")
    page.get_by_role("button", name="Save").press("Enter")
    expect(page.locator("#found")).to_be_focused()
    expect(page.locator(".person", has_text="midwife").locator("h3")).to_have_text("sister")
    row(page, "midwife").get_by_role("button", name="Erase").click()
    page.keyboard.press("Enter")  # the safe answer has the focus
    assert holds(life.path, "midwife")
    row(page, "midwife").get_by_role("button", name="Erase").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.locator("#found")).to_contain_text("Erased")
    assert not holds(life.path, "midwife") and "midwife" not in page.content()


def test_every_memory_is_on_exactly_one_page(stage, life):
    for n in range(70):
        learn(life, f"turn {n}", f"Fact {n}", ["you", "Émile", "dog", ""][n % 4], f"topic {n % 3}")
    life.memory.outdate([each.memory.id for each in life.memory.facts.all()[:25]])
    seen = [
        each["id"]
        for shelf in ("facts", "history", "said")
        for number in range(browse(stage)[shelf]["pages"])
        for each in browse(stage, pages={shelf: number + 1})[shelf]["memories"]
    ]
    assert sorted(seen) == sorted(each.id for each in life.memory.recent(1000))
    assert browse(stage, pages={"said": 10**30})["said"]["page"] == 8


def test_any_words_can_be_searched_for_and_unsound_requests_are_refused(stage, life):
    life.memory.add([Note("東京に住んでいる"), Note('Émile owes 100% of the "rent"')], life.now)
    for query, found in {"住んで": 1, "ÉMILE": 1, '"rent': 1, "%": 1, "nurses": 1, "\0 NOT ( *": 0}.items():
        assert browse(stage, text=query)["said"]["total"] == found, query
    assert "You are allergic to peanuts." in [
        each["text"] for each in browse(stage, text="am I allergic to anything")["closest"]
    ]
    assert texts(browse(stage, text="sister", keep={"facts": [10**30]})["facts"]) == [NURSE]
    for body in ({"pages": {"facts": 0}}, {"pages": {"attic": 1}}, {"keep": {"said": ["1"]}}, {"text": 5}):
        assert call(stage, "browse", body)[0] == 400
    assert call(stage, "forget", {"text": "peanuts", "keys": "all"})[0] == 400


def test_the_pages_are_turned_by_keyboard(visit, life):
    life.memory.add([Note(f"Note {n}") for n in range(500)], life.now)
    page = visit()
    pager = page.get_by_role("navigation", name="Pages of what you said")
    pager.get_by_role("button", name="Next").press("Enter")
    expect(page.locator("#said .words").first).to_have_text("Note 489")
    expect(pager.get_by_role("button", name="Next")).to_be_focused()
    pager.get_by_label("Page").select_text()
    page.keyboard.type("999")
    page.keyboard.press("Enter")
    expect(page.locator("#said .words").last).to_contain_text("Marguerite")
    expect(pager.get_by_label("Page")).to_have_value("51")


def test_live_changes_leave_a_correction_alone_even_when_they_push_it_off_the_page(visit, life):
    page = visit()
    row(page, NURSE).get_by_role("button", name="Correct").click()
    page.get_by_label("The right words").fill("Your sister is a mid")
    for n in range(40):
        learn(life, f"turn {n}", f"Fact {n}", "you", "things")
    life.controls.forget("peanuts")
    expect(page.locator("#facts .count")).to_have_text("41")
    expect(row(page, "peanuts")).to_have_count(0)
    page.keyboard.type("wife.")
    expect(page.get_by_label("The right words")).to_have_value("Your sister is a midwife.")


def test_only_ticked_matches_are_forgotten_and_whole_words_begin_ticked(visit, life):
    life.talk("Ben is my neighbour", "Far away.")
    life.talk("I owe Ben a ladder")
    life.talk("I get housing benefit")
    page = visit()
    page.get_by_label("Words to forget").fill("ben")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox", name="neighbour")).to_be_checked()
    expect(page.get_by_role("checkbox", name="housing benefit")).not_to_be_checked()
    page.keyboard.press("Enter")  # the safe answer has the focus
    expect(page.locator("#forgot")).to_have_text("Nothing was erased.")
    page.get_by_role("button", name="Preview").click()
    for words in ("neighbour", "ladder"):
        page.get_by_role("checkbox", name=words).press("Space")
    expect(page.get_by_role("button", name="Forget for good")).to_be_disabled()
    page.get_by_role("checkbox", name="neighbour").check()
    page.get_by_role("button", name="Forget for good").click()
    expect(page.locator("#forgot")).to_have_text("Forgot 2 record entries and 1 memory.")
    expect(page.locator("body")).not_to_contain_text("neighbour")
    assert not holds(life.path, "neighbour")
    assert holds(life.path, "housing benefit") and holds(life.path, "ladder")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#verdict")).to_contain_text("2 redacted")


def test_what_is_forgotten_leaves_every_open_page_and_the_browser(visit, stage, life):
    stage.view = view() | {"focus": "Marguerite"}
    stage.room.set_status(ready=True)
    talk = visit("")
    talk.get_by_role("button", name="Start").click()
    talk.locator("#worry").click()
    stage.view["standing"] = [{"id": "1", "kind": "follow_up", "text": "Ask about Marguerite", "said": ""}]
    talk.get_by_label("Message").fill("Who is Marguerite?")
    talk.keyboard.press("Enter")
    stage.posts.wait(lambda message: hasattr(message, "text"))
    stage.emit("heard", text="Who is Marguerite?")
    stage.emit("thought", text="Marguerite again")
    stage.emit("did", action="remind", outcome="done", text="Ring Marguerite", id="1")
    source = {"id": 1, "text": NURSE, "time": life.now.isoformat()}
    stage.emit("say", text="Your sister.", utterance=1, reason="reply", sources=[source])
    expect(talk.locator("#notices")).to_contain_text("Marguerite")
    editing, asking, mind, witness = visit(), visit(), visit("inspect#mind"), visit("inspect#witness")
    row(editing, NURSE).get_by_role("button", name="Correct").click()
    row(asking, NURSE).get_by_role("button", name="Erase").click()
    expect(mind.locator("#mind-tab")).to_contain_text("Marguerite")
    expect(witness.locator("#entries")).to_contain_text("Marguerite")
    for hidden in (mind, witness):
        hidden.evaluate("Object.defineProperty(document, 'hidden', { value: true })")

    stage.view = view()
    assert call(stage, "forget", {"text": "Marguerite"})[0] == 200
    newcomer = visit("")
    newcomer.get_by_role("button", name="Start").click()
    expect(newcomer.locator("#starters")).to_be_visible()
    for page in (talk, editing, asking, mind, witness, newcomer):
        expect(page.locator("body")).not_to_contain_text("Marguerite")
        assert "Marguerite" not in page.content() + page.evaluate(STORED)
    expect(editing.get_by_label("The right words")).to_have_count(0)
