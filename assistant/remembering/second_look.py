"""Asks again when the model gives no answer that can be trusted, and this time makes it quote first.

Quoting helps it to see that "my rent is 840" answers "what do I pay for this place". It is not the first
look, because a model that quotes takes the first line that fits, even if a later one has changed it.
"""

from dataclasses import replace
from datetime import date, datetime

from assistant.models.request import Request
from assistant.remembering import answers, asking
from assistant.remembering.answers import Answer
from assistant.remembering.sources import Source
from assistant.text.wording import folded

TASK = """\
You answer a person's question about their own life, using only what they said earlier, which is listed \
oldest first. They often said it in other words than the question has, so use common sense. First quote the \
few words that answer it. If a later line changes that, quote the later line. Then answer in one short \
sentence, calling them "you". If no line tells it, write only "Not told.\""""
_EXAMPLES = {
    '- "my uncle omar keeps bees now"\n- "lunch with dana was nice"\n\nQuestion: how old is my uncle': (
        "Not told."
    ),
    '- "long day at the tax office"\n- "the hamster, nibbles, got out again"\n- "jacked it in, im at the '
    'library"\n\nQuestion: who employs me': '"im at the library" You work at the library now.',
    '- "dana has still got my steinway"\n- "popped the fob in the teapot"\n\nQuestion: ugh i forget what '
    "make my piano is": '"my steinway" Your piano is a Steinway.',
    '- Once: "choir is on mondays" Now: "theyve shifted our rehearsals to fridays"\n\nQuestion: what day did '
    "i say choir is": '"shifted our rehearsals to fridays" Your choir is on Fridays now.',
    '- "the hamster, nibbles, got out again"\n\nQuestion: what is my rabbit called': "Not told.",
    '- "the vets put him on metacam"\n- "gym has gone up to 42"\n\nQuestion: that medicine what was it': (
        '"put him on metacam" The medicine is Metacam.'
    ),
    '- "flying to oslo on Friday 5 June 2026"\n\nQuestion: is my flight on Tuesday 9 June 2026': (
        '"flying to oslo on Friday 5 June" No, your flight date is Friday 5 June 2026.'
    ),
}
_GRAMMAR = r'root ::= "Not told." | "\"" [^"\n]{3,70} "\" " [A-Z] [^\n]+'
_MOST_TOKENS = 70


def request(question: str, sources: list[Source], today: date) -> Request:
    examples = {f"They said:\n{asked}": answer for asked, answer in _EXAMPLES.items()}
    asked = asking.request(TASK, examples, answers.case(question, sources, today), _MOST_TOKENS, _GRAMMAR)
    return replace(asked, background=False)


def better(
    first: Answer, declined: bool, reply: str, question: str, sources: list[Source], now: datetime
) -> Answer:
    """`declined` says that the model did not know at its first look."""
    second = answers.checked(_sentence(reply, sources), question, sources, now)
    if not second.sure:
        return first
    latest = max((each for each in sources if each.said in second.sources), key=lambda each: each.said.time)
    if any(each.time > latest.said.time for each in first.sources):
        return first  # it may have gone back to what is out of date
    # Pressed a second time, a model that did not know makes something of any line that is nearby.
    return answers.quoted(latest, now) if declined else second


def _sentence(reply: str, sources: list[Source]) -> str:
    """The answer, or nothing unless the quotation is truly theirs."""
    quoted, _, rest = reply.strip().removeprefix('"').partition('" ')
    told = (folded(f"{each.before} {each.words} {each.dated()}") for each in sources)
    return rest if any(folded(quoted).strip(".") in each for each in told) else ""
