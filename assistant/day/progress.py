"""Whether a turn says that a task is finished. The model quotes first, which steadies its verdict."""

from itertools import pairwise
from typing import Any

from assistant.day import tasks
from assistant.day.lists import TO_DO, Lists, without_names
from assistant.initiative import questions
from assistant.initiative.commitment_kinds import Session
from assistant.initiative.commitments import Kept
from assistant.initiative.meaning import Meaning
from assistant.models.request import Request
from assistant.remembering.grounding import may_ask
from assistant.text.kin import who
from assistant.text.wording import folded, stems
from perception.words import words

TASK = (
    "The speaker has a task. Quote their words about that task, and then say what those words show: it is "
    "done, it is begun, it is still to do, or they are about something else."
)
_EXAMPLES = {
    "Task: post the parcel\nThey say: right parcel's gone huge queue as ever": "parcel's gone | done",
    "Task: write the speech\nThey say: im halfway through the speech": "halfway through the speech | begun",
    "Task: call the school\nThey say: rang the school but it was engaged": (
        "rang the school but it was engaged | still to do"
    ),
    "Task: ring the vet\nThey say: did the ironing but the vet can wait till later": (
        "the vet can wait | still to do"
    ),
    "Task: fix the gate\nThey say: next door have fixed their gate": "fixed their gate | something else",
    "Task: call the bank about the card\nThey say: spoke to the bank they were useless anyway lunch": (
        "spoke to the bank | done"
    ),
    "Task: pay the gas bill\nThey say: ugh still havent paid the gas": "havent paid the gas | still to do",
    "Task: mark the essays\nThey say: ok im doing the essays now": "im doing the essays now | begun",
    "Task: book the hall\nThey say: emailed jo and thats the hall sorted too": "thats the hall sorted | done",
    "Task: clean the oven\nThey say: im dreading that oven": "im dreading that oven | still to do",
}
_BEFORE, _AFTER, _LONGEST, _MOST_READ = 5, 6, 30, 300  # words
_LOOKED_AT = 30  # of the newest tasks
_OWNERS = {"kids", "childrens", "twins", "boys", "girls", "parents", "babys"}
_LEEWAY = 0.15  # of closeness, where a word is shared
# The quote must name the task, or the model judges whatever was said after it.
_GRAMMAR = """root ::= (phrase-word " "){0,4} name-word (" " phrase-word){0,6} " | " verdict
verdict ::= "done" | "begun" | "still to do" | "something else"
"""


def named(
    text: str, lists: Lists, session: Kept[Session] | None, meaning: Meaning
) -> list[tuple[Kept[Any], str]]:
    """The open tasks that a turn speaks of, likeliest first, each with the words about it."""
    listed, text = lists.items(TO_DO)[-_LOOKED_AT:], text.lower().partition("remind me")[0]  # that is to come
    text = text if any("list" in each.value.text for each in listed) else without_names(text)
    kept: list[Kept[Any]] = [*listed]
    if session and not tasks.meant(session.value.task, listed, meaning):
        kept.append(session)
    found = [(each, said) for each in kept if (said := _about(words_of(each), text, meaning))]
    return sorted(found, key=lambda each: -tasks.closeness(each[1], words_of(each[0]), meaning))


def words_of(kept: Kept[Any]) -> str:
    return str(kept.value.task if isinstance(kept.value, Session) else kept.value.text)


def _about(task: str, text: str, meaning: Meaning) -> str:
    """The part of a turn that names the task, if any. Given more, the model judges some other task."""
    row, wanted = text.split(maxsplit=_MOST_READ)[:_MOST_READ], stems(task) - tasks.ANY_TASK
    places = [at for at, word in enumerate(row) if stems(word) & wanted]
    if places:
        row = row[max(places[0] - _BEFORE, 0) : places[-1] + _AFTER + 1]
    said = " ".join(row[:_LONGEST])
    alike = tasks.closeness(said, task, meaning) > (-_LEEWAY if places else 0)
    return (
        said
        if alike and not (may_ask(said) or _only_its_owner(task, said) or _only_its_verb(task, said))
        else ""
    )


def _only_its_owner(task: str, said: str) -> bool:
    """Whether it names only whose the task is. "The kids are down" says nothing of "make the kids beds"."""
    row = words(folded(task))
    shared = [at for at, word in enumerate(row) if stems(word) & stems(said) - tasks.ANY_TASK]
    if len(shared) != 1 or not stems(" ".join(row[shared[0] + 1 :][:1])):
        return False
    word = row[shared[0]]
    return word.endswith("'s") or word in _OWNERS or bool(word.endswith("s") and who(word))


def _only_its_verb(task: str, said: str) -> bool:
    """ "It's printed" may be about anything, and not about "print the photos"."""
    verb, _, rest = task.partition(" ")
    row = words(folded(said))
    a_noun = any(first in ("the", "my") and second == verb for first, second in pairwise(row))
    of_something = not (a_noun or {"it", "it's", "its", "them"}.isdisjoint(row))
    return of_something and bool(stems(rest)) and set() < stems(task) & stems(said) <= stems(verb)


def request(task: str, said: str) -> Request:
    case = f"Task: {task}\nThey say: {said}"
    naming = " ".join(word for word in said.split() if stems(word) & stems(task) - tasks.ANY_TASK)
    rules = questions.phrase_rule(said), questions.phrase_rule(naming or said, name="name")
    return questions.request(TASK, _EXAMPLES, case, _GRAMMAR + "\n".join(rules))


def finished(reply: str, said: str) -> bool:
    quoted, _, verdict = reply.strip().partition(" | ")
    return verdict.startswith("done") and questions.theirs(quoted, said)
