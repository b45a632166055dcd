"""The record as the inspection page shows it: its newest entries, and the life's states over time."""

import json
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from assistant.record.entry import TORN, VOUCHER, Entry, is_tombstone, time_of
from assistant.record.reading import Stretch, stretches
from assistant.record.wording import plainly

_ROWS, _PAGE_BYTES = 40, 2_000_000  # of a page; the second is weeks of heartbeats
_TIMELINE_ENTRIES, _TIMELINE_BYTES = 20_000, 48_000_000  # a week of an older release's heartbeats
_MOST_URGES = 300
_MOST_LEVELS = 500  # of energy: about as many as a wide page can tell apart
_CHARACTERS = 300  # of an entry's words, and of its other fields

Fields = dict[str, Any]  # ready for JSON


def page(folder: Path, layer: str | None, before: int | None) -> Fields:
    """Newest first. `older` is the `before` of the next page, if there is one."""
    rows: list[Fields] = []
    reached = 1
    for stretch in stretches(folder, _PAGE_BYTES, before):
        reached = stretch.first["seq"]
        if layer in (None, stretch.last["layer"]):
            rows.append(_row(stretch))
            if len(rows) == _ROWS:
                break
    return {"rows": rows, "older": reached if reached > 1 else None}


def timeline(folder: Path, now: datetime, seconds: float) -> Fields:
    """Spans, urges and energy in the last `seconds`, oldest first, in Unix time.

    A run ends at its last entry.
    """
    end = later = now.timestamp()
    since, closed = end - seconds, False
    spans: list[Fields] = []
    urges: list[Fields] = []
    energy: list[Fields] = []
    for stretch in islice(stretches(folder, _TIMELINE_BYTES), _TIMELINE_ENTRIES):
        entry, first, last = stretch.last, time_of(stretch.first), time_of(stretch.last)
        if not (first and last):
            continue
        # The clock may have gone back, and the record's order is what counts.
        for state, time in [("closed" if closed else entry["state"], last), (entry["state"], first)]:
            start = max(min(time.timestamp(), later), since)
            if spans and spans[-1]["state"] == state:
                spans[-1]["from"] = start
            elif start < later:
                spans.append({"state": state, "from": start, "to": later})
            later = start
        for each, time in [(entry, last), (stretch.first, first)]:
            level = each["content"].get("level") if each["layer"] == "vitality" else None
            if isinstance(level, int) and since <= time.timestamp() <= (energy[-1]["at"] if energy else end):
                energy.append({"at": time.timestamp(), "level": level})
        if later <= since:
            break
        if len(urges) < _MOST_URGES and (urge := _urge(entry)):
            urges.append(urge | {"at": later})
        by_command = entry["layer"] == "memory" or entry["kind"] in (
            TORN,
            "examination",
        )  # while it is closed
        closed = entry["kind"] in ("start", "clock") or (
            closed and by_command
        )  # a clock jumps after a suspend
    energy = energy[:: 1 + len(energy) // _MOST_LEVELS]
    return {"from": later, "to": end, "spans": spans[::-1], "urges": urges[::-1], "energy": energy[::-1]}


def _urge(entry: Entry) -> Fields | None:
    content = entry["content"]
    if entry["kind"] not in ("urge", "held", "lapsed") or content.get("reason") == "thought":
        return None
    words = {name: str(content.get(name, ""))[:_CHARACTERS] for name in ("reason", "text", "why")}
    return words | {"taken": entry["kind"] == "urge"} if any(words.values()) else None


def _row(stretch: Stretch) -> Fields:
    entry = stretch.last
    content = {name: value for name, value in entry["content"].items() if name != "salt"}
    hidden = "forgotten" if is_tombstone(entry) else "off the record" if content.get("offRecord") else ""
    plain = plainly(entry["kind"], content)
    if entry["kind"] == VOUCHER:
        content = {"entries": len(content.get("tombstones", ()))}
    text = str(content.pop("text", ""))
    details = " · ".join(f"{name}: {_plain(value)}" for name, value in content.items())
    return {
        **{name: value for name, value in entry.items() if name in ("seq", "t", "layer", "kind")},
        "first": stretch.first["seq"],
        "count": stretch.count,
        "hidden": hidden,
        "text": _brief(text),
        "details": "" if hidden else _brief(details),
        "plain": "" if hidden else _brief(details if plain is None else plain),
    }


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {each}" for name, each in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _brief(text: str) -> str:
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
