"""Questions about its own past: how they are made and scored, and how the loop fits them in."""

import json
import re
from contextlib import closing

import pytest
from story import Story

from assistant.cli import commands
from assistant.lab.index.examination import Examination
from assistant.lab.index.measures import examined
from assistant.life.controls import Controls
from assistant.messages import Audience, Forgetting, OffRecord, Problem, Steer, Typing
from assistant.record.home import Home

TURNS = {
    10: "I keep three ferrets in the shed",
    20: "My sister plays the trombone badly",
    200: "We painted the boat purple",  # after a sleep
    810: "Bananas make me sneeze loudly",  # after a restart
    820: "The neighbour borrowed our ladder",
}


@pytest.fixture
def story():
    replies = "Lively pets.", "Poor you.", "A bold colour.", "How odd.", "Ask for it back."
    story = Story(*(f"say: {reply}" for reply in replies), idle=40, rest=1000)
    for at, text in TURNS.items():
        story.types(at, text)
    story.restarts(210, 590)
    story.until(830)
    talk, story.asked = story.model.stream, []
    story.answer = lambda request: request.choices[0]

    def stream(request, cancel):
        if "your past talk" not in request.messages[0]["content"]:
            return talk(request, cancel)
        story.asked.append(request)
        return iter([story.answer(request)])

    story.model.stream = stream
    with closing(story.stage):
        yield story


def prepared(story):
    return Examination(story.home, story.stage.life.memory)


def sat(story, from_memory, with_record):
    """The four measures, given a way of answering under each condition."""
    examination = prepared(story)
    for question in examination.questions:
        examination.take(from_memory(question))
        examination.take(with_record(question))
    return [each["value"] for each in examined({"t": "", "content": examination.counts()})]


def right(question):
    return question.answer


def wrong(question):
    return next(option for option in question.options if option != question.answer)


def shown(story):
    return story.stage.loop.view()["examination"]


def test_the_answers_are_what_happened_and_the_same_past_gives_the_same_questions(story):
    questions = prepared(story).questions
    answers = {question.text: question.answer for question in questions}
    assert answers["You restarted at 09:13:20. What did the user say last before that?"] == TURNS[200]
    assert [answer for text, answer in answers.items() if "You slept" in text] == [TURNS[20]]
    for question in questions:
        if "say first" in question.text:
            assert question.answer == next(text for text in TURNS.values() if text in question.options)
        elif time := re.search(r"user say at 09:(..):(..)", question.text):
            assert question.answer == TURNS[60 * int(time[1]) + int(time[2])]
        elif "really say" in question.text:
            assert [word for word in question.options if word in str(TURNS).lower()] == [question.answer]
    assert {question.options.index(question.answer) for question in questions} == {0, 1, 2}
    assert questions == prepared(story).questions


def test_only_the_second_asking_has_the_record(story):
    examination = prepared(story)
    prompts = [request.messages[-1]["content"] for request in examination.requests]
    assert not any("The record" in prompt or "You said" in prompt for prompt in prompts[::2])
    for question, prompt in zip(examination.questions, prompts[1::2], strict=True):
        assert question.answer.lower() in prompt.split("The record")[1].split("Options")[0].lower()


def test_the_figures_follow_the_answers_and_a_loss_shows_below_fifty(story):
    assert sat(story, right, right) == [100, 50, 100, 100]
    assert sat(story, wrong, right) == [0, 100, 0, 0]
    assert sat(story, right, wrong) == [100, 0, 100, 100]
    assert sat(story, lambda q: right(q) if q.family == "continuity" else wrong(q), right)[2:] == [100, 0]


def test_a_runner_that_enforces_nothing_is_understood_but_hedging_is_wrong(story):
    assert sat(story, lambda q: f'It was "{q.answer.upper()}", I think.', right)[0] == 100
    assert sat(story, lambda q: "Either " + " or ".join(q.options), right)[0] == 0
    with pytest.raises(Problem, match="chose none"):
        sat(story, lambda q: "", lambda q: "Who knows?")


def test_forgotten_words_are_never_asked_about(story):
    life = story.stage.life
    Controls(story.home, life.record, life.memory, life.wall, life.witness).forget("trombone")
    assert not re.search("trombone|Poor you", str(prepared(story).requests))


def test_it_is_examined_at_rest_with_nobody_there_and_only_counts_are_left(story):
    story.post(831, Audience, False)
    story.until(900)
    events, entries, memories = len(story.events), len(story.recorded()), story.stage.life.memory.recent()
    assert story.stage.life.state == "rest" and not story.asked
    story.post(901, Steer, "examine", 1)
    story.until(903)
    assert 0 < shown(story)["done"] < shown(story)["total"]
    story.until(930)
    [result] = [entry for entry in story.recorded()[entries:] if entry["kind"] != "heartbeat"]
    counts = [each for name, each in result["content"].items() if name != "salt"]
    assert 2 * sum(each["asked"] for each in counts) == len(story.asked)
    assert {type(number) for each in counts for number in each.values()} == {int}
    assert story.events[events:] == [] and story.stage.life.memory.recent() == memories
    assert (shown(story)["running"], shown(story)["finished"]) == (False, 1)


def test_it_gives_way_to_the_user_and_asks_that_question_again(story):
    def interrupted(request):
        if len(story.asked) == 3:
            story.stage.post(Typing(story.stage.now))
            story.types(story.stage.now + 1, "Are you there?")
        return request.choices[0]

    story.answer = interrupted
    story.post(831, Steer, "examine", 1)
    story.until(870)
    assert story.of("say", text="Noted.")[-1]["at"] == story.of("heard")[-1]["at"]
    assert story.asked[2] == story.asked[3] and len(story.recorded("examination")) == 1


@pytest.mark.parametrize("message", [(Forgetting, False), (OffRecord, True), (Steer, "examine", 0)])
def test_forgetting_going_off_the_record_or_the_button_stops_it(story, message):
    story.post(831, Steer, "examine", 1)
    story.post(833, *message)
    story.until(870)
    assert 0 < len(story.asked) < 10 and not shown(story)["running"] and not story.recorded("examination")


def test_a_life_with_no_past_says_so():
    with closing((story := Story()).stage):
        story.post(1, Steer, "examine", 1)
        story.until(5)
        assert "too little past" in shown(story)["trouble"]


def test_the_command_reads_beside_a_writer_and_asks_only_without_one(story, capsys):
    def printed(model=None):
        commands.index(story.home, True, model)
        return {each["name"]: each for each in json.loads(capsys.readouterr().out)}

    def model():
        return story.model

    with Home(story.home):
        assert printed()["self-knowledge"]["value"] is None
        with pytest.raises(Problem, match="inspection page"):
            printed(model)
    story.stage.close()
    assert printed(model)["witness gain"]["value"] == 50
    assert printed()["self-knowledge"]["n"] == len(story.asked) / 2
    commands.index(story.home, False)
    assert re.search(r"^Integrity +100  n=\d+", capsys.readouterr().out, re.M)
