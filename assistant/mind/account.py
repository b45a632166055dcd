"""Answers questions about its own workings from the record. A model would make the answers up."""

import re
from collections.abc import Callable
from datetime import datetime
from itertools import takewhile
from typing import Any

from assistant.memory.wording import folded
from assistant.mind.mind import Mind
from assistant.mind.urges import span
from assistant.understanding.times import when
from assistant.witness.entry import Entry

_MOST_WORDS = 20  # a longer turn is about more than this
_TAIL_BYTES = 100_000
_A_DREAM = "For me a dream is only sorting our talk into notes, with no pictures or story."
_THAT = r"(?:that|this|it|so)(?: \w+){0,2}\W*$"
_WHY = (
    r"\bwhy(?:'d| did) you (?:\w+ )?(?:say|ask|interrupt|speak|bring|mention|cut|stop me|pipe|butt|check)"
    rf"|\bwhy (?:do|would|are) you (?:ask(?:ing)?(?: me)?\W*$|(?:ask|say|think|tell)\w* (?:me )?{_THAT})"
    r"|\bwhat (?:made|makes|led|prompted) you (?:to )?(?:say|ask|think|speak|bring|interrupt|check)"
    r"|\bwhat (?:prompted|brought|triggered) th(?:at|is)(?: on| up)?\W*$|\bhow come you (?:said|asked|spoke)"
)
_HOW = (
    r"\bhow(?:'d| did) you (?:know|get (?:to )?th|work|figure|calculate|come (?:up|to)|find|arrive|remember)"
    rf"|\bhow (?:do|can|could) you (?:know|tell)(?:\W*$| {_THAT})"
    r"|\bwhere did (?:you (?:get|learn|hear|find) th|th(?:at|is)(?: \w+)? come from)"
    r"|\bwhat(?:'s| is| was) (?:th(?:at|is) based on|your source)"
    r"|\bdid you (?:just |really |actually )?(?:use (?:an?|your|any) (?:calc|tool|memory)|guess"
    r"|(?:look|make) (?:that|it) up|(?:work|figure) (?:that|it) out|calculate|remember th)"
)
_MEANWHILE = (
    r"\bwhat(?:'ve| have| did| were) you (?:been )?(?:do|doing|(?:get )?up to)"
    r"(?:\W*$| (?:while|when i|since|all|in the mean|overnight|last night|today))"
    r"|\b(?:did|were|have) you (?:been |fall |go to |have a |take a )?(?:a?sleep|nap|rest|doz)"
)
_DREAM = r"\b(?:did|do|have|were|what) you (?:\w+ ){0,2}dream(?!.* of \w+ing)|\byour dreams? last night"
_FACE = (
    r"\b(?:did|do|can|could) you (?:\w+ )?(?:see|notice|read) (?:me\b|(?:\w+ )?my (?:face|expression))"
    r"|\bwhat(?:'s| is| was| does| did) my (?:face|expression)\b(?! cream| shape| wash)"
    r"|^(?:how )?d(?:o|id) i look(?: (?:sad|happy|angry|upset|worried|to you|right now|just now))*\W*$"
)


def answer(mind: Mind, text: str) -> str:
    """Nothing, if the turn asks for no account."""
    if "account" in mind.off or len(text.split()) > _MOST_WORDS:
        return ""
    tell = next((tell for pattern, tell in _QUESTIONS if re.search(pattern, folded(text))), None)
    if not tell:
        return ""
    if mind.life.off_record:
        return "We're off the record, so I have nothing to check that against."
    with mind.life.carefully():
        earlier = [e for e in mind.life.record.tail(_TAIL_BYTES, vitality=False) if not _is_now(mind, e)]
        return tell(mind, earlier)
    return ""


def _is_now(mind: Mind, entry: Entry) -> bool:
    return entry["momentId"] == mind.life.turn


def _why(mind: Mind, record: list[Entry]) -> str:
    """Of an ordinary reply the record knows no more than the model does."""
    return _how(mind, record) if _behind(record, "urge") else ""


def _how(mind: Mind, record: list[Entry]) -> str:
    if not any(entry["kind"] == "say" for entry in record):
        return ""
    lines = [f"I spoke up because {urge['why']}." for urge in _behind(record, "urge")[:1] if "why" in urge]
    tools = (call.get("tool", "").replace("calculate", "calculator") for call in _behind(record, "call"))
    lines += [f"I used my {tool.replace('_', ' ')} tool." for tool in dict.fromkeys(tools) if tool]
    ids = [id for recalled in _behind(record, "recalled") for id in recalled.get("ids", [])]
    if memories := [memory for id in ids if (memory := mind.life.memory.get(id))]:
        told = next((each.text for each in reversed(memories) if each.trust == "user"), None)
        lines.append(
            f"I remembered you telling me, “{told.rstrip('.!'):.200}”."
            if told
            else "I remembered an unchecked note."
        )
        lines.append("Anything beyond that may be made up.")
    return " ".join(lines) or "No stored memory or tool was behind that, only this talk and my training."


def _behind(record: list[Entry], kind: str) -> list[dict[str, Any]]:
    """The contents of this kind in the moment of the last thing that it said."""
    moment = next((entry["momentId"] for entry in record if entry["kind"] == "say"), None)
    return [entry["content"] for entry in record if entry["momentId"] == moment and entry["kind"] == kind]


def _meanwhile(mind: Mind, record: list[Entry]) -> str:
    since = list(takewhile(lambda entry: entry["kind"] != "heard", record))
    kinds = [entry["kind"] for entry in since]
    rested = sum(entry["content"].get("rested", 0) for entry in since)
    lines = {
        "I wasn't running for some of the time.": "start" in kinds,
        "I worked on a task.": "step" in kinds,
        "I did a little thinking, which you can read in the thoughts panel.": "thought" in kinds,
        "I dreamed, which for me only means sorting our talk into notes.": any(map(_dreamed, since)),
        f"I rested for {span(rested)}.": rested >= 2,
    }
    return " ".join(line for line, so in lines.items() if so) or "I've only been waiting, awake."


def _dream(mind: Mind, record: list[Entry]) -> str:
    if not (last := next(filter(_dreamed, record), None)):
        return f"{_A_DREAM} My recent record shows none."
    time = datetime.fromisoformat(last["t"]).astimezone(mind.time.tzinfo)
    return f"{_A_DREAM} The last was over by {when(time, mind.time)}."


def _dreamed(entry: Entry) -> bool:
    return entry["kind"] == "state" and bool(entry["state"] == "dream" or entry["content"].get("dreamed"))


def _face(mind: Mind, record: list[Entry]) -> str:
    if mind.state.face in (None, "away"):
        return "I can't see a face at the moment."
    return f"Your face reads as “{mind.state.face}” to the camera, which is only a guess."


_QUESTIONS: tuple[tuple[str, Callable[[Mind, list[Entry]], str]], ...] = (
    (_WHY, _why),
    (_HOW, _how),
    (_DREAM, _dream),
    (_MEANWHILE, _meanwhile),
    (_FACE, _face),
)
