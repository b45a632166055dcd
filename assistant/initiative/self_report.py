"""Answers questions about its own workings from the record. A model would make the answers up."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import groupby, takewhile
from typing import Any

from assistant.initiative.mind import Mind
from assistant.initiative.urges import span
from assistant.record.entry import Entry
from assistant.text.wording import asks, terms
from assistant.times.moments import when

_TAIL_BYTES = 100_000
_LINES_BACK = 3  # of its own, within which "why did you ask?" can still be about a remark
_REPEATED = 3  # reminders, in an account of an absence
_ONE_TALK = timedelta(seconds=30)  # a "good morning" just before the question does not end an absence
_A_DREAM = "For me a dream is only sorting our talk into notes, with no pictures or story."
_CAN = {
    "tools": "set reminders and timers, keep lists, time a focus session, rehearse with you, do sums",
    "rules": "stop you when you say a word or talk too long",
    "follow-ups": "ask how something went",
    "initiative": "keep quiet while you work",
    "memory": "remember what you tell me",
}


def answer(mind: Mind, what: str) -> str:
    """Nothing, if that is left to the model."""
    if "account" in mind.off or not (tell := _ACCOUNTS.get(what)):
        return ""
    if mind.life.off_record and tell is not _abilities:
        return "We're off the record, so I have nothing to check that against."
    with mind.life.carefully():
        newest_first = mind.life.record.tail(_TAIL_BYTES, vitality=False)
        earlier = (entry for entry in newest_first if entry["momentId"] != mind.life.turn)
        return tell(mind, [*_without_unspoken_urges(earlier)])
    return ""


def _without_unspoken_urges(newest_first: Iterable[Entry]) -> Iterator[Entry]:
    """A later thought about a turn shares its moment, and was no reason for the reply."""
    spoken = set()
    for entry in newest_first:
        if entry["kind"] == "say":
            spoken.add(entry["momentId"])
        if entry["kind"] != "urge" or entry["momentId"] in spoken:
            yield entry


def _why(mind: Mind, record: list[Entry]) -> str:
    """Why it last spoke first. Of an ordinary reply the record knows no more than the model does."""
    if _behind(record, "urge"):
        return _how(mind, record)
    said = (entry for entry in record if entry["kind"] == "say")
    lately = list(dict.fromkeys(entry["momentId"] for entry in said))[:_LINES_BACK]
    urges = (e["content"] for e in record if e["kind"] == "urge" and e["momentId"] in lately)
    return next(
        (f"When I last spoke up, it was because {each['why']}." for each in urges if "why" in each), ""
    )


def _how(mind: Mind, record: list[Entry]) -> str:
    if not _behind(record, "say"):
        return ""
    lines = [f"I spoke up because {urge['why']}." for urge in _behind(record, "urge")[:1] if "why" in urge]
    tools = (call.get("tool", "").replace("calculate", "calculator") for call in _behind(record, "call"))
    lines += [f"I used my {tool.replace('_', ' ')} tool." for tool in dict.fromkeys(tools) if tool]
    ids = [id for recalled in _behind(record, "recalled") for id in recalled.get("ids", [])]
    if memories := [memory for id in ids if (memory := mind.life.memory.get(id))]:
        told = next((each.text.rstrip(".!") for each in reversed(memories) if each.trust == "user"), None)
        lines.append(
            f"I remembered you telling me, “{told:.200}”." if told else "I remembered an unchecked note."
        )
        lines.append("Anything beyond that may be made up.")
    return " ".join(lines) or "That came from this talk or my training, with no tool and no fresh recall."


def _behind(record: list[Entry], kind: str) -> list[dict[str, Any]]:
    """The contents of this kind in the moment of its last line, passing over accounts and pleasantries."""
    turns = (
        (entry["momentId"], entry["content"].get("text", "")) for entry in record if entry["kind"] == "heard"
    )
    asides = {moment for moment, text in turns if not (terms(text) or asks(text))}
    asides |= {
        e["momentId"] for e in record if e["kind"] == "did" and e["content"].get("action") == "explain"
    }
    moment = next((e["momentId"] for e in record if e["kind"] == "say" and e["momentId"] not in asides), None)
    return [entry["content"] for entry in record if entry["momentId"] == moment and entry["kind"] == kind]


def _meanwhile(mind: Mind, record: list[Entry]) -> str:
    since = list(takewhile(lambda e: e["kind"] != "heard" or mind.time - _time(mind, e) < _ONE_TALK, record))
    kinds = [entry["kind"] for entry in since]
    rested = sum(entry["content"].get("rested", 0) for entry in since)
    rang = _reminders_in(since)
    lines = {
        f"Since you last spoke, I said: “{' '.join(rang[-_REPEATED:])}”": bool(rang),
        "Earlier reminders are on the page.": len(rang) > _REPEATED,
        "I wasn't running for some of the time.": "start" in kinds
        and "heard" in [e["kind"] for e in record[len(since) :]],
        "I worked on a task.": "step" in kinds,
        "I did a little thinking, which you can read in the thoughts panel.": "thought" in kinds,
        "I dreamed, which for me only means sorting our talk into notes.": any(map(_dreamed, since)),
        f"I rested for {span(rested)}.": rested >= 2,
    }
    return " ".join(line for line, so in lines.items() if so) or "Nothing, besides talking with you."


def _reminders_in(newest_first: list[Entry]) -> list[str]:
    """Each once, oldest first. The record has an entry for every sentence."""
    said = (
        e for e in reversed(newest_first) if e["kind"] == "say" and e["content"].get("reason") == "reminder"
    )
    utterances = groupby(said, lambda entry: (entry["momentId"], entry["content"].get("utterance")))
    lines = (" ".join(entry["content"].get("text", "") for entry in pieces) for _, pieces in utterances)
    return [*dict.fromkeys(lines)]


def _sleep(mind: Mind, record: list[Entry]) -> str:
    if not (woke := next((entry for entry in record if entry["content"].get("rested", 0) >= 2), None)):
        return "My recent record shows no rest."
    return f"I rested for {span(woke['content']['rested'])}, until {when(_time(mind, woke), mind.time)}."


def _dream(mind: Mind, record: list[Entry]) -> str:
    if not (last := next(filter(_dreamed, record), None)):
        return f"{_A_DREAM} My recent record shows none."
    return f"{_A_DREAM} The last was over by {when(_time(mind, last), mind.time)}."


def _dreamed(entry: Entry) -> bool:
    return entry["kind"] == "state" and bool(entry["state"] == "dream" or entry["content"].get("dreamed"))


def _face(mind: Mind, record: list[Entry]) -> str:
    if mind.state.face in (None, "away"):
        return "I can't see a face at the moment."
    this_run = takewhile(lambda entry: entry["kind"] != "start", record)
    labels = [entry["content"].get("label") for entry in this_run if entry["kind"] == "expression"]
    before = "".join(
        f", and before that as “{label}”" for label in labels[1:2] if label not in (None, "away")
    )
    return f"Your face reads as “{mind.state.face}”{before}. That is only a guess."


def _abilities(mind: Mind, record: list[Entry]) -> str:
    *others, last = [*(can for mechanism, can in _CAN.items() if mechanism not in mind.off), "just chat"]
    return f"I can {', '.join([*others, f'or {last}' if others else last])}."


def _time(mind: Mind, entry: Entry) -> datetime:
    return datetime.fromisoformat(entry["t"]).astimezone(mind.time.tzinfo)


_ACCOUNTS = {
    "why": _why,
    "source": _how,
    "dream": _dream,
    "sleep": _sleep,
    "meanwhile": _meanwhile,
    "face": _face,
    "abilities": _abilities,
}
