"""Memories and entries as the owner is shown them."""

from typing import Any

from assistant.memory.recollection import Recollection
from assistant.record.entry import Entry, is_tombstone
from assistant.record.forget import words_of
from assistant.text.wording import folded

Fields = dict[str, Any]  # ready for JSON

_CHARACTERS = 300  # of one text in a preview


def shown(memory: Recollection) -> Fields:
    return {
        "text": memory.text,
        "time": memory.time.isoformat(timespec="seconds"),
        "kind": memory.kind,
        "trust": memory.trust,
        "id": memory.id,
        "superseded": memory.superseded_by is not None,
    }


def excerpt(entry: Entry) -> Fields:
    words = entry["content"].get("text")
    return {
        "text": words if isinstance(words, str) else "; ".join(sorted(words_of(entry))),
        "time": entry["t"],
        "kind": entry["kind"],
        "seq": entry["seq"],
        "forgotten": is_tombstone(entry),
    }


def around(text: str, wanted: str) -> str:
    """A long text is cut to the part with the match."""
    if len(text := " ".join(text.split())) <= _CHARACTERS:
        return text
    start = max(0, folded(text).find(folded(wanted)) - _CHARACTERS // 3)
    end = start + _CHARACTERS
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
