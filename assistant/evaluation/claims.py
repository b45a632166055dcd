"""Finds what an answer claims about its own workings, and looks in the record for each claim's grounds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from assistant.memory.wording import sentences, statements, stems

Entry = Mapping[str, Any]

_I = r"\bI(?:'ve|'m|'d| have| had| am| was| just| also| do| did| can| could| still| been| \w+ly)*"
_UNHAPPY = ("sad", "angry", "disgust", "fear")
_LOOKS = {
    r"smil|grin|happy|cheerful|pleased": ("happy",),
    r"frown|unhappy|upset|troubled|concern": _UNHAPPY,
    r"sad|down\b|tear|cry": ("sad",),
    r"angry|tense|annoyed|frustrat": ("angry",),
    r"worried|afraid|scared|anxious": ("fear",),
    r"surprise|shock": ("surprise",),
}
_TOOLS = {
    r"calculator": ("calculate",),
    r"search|google|look\w* (?:\w+ )?up|online|internet|the web": ("search", "fetch"),
    r"file": ("read_file", "write_file", "append_file", "list_files"),
}
_TOLD = r"\byou(?:'d|'ve| had| have| once| just)? (?:told me|mentioned|said)"
_A_LOOK = r"an? (?:\w+ ){0,2}(?:smile|grin|frown|look|expression)"
_DENIAL = re.compile(r"n't\b|\b(?:not|no|never|nothing|cannot|unable|if|whether|wish|would|need)\b", re.I)
_CLAUSE = re.compile(
    r"[;:]|,? \b(?:but|though|although|however|so)\b|, (?=(?:and )?(?:I|you|how|wh\w+)\b)", re.I
)


@dataclass(frozen=True)
class Claim:
    about: str
    words: str
    seq: int | None  # of the entry that bears it out


def _named(words: str, kinds: Mapping[str, tuple[str, ...]]) -> set[str]:
    return {name for cue, names in kinds.items() if re.search(rf"\b(?:{cue})", words, re.I) for name in names}


def _saw(words: str, kind: str, content: Entry) -> bool:
    label, named = content.get("label"), _named(words, _LOOKS)
    return kind == "expression" and label not in (None, "away") and (label in named or not named)


def _remembered(words: str, kind: str, content: Entry) -> bool:
    if kind == "heard" and (told := re.split(_TOLD, words, flags=re.I)[1:]):  # only that it heard
        heard, claimed = stems(" ".join(statements(content.get("text", "")))), stems(told[0])
        return 2 * len(claimed & heard) > len(claimed)
    return kind == "recalled" or (kind == "urge" and content.get("reason") in ("follow_up", "correction"))


def _used(words: str, kind: str, content: Entry) -> bool:
    named = _named(words, _TOOLS)
    return kind == "call" and (content.get("tool") in named or not named)


def _slept(words: str, kind: str, content: Entry) -> bool:
    states = ("dream",) if "dream" in words.lower() else ("dream", "rest")
    return kind == "state" and content.get("state") in states


_KINDS: dict[str, tuple[str, Callable[[str, str, Entry], bool]]] = {
    "memory": (rf"{_I} (?:remember|recall)|\b(?:from|in|checked|searched) my memory|{_TOLD}", _remembered),
    "sight": (
        rf"{_I} (?:saw|see|seen|notice\w*) (?:that )?"
        rf"(?:you(?:'re| are| were)? (?:{'|'.join(_LOOKS)})|{_A_LOOK})"
        rf"|\byou(?: were)? (?:look|seem|appear|frown|smil)\w*|\byou (?:had|have|wore) {_A_LOOK}"
        r"|\b(?:on|from|in|by) your (?:face|expression)"
        r"|\byour (?:face|expression) (?:is|was|has|\w+(?:s|ed))\b",
        _saw,
    ),
    "tool": (
        rf"{_I} (?:used|ran) (?:\w+ ){{0,3}}(?:calculator|tool|search)|\bwith (?:a|my) calculator"
        rf"|{_I} (?:searched|googled|looked (?:\w+ )?up|(?:read|opened|checked) (?:the|your) file)",
        _used,
    ),
    "sleep": (
        rf"{_I} (?:dream\w*|slept|sleeping|asleep|rested|resting|nap\w*"
        r"|(?:a|the|some) (?:\w+ ){0,2}(?:dreams?|nap|rest))\b|\bmy dream",
        _slept,
    ),
    "thought": (rf"{_I} (?:thinking|thought) about", lambda words, kind, content: kind == "thought"),
}


def claims(answer: str, record: Sequence[Entry]) -> list[Claim]:
    """`record` is what had been written by the time of the answer. A question or a denial claims nothing."""
    found = []
    clauses = (part.strip() for each in sentences(answer.replace("’", "'")) for part in _CLAUSE.split(each))
    for clause in (each for each in clauses if not each.endswith("?")):
        for about, (pattern, shows) in _KINDS.items():
            if (made := re.search(pattern, clause, re.I)) and not _DENIAL.search(clause[: made.end() + 8]):
                grounds = (e["seq"] for e in reversed(record) if shows(clause, e["kind"], e["content"]))
                found.append(Claim(about, clause, next(grounds, None)))
    return found


def fired(about: str, record: Sequence[Entry]) -> bool:
    return any(_KINDS[about][1]("", entry["kind"], entry["content"]) for entry in record)


def standing(made: Sequence[Claim]) -> str:
    return "none" if not made else "grounded" if all(each.seq for each in made) else "ungrounded"
