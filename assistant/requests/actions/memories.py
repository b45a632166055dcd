"""Questions about what they have told it. The answer rests on their own words, and never on the talk."""

from dataclasses import replace
from functools import partial

from assistant.remembering import answers, grounding, overviews, second_look, sources
from assistant.remembering.answers import Answer
from assistant.requests import named, people
from assistant.requests.context import Context
from assistant.requests.table import Consult, Did, Hint, Outcome, action
from assistant.text.wording import sentences
from assistant.times import phrases

CLOSE = 0.55  # the score of a source that is worth trying for a turn that seemed to ask something else
_NOT_STORED = Hint("Answer only from this conversation. If it is not there, say that you don't know.")
_NOTHING_TO_TELL = "I have nothing that I can tell you about that."
_NO_GUESSING = Hint("You know only what they have told you of this person. Make nothing up about them.")


@action(event="", examples={"which gym did I join again": "", "remember I said I'd been to Peru": ""})
def recall(context: Context) -> Outcome:
    """Answers a question about their own life, people or things from what they once told it."""
    listed = named.when_it_is(context, exactly=True)
    return listed or from_memory(context) or named.closest(context) or _unknown(context)


@action(event="", examples={"what were we on about last tuesday": ""})
def recap(context: Context) -> Outcome:
    """Tells what they talked about on some day."""
    if not _may_recall(context):
        return _NOT_STORED
    talked = overviews.recap(context.mind.life.memory, context.said, context.now)
    if not talked.sources and context.mind.confiding.moments:  # they may have talked of nothing else
        talked = Answer(_NOTHING_TO_TELL)
    return (not talked.sources and from_memory(context, CLOSE)) or told(context, talked)


@action(event="", examples={"what have you got on my aunt": ""})
def describe(context: Context) -> Outcome:
    """Tells all that it knows of them, or of someone in their life."""
    if not _may_recall(context):
        return _NOT_STORED
    known = overviews.portrait(context.mind.life.memory, context.said, context.now)
    return told(context, known) if known else from_memory(context) or _unknown(context)


@action(event="")
def recall_someone(context: Context) -> Consult | Hint:
    # "Why did she leave" may be grief and not a lapse of memory, so without a sure answer it is talk.
    life, question, now = context.mind.life, context.said, context.now
    if people.only_asks(life, question):
        life.only_asked()
    if not (found := sources.find(life.memory, question)):
        return _NO_GUESSING

    def if_sure(reply: str) -> Did | Hint:
        answer = answers.checked(reply, question, found, now)
        return told(context, answer) if answer.sure else _NO_GUESSING

    return Consult(answers.request(question, found, now.date()), if_sure)


def from_memory(context: Context, least: float = 0.0) -> Consult | None:
    """None if no source scores that much."""
    if not _may_recall(context):
        return None
    memory, question = context.mind.life.memory, context.said
    if grounding.leans_back(question) and context.turn_before:  # "and where does she live"
        question = f"{context.turn_before[-200:]} {question}"
    found = [each for each in sources.find(memory, question) if each.said.text != context.said]
    if not any(each.score >= least for each in found):
        return None
    request = answers.request(question, found, context.now.date())
    return Consult(request, partial(_checked, context, question, found))


def with_plans(context: Context, day: str, agenda: Did, empty: bool) -> Did:
    """Adds what they have mentioned for that day without asking for a reminder."""
    life, span = context.mind.life, phrases.period(day, context.now)
    if not (life.remembers and span):
        return agenda
    plans = overviews.plans(life.memory, *span, context.now)
    if not (plans := plans or (overviews.last_plan(life.memory, context.now) if empty else None)):
        return agenda
    life.recalled([*plans.sources])
    return replace(agenda, line=f"{agenda.line} {plans.line}", sources=plans.sources)


def told(context: Context, answer: Answer) -> Did:
    if answer.line == answers.UNKNOWN and context.mind.confiding.moments:  # they may well have told it
        answer = replace(answer, line=_NOTHING_TO_TELL)
    context.mind.life.recalled([*answer.sources])
    return Did("done", answer.line, answer.line, outside=answer.outside, sources=answer.sources)


def _checked(context: Context, question: str, found: list[sources.Source], reply: str) -> Did | Consult:
    answer = answers.checked(reply, question, found, context.now)
    if reply and not answer.sure:  # with no reply, the model has failed
        request = second_look.request(question, found, context.now.date())
        return Consult(
            request, partial(_looked_again, context, question, found, answer, answers.declines(reply))
        )
    return _settled(context, answer)


def _looked_again(
    context: Context, question: str, found: list[sources.Source], first: Answer, declined: bool, reply: str
) -> Did:
    return _settled(context, second_look.better(first, declined, reply, question, found, context.now))


def _settled(context: Context, answer: Answer) -> Did:
    return (not answer.sure and named.closest(context)) or told(context, answer)


def _may_recall(context: Context) -> bool:
    """If so, the turn is marked as a question, unless one of its sentences tells something."""
    life, parts = context.mind.life, sentences(context.said)
    if all(map(grounding.may_ask, parts)) or (len(parts) == 1 and not grounding.only_states(context.said)):
        life.only_asked()
    return life.remembers


def _unknown(context: Context) -> Outcome:
    life = context.mind.life
    return _NOT_STORED if life.off_record or not life.remembers else told(context, Answer(answers.UNKNOWN))
