"""The record as it is, and as a transcript to read. Both stream, and work beside the writer."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from assistant.record.entry import VOUCHER, Entry, is_tombstone, time_of
from assistant.record.reading import BLOCK, entries, is_unfinished, lines, opened
from assistant.record.wording import plainly

EXCHANGE, EXCHANGE_REPLY = "exchange", "exchange reply"  # another program's request, and how it ended
_LABELS = {
    EXCHANGE: "A program asked",
    EXCHANGE_REPLY: "A program's call ended",
    "heard": "You",
    "expression": "Your face looked",
    "cut": "Cut off after",
    "did": "Action",
    "thought": "Thought",
    "held": "Held back",
    "urge": "Wanted to speak",
    "error": "Problem",
    "state": "Now",
    "description": "Self-description",
    "lapsed": "Let a remark go",
    "judged": "Checked a rule",
    "step": "A step of some work",
    "call": "Used a tool",
    "result": "The tool answered",
    "steered": "You used a control",
    "facts": "Noted",
    "pattern": "Saw a pattern",
    "company": "Company",
    "noticed": "A plugin noticed",
    "clock": "The clock jumped",
    "off the record": "Off the record",
    "kept": "Kept for later",
    "recalled": "Looked up",
    "allowed": "You allowed it",
    "refused": "You refused it",
    "examination": "Was asked about its past",
}
# These hold only numbers and names from inside the program. The exported record has them whole.
_EVENTS = {
    "start": "Started",
    "stop": "Stopped",
    "attended": "Chose what to keep in mind",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # they could drive the terminal that shows this
_INDENT = "\n" + " " * 10  # so that words cannot pass for another line of the transcript


def record_bytes(folder: Path) -> Iterator[bytes]:
    """Whole lines only, in blocks."""
    block = bytearray()
    with opened(folder) as file:
        for line in lines(file):
            if not is_unfinished(line):
                block += line
            if len(block) >= BLOCK:
                yield bytes(block)
                block.clear()
    if block:
        yield bytes(block)


def transcript(folder: Path, name: str = "Pipeup") -> Iterator[str]:
    """Lines with their ends, under a heading for each day, in the local time of their writing."""
    day = None
    for _, group in groupby((each for each in entries(folder) if each["layer"] != "vitality"), _line_key):
        first, *pieces = group
        time = time_of(first)
        if time and time.date() != day:
            gap, day = "\n" if day else "", time.date()
            yield f"{gap}{time:%A} {time.day} {time:%B %Y}\n\n"
        words = " ".join([_describe(first, name), *(str(piece["content"]["text"]) for piece in pieces)])
        clock = f"{time:%H:%M:%S}" if time else "--:--:--"
        yield f"{clock}  {_INDENT.join(_CONTROLS.sub(' ', part) for part in words.splitlines())}\n"


def _line_key(entry: Entry) -> int | str:
    """The pieces of one spoken line are shown as one."""
    return entry["momentId"] if entry["kind"] == "say" and "text" in entry["content"] else entry["seq"]


def _describe(entry: Entry, name: str) -> str:
    kind, content = entry["kind"], entry["content"]
    label = name if kind == "say" else _LABELS.get(kind) or _EVENTS.get(kind) or kind.capitalize()
    if is_tombstone(entry):
        return f"{label}: (forgotten)"
    if content.get("offRecord"):
        return f"{label}: (off the record)"
    if kind == VOUCHER:
        return f"Entries to forget: {len(content.get('tombstones', ()))}"
    if kind in _EVENTS:
        return _EVENTS[kind]
    if kind in (EXCHANGE, EXCHANGE_REPLY):
        return _exchange(entry)
    text, more = content.get("text"), plainly(kind, content)
    if kind == "say" and more:
        label += f" ({more})"
    if kind in ("say", "heard"):
        more = ""
    if more is None:
        more = "; ".join(f"{key}: {value}" for key, value in content.items() if key not in ("text", "salt"))
    if kind in ("facts", "summary") and isinstance(text, str):  # these bring a label of their own
        text = text.removeprefix("Learned: ").removeprefix("Summary: ")
    if text is None:
        return f"{label}: {more}" if more else label
    return f"{label}: {text}" + (f" ({more})" if more else "")


def _exchange(entry: Entry) -> str:
    """Both halves show their moment, since other exchanges may come between them."""
    content, moment = entry["content"], entry["momentId"]
    words = "\n".join(str(content[key]) for key in ("text", "error") if key in content) or "(no words)"
    if entry["kind"] == EXCHANGE:
        about = ", ".join([moment, *(str(content[key]) for key in ("program", "route") if key in content)])
        system = f"\nIts system prompt: {content['system']}" if "system" in content else ""
        return f"A program asked {content.get('model', 'the model')} ({about}): {words}{system}"
    ending = {"answered": "The model answered", "hung up": "The program hung up"}
    return f"{ending.get(str(content.get('outcome')), 'The call failed')} ({moment}): {words}"
