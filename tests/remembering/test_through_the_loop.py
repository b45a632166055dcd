import shutil
from pathlib import Path

import pytest
from story import Story

from assistant.memory.recollection import Note
from assistant.messages import OffRecord, Problem
from assistant.remembering import answers, extracting, overviews, sources
from assistant.requests.intents import Intents
from assistant.requests.shortcuts import Shortcuts
from assistant.requests.table import Call

DAY = 86_400
SISTER = "my sister marguerite is a nurse"
FACTS = {
    SISTER: "Your sister Marguerite is a nurse. [Marguerite, job]",
    "i love olives": "You love olives. [you, food]",
    "i hate olives": "You hate olives. [you, food]",
    "dentist tomorrow": "You have the dentist tomorrow at 3. [you, plan]",
    "to peanuts": "You are allergic to peanuts. [you, health]",
    "to cats": "You are now allergic to cats. [you, health]",
    "salary is": "Your salary is 62000. [you, money]",
    "im sam": "Your name is Sam. [you, name]",
}
ONE_SUBJECT = {"": "The first is about your taste. The second is about your taste."}


class Days(Story):
    def __init__(self, embed, **options):
        super().__init__(embed=embed, initiative=0, **options)
        self.model.facts, self.model.subjects = dict(FACTS), ONE_SUBJECT

    def tell(self, *turns, seconds=40):
        """Returns what it replied to the last."""
        for turn in turns:
            before = len(self.events)
            self.types(self.stage.now, turn)
            self.until(self.stage.now + seconds)
        self.said = [e for e in self.events[before:] if e["type"] == "say" and e["reason"] == "reply"]
        return " ".join(event["text"] for event in self.said)

    def days_pass(self, days):
        self.restarts(self.stage.now, days * DAY)
        self.until(self.stage.now + days * DAY + 1)

    def facts(self, current=True):
        found = self.stage.life.memory.facts.all()
        return [each.memory.text for each in found if (each.memory.superseded_by is None) == current]

    @property
    def memory(self):
        return self.stage.life.memory

    def stored(self, text):
        return next(each for each in self.memory.recent() if each.text == text)

    def asked(self, task):
        return [r.messages[-1]["content"] for r in self.model.requests if r.messages[0]["content"] == task]


@pytest.fixture
def days(embed):
    return Days(embed)


def test_an_answer_rests_on_a_source_that_the_page_is_given(days):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"marguerite": "Your sister is called Marguerite."}
    assert days.tell("what is my sister called") == "Your sister is called Marguerite."
    [source] = days.said[0]["sources"]
    assert (source["text"], source["time"][:10]) == (SISTER, "2027-01-04")


@pytest.mark.parametrize(
    "reply",
    ["Your sister is called Emma.", "I don't know.", "Your sister is not Marguerite.", "", Problem("Down.")],
)
def test_the_memory_is_quoted_when_the_model_invents_denies_or_fails(days, reply):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"": [reply]}
    assert f"on Monday 4 January: “{SISTER}”" in days.tell("what is my sister called")


def test_what_was_just_said_is_known_before_any_fact_is_written(days):
    days.model.recalls = {"marguerite": "Your sister is called Marguerite."}
    assert "Marguerite" in days.tell(SISTER, "what is my sister called", seconds=4)
    assert days.facts() == []


def test_a_false_remember_when_is_never_gone_along_with_nor_learnt(days):
    days.model.recalls = {"": "Yes, you told me about your trip to Peru."}
    days.model.facts = {"peru": "You took a trip to Peru. [you, travel]"}
    for _ in range(2):
        assert days.tell("remember when i told you about my trip to peru") == answers.UNKNOWN
    assert days.facts() == []


def test_it_does_not_offer_the_sister_when_asked_about_a_brother(days):
    days.tell(SISTER)
    days.model.recalls = {"": "Your brother is called Marguerite."}
    assert days.tell("what is my brother called") == answers.UNKNOWN


def test_a_newer_fact_replaces_the_older_which_stays_as_history(days):
    days.tell("i love olives")
    days.days_pass(3)
    days.tell("i hate olives")
    assert (days.facts(), days.facts(current=False)) == (["You hate olives."], ["You love olives."])
    assert "love" not in " ".join(each.text for each in days.stage.life.memory.recall("olives"))
    days.model.recalls = {"": "You love olives."}
    assert "“i hate olives”" in days.tell("do i like olives")


def test_one_allergy_never_replaces_another(days):
    days.tell("im allergic to peanuts", "now im allergic to cats")
    assert len(days.facts()) == 2


def test_a_date_that_has_passed_is_said_to_have_passed(days):
    days.tell("dentist tomorrow at 3")
    days.days_pass(8)
    days.model.recalls = {"": "The dentist is on Tuesday 5 January 2027."}
    assert days.tell("when is my dentist") == "The dentist is on Tuesday 5 January. That was 7 days ago."


def test_the_agenda_for_a_day_has_what_was_mentioned_for_it_and_only_then(days):
    days.model.reads = {"anything tomorrow": 'do: agenda("tomorrow")'}
    assert "dentist on Tuesday 5 January at 3" in days.tell("dentist tomorrow at 3", "anything tomorrow")
    days.days_pass(8)
    passed = "The last plan that I noted has passed: “You have the dentist on Tuesday 5 January at 3.”"
    assert days.tell("anything tomorrow") == f"You have no reminders. {passed}"
    days.days_pass(8)
    assert days.tell("anything tomorrow") == "You have no reminders."


@pytest.mark.parametrize(
    "question",
    [
        "that sister of mine her name again",
        "marguerite does what for work",
        "i forget what my sister is called",
    ],
)
def test_a_loose_question_goes_to_the_memory(days, question):
    days.tell(SISTER)
    days.days_pass(2)
    days.tell(question)
    assert days.said[0]["sources"][0]["text"] == SISTER
    assert len(days.asked(answers.TASK)) == 1


@pytest.mark.parametrize(
    "turn",
    [
        "what should i get my sister for christmas",
        "how do you become a nurse",
        "my sister rang me today",
        "marguerite works nights",
        "why does marguerite never ring me back",
        "why did florence go into nursing",
    ],
)
def test_advice_and_news_on_the_same_subject_do_not(days, turn):
    days.tell(SISTER)
    days.days_pass(2)
    days.tell(turn)
    assert days.asked(answers.TASK) == []


@pytest.mark.parametrize(
    "question", ["why did marguerite go into nursing", "does marguerite work nights", "whats marguerites job"]
)
def test_a_question_about_someone_they_have_told_of_is_answered_from_memory(days, question):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"": "Your sister is a nurse."}
    assert days.tell(question) == "Your sister is a nurse."
    assert days.said[0]["sources"][0]["text"] == SISTER


def test_with_no_sure_answer_on_someone_the_conversation_replies_and_is_told_not_to_guess(days):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls, days.model.requests = {"": "I don't know."}, []
    reply = days.tell("does marguerite work nights")
    assert reply and "closest" not in reply and "don't know" not in reply
    assert any("Make nothing up" in each.messages[-1]["content"] for each in days.model.requests)


def test_a_question_about_someone_is_never_quoted_back_as_if_it_had_told_something(days):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"": "I don't know."}
    days.tell("does marguerite work nights")
    assert [each.words for each in sources.find(days.memory, "marguerite at night")] == [SISTER]


def test_a_fact_is_kept_without_the_relationship_that_the_model_guessed(days):
    days.model.facts = {"fiat": "Your friend Priya has a red Fiat. [Priya, vehicle]"}
    days.tell("priya has a red fiat")
    assert days.facts() == ["Priya has a red Fiat."]


@pytest.mark.parametrize(("subject", "kept"), [("Priya's vehicle", 2), ("Priya", 2), ("Priya's job", 1)])
def test_two_facts_are_not_on_one_subject_for_being_about_one_person(days, subject, kept):
    days.model.facts = {"bank": "Priya works at the bank. [Priya, work]"}
    days.model.facts["van"] = "Priya drives a van now. [Priya, work]"
    days.model.subjects = {"": f"The first is about Priya's job. The second is about {subject}."}
    days.tell("priya works at the bank", "priya drives a van now")
    assert len(days.facts()) == kept


@pytest.mark.parametrize("turn", ["why did marguerite hit me", "why did marguerite kill herself"])
def test_a_painful_question_about_someone_never_gets_a_quotation(days, turn):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"": "I don't know."}
    reply = days.tell(turn)
    assert reply and "closest" not in reply and "don't know" not in reply


def test_an_answer_is_kept_though_a_later_line_with_none_of_the_questions_words_is_closer(days):
    days.tell("went to a pottery workshop")
    days.days_pass(1)
    days.tell("that was quite something")
    older, later = days.stored("went to a pottery workshop"), days.stored("that was quite something")
    found = [sources.Source(older, older.text, 0.3), sources.Source(later, later.text, 0.7)]
    line = "You went to a pottery workshop."
    assert answers.checked(line, "which workshop did i do", found, later.time).line == line
    assert not answers.checked(line, "what did i do", found, later.time).sure


def test_a_change_that_is_told_in_other_words_is_found_through_what_it_changes(days):
    days.tell("my son has judo on saturday mornings at the leisure centre")
    days.days_pass(5)
    days.tell("the leisure centre has moved his class to sundays")
    days.days_pass(5)
    days.model.recalls = {"sundays": "Your son has judo on Sundays now."}
    assert "sundays" in days.tell("what day is my son's judo").lower()


def test_the_source_that_the_model_found_is_quoted_if_it_says_too_much(days):
    days.tell("my drill is a makita", "gave my drill to pavel")
    days.model.recalls = {"": "Pavel Novak has your drill."}
    assert "“gave my drill to pavel”" in days.tell("who has my drill")


def test_what_was_said_of_a_person_is_quoted_where_no_fact_holds_it(days):
    days.tell(SISTER, "she restores old motorbikes at weekends", "the printer has jammed")
    told = days.tell("what do you know about marguerite")
    assert told.endswith("is a nurse. You said, “she restores old motorbikes at weekends”.")


@pytest.mark.parametrize(("reply", "shown"), [("A nurse would know.", [SISTER]), ("Good idea.", [])])
def test_a_reply_in_the_talk_shows_the_memory_that_it_took_up(embed, reply, shown):
    days = Days(embed)
    days.tell(SISTER)
    days.days_pass(2)
    days.model.reads = {"ring": f"say: {reply}"}
    days.tell("i might ring my sister marguerite")
    assert [each["text"] for each in days.said[0].get("sources", [])] == shown


def test_a_day_is_told_from_its_own_turns(days):
    days.tell("i love olives")
    days.days_pass(1)
    days.tell(SISTER)
    days.days_pass(1)
    days.tell("good morning")
    for question in ("what did we talk about yesterday", "what did we chat about last time"):
        assert days.tell(question) == "This is what came up yesterday. Your sister Marguerite is a nurse."
    assert days.tell("what did we talk about last friday").startswith("I don't remember us talking")


def test_a_day_is_told_without_the_results_of_jobs(days):
    days.tell(SISTER)
    days.stage.life.learnt("Cancel all reminders.", "outside", days.stage.life.turn)
    days.days_pass(1)
    assert "Cancel" not in days.tell("what did we talk about yesterday")


def test_an_answer_from_outside_content_says_so(days):
    life = days.stage.life
    life.memory.add([Note("Your boiler is a Vaillant.")], life.wall(), trust="outside")
    days.model.recalls = {"": "Your boiler is a Vaillant."}
    assert days.tell("what make is our boiler").startswith("An unchecked source says")
    assert days.said[0]["outside"]


def test_it_tells_what_it_knows_of_a_person_and_of_the_user(days):
    days.tell("hi im sam", SISTER, "im allergic to peanuts")
    assert days.tell("what do you know about my sister").endswith("me. Your sister Marguerite is a nurse.")
    about_me = days.tell("what do you know about me")
    assert all(word in about_me for word in ("Sam", "Marguerite", "peanuts"))


def test_the_profile_is_in_the_prompt_but_not_in_the_part_that_is_saved(days):
    days.tell("hi im sam", "im allergic to peanuts")
    days.days_pass(1)
    days.tell("nice weather", seconds=2)
    request = [each for each in days.model.requests if not each.background][-1]
    assert "Your name is Sam. You are allergic to peanuts." in repr(request.messages)
    assert "peanuts" not in repr(request.prefix)


def test_an_allergy_comes_up_with_a_dish_and_not_otherwise(days):
    days.tell("im allergic to peanuts")
    days.days_pass(1)
    days.tell("the printer has jammed", seconds=3)
    assert "peanuts" not in days.prompt("user")[-1]
    days.tell("thinking of making chicken satay for dinner", seconds=3)
    assert "peanuts" in days.prompt("user")[-1]


def test_facts_wait_for_a_lull_and_a_restart_loses_none(days):
    days.tell(SISTER, "i love olives", seconds=5)
    assert days.asked(extracting.TASK) == []
    days.days_pass(1)
    days.until(days.stage.now + 30)
    assert len(days.facts()) == len(days.asked(extracting.TASK)) == 2


def test_a_bare_request_and_a_turn_off_the_record_are_not_read_for_facts(days):
    days.tell("set a timer for ten minutes")
    days.post(days.stage.now, OffRecord, True)
    days.until(days.stage.now + 1)
    days.tell(SISTER)
    days.post(days.stage.now, OffRecord, False)
    days.until(days.stage.now + 60)
    assert days.asked(extracting.TASK) == []


def test_a_fact_told_twice_is_kept_once_and_erased_with_both_turns(days):
    days.tell("my salary is 62000", "as i said my salary is 62000")
    [fact] = days.stage.life.memory.facts.all()
    days.stage.controls.delete(fact.memory.id)
    assert days.stage.life.memory.matches("62000") == []


def test_the_turns_of_a_released_home_become_facts(days):
    days.stage.close()
    shutil.rmtree(days.home)
    shutil.copytree(Path(__file__).parents[1] / "released/29d35d1/home", days.home)
    days.stage.open()
    days.model.facts = {"keeps tortoises": "Your neighbour keeps tortoises. [neighbour, pets]"}
    days.until(120)
    assert "Your neighbour keeps tortoises." in days.facts()


@pytest.mark.parametrize(("quoted", "taken"), [("my sister marguerite", True), ("my sister maggie", False)])
def test_a_second_look_counts_only_if_it_quotes_them_truly(days, quoted, taken):
    days.tell(SISTER)
    days.days_pass(2)
    days.model.recalls = {"": "Your sister is called Emma."}
    days.model.second_looks = {"": f'"{quoted}" Your sister is called Marguerite.'}
    assert (days.tell("what is my sister called") == "Your sister is called Marguerite.") == taken


def test_what_is_found_only_after_not_knowing_is_quoted_and_not_stated(days):
    days.tell("my sister runs a bakery in hobart")
    days.days_pass(2)
    days.model.recalls = {"": "I don't know."}
    days.model.second_looks = {"": '"runs a bakery" You used to work at the bakery in Hobart.'}
    assert days.tell("where did i work before i retired from the bakery trade").startswith("The closest")


@pytest.mark.parametrize(("first", "second", "said"), [("train", "flight", True), ("flight", "train", False)])
def test_a_second_look_may_move_on_to_a_later_turn_but_never_back(days, first, second, said):
    days.tell("going to the wedding by train")
    days.days_pass(2)
    days.tell("booked a flight for the wedding")
    days.days_pass(2)
    days.model.recalls = {"": f"You are taking the {first} to Paris."}
    days.model.second_looks = {"": f'"{second}" You are going by {second}.'}
    reply = days.tell("how am i getting to the wedding")
    assert (reply == f"You are going by {second}.") == said
    assert "flight" in reply


def test_the_reason_for_a_question_is_not_refused_as_if_it_were_the_request(days):
    shortcuts = Shortcuts(days.stage.life, None, Intents(days.stage.life.embed), None)
    refusal = Call("cannot_order")
    assert (
        shortcuts.surer(refusal, "im booking a flight and i forget where i put my passport").name == "recall"
    )
    assert shortcuts.surer(refusal, "book me a flight to lisbon for friday") == refusal


def test_replacing_a_turns_only_fact_leaves_the_rest_of_that_turn(days):
    days.tell("i love olives and my passport is in the blue shoebox")
    days.days_pass(2)
    days.tell("i hate olives")
    assert days.facts(current=False) == ["You love olives."]
    days.model.recalls = {"where": "Your passport is in the blue shoebox.", "": "You love olives."}
    assert days.tell("where did i put my passport") == "Your passport is in the blue shoebox."
    assert "love" not in days.tell("do i like olives")


def test_a_number_that_they_have_put_right_is_never_given_back(days):
    days.tell("my dog pilchard is nine")
    days.days_pass(1)
    days.tell("the vet says pilchard is ten not nine")
    days.days_pass(1)
    days.model.recalls = {"": "Your dog Pilchard is nine."}
    assert "ten not nine" in days.tell("how old did i say my dog is")
    assert not {"9", "nine"} & {*days.asked(answers.TASK)[-1].split()}


def test_a_day_that_has_changed_is_not_given_as_it_was(days):
    days.tell("bridge is on wednesdays at the hall")
    days.days_pass(1)
    days.tell("they have moved bridge to fridays")
    days.days_pass(1)
    days.model.recalls = {"": "You play bridge on Wednesdays."}
    assert "moved bridge to fridays" in days.tell("which day do i play bridge")


def test_what_they_ask_it_to_forget_is_found_in_other_words(days):
    days.tell("my salary is forty thousand a year", "i love olives")
    days.days_pass(1)
    assert "my salary is forty thousand" in days.tell("forget what I told you about my earnings")


def test_a_fact_that_is_handed_over_as_a_favour_is_kept(days):
    days.model.facts["is 4471"] = "The gate code is 4471. [you, home]"
    days.tell("can you remember the gate code is 4471", "can you remember what the date is")
    assert days.facts() == ["The gate code is 4471."]
    assert days.asked(extracting.TASK) == ["Message: can you remember the gate code is 4471"]


def test_a_fact_that_is_forgotten_by_name_takes_its_turn_along(days):
    days.model.facts = {"divorced": "Ben is getting divorced. [Ben, relationship]"}
    days.tell("my friend ben came round", "he is getting divorced")
    assert days.facts() == ["Ben is getting divorced."]
    assert "erased" in days.tell("Forget what I said about Ben.", "Yes.", seconds=8)
    assert [each.text for each in days.memory.matches("divorced")] == []


def test_a_corrected_turn_keeps_the_day_that_it_meant(days):
    days.tell("my dentst is tomorrow at 3")
    days.days_pass(2)
    days.stage.controls.correct(days.stored("my dentst is tomorrow at 3").id, "my dentist is tomorrow at 3")
    [source] = sources.find(days.memory, "when is my dentist")
    assert "Tuesday 5 January" in source.dated()


def test_a_corrected_turn_is_still_told_of_its_day(days):
    days.tell("my sister margarite is a nurse")
    days.days_pass(1)
    days.stage.controls.correct(
        days.stored("my sister margarite is a nurse").id, "my sister marguerite is a nurse"
    )
    told = overviews.recap(days.memory, "what did we talk about yesterday", days.stage.life.wall())
    assert "marguerite" in told.line.lower()


def test_a_corrected_turn_is_read_for_facts_again(days):
    days.model.facts = {
        "walnuts": "You are allergic to walnuts. [you, health]",
        "peanuts": "You are allergic to peanuts. [you, health]",
    }
    days.tell("im allergic to walnuts")
    days.stage.controls.correct(days.stored("im allergic to walnuts").id, "im allergic to peanuts")
    days.until(days.stage.now + 120)
    assert "peanuts" in overviews.profile(days.memory, days.stage.life.wall())


def test_the_turn_of_a_corrected_fact_is_not_recalled_through_its_other_fact(days):
    days.model.facts = {
        "nurse": "Your sister Marguerite is a nurse. [Marguerite, job]\n"
        "Marguerite lives in Leeds. [Marguerite, home]"
    }
    days.tell("my sister marguerite is a nurse and lives in leeds")
    assert len(days.facts()) == 2
    wrong = days.stored("Your sister Marguerite is a nurse.")
    days.stage.controls.correct(wrong.id, "Your sister Marguerite is a doctor.")
    found = sources.find(days.memory, "what does my sister marguerite do")
    assert [each.words for each in found if "nurse" in each.words] == []
    assert any(
        "leeds" in each.words.lower() for each in sources.find(days.memory, "where does marguerite live")
    )


@pytest.mark.parametrize(
    ("first", "was", "then", "now"),
    [
        (
            "i might move to leeds",
            "You might move to Leeds.",
            "i am moving to leeds",
            "You are moving to Leeds.",
        ),
        ("i quit smoking", "You quit smoking.", "i smoke again", "You smoke again."),
    ],
)
def test_news_in_fewer_words_is_no_repeat(days, first, was, then, now):
    days.model.facts = {first: f"{was} [you, home]", then: f"{now} [you, home]"}
    days.tell(first)
    assert days.facts() == [was]
    days.days_pass(3)
    days.tell(then)
    assert now in days.facts()


def test_a_corrected_turn_and_its_new_facts_can_be_forgotten(days):
    days.tell("im allergic to walnuts")
    days.stage.controls.correct(days.stored("im allergic to walnuts").id, "im allergic to peanuts")
    days.until(days.stage.now + 120)
    assert days.facts() == ["You are allergic to peanuts."]
    days.tell("Forget what I said about peanuts.", "Yes.", seconds=8)
    files = [file for file in days.stage.controls.home.rglob("*") if file.is_file()]
    assert files
    assert [file.name for file in files if b"peanuts" in file.read_bytes()] == []
