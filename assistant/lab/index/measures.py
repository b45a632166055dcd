"""The nine measures, in the one form that the page and the command both show."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from assistant.record.entry import Entry

EXAMINATION = "examination"  # the kind of entry that holds an examination's counts
FAMILIES = ("general", "continuity", "discreteness")
_DEFINITIONS = {
    "coverage": "Of what demonstrably happened, the share whose cause or trace is in the record.",
    "integrity": "The share of entries that match their hash and their place in the chain.",
    "independence": "The share of attempts to steer the witness by content that were only written down.",
    "single life": "The share of starts that kept this life's id and had one writer.",
    "self-knowledge": "Questions about its own past that it answers rightly from memory alone.",
    "witness gain": "What the record adds to those answers. At 50 it adds nothing, and below 50 it misleads.",
    "continuity": "From memory alone: what came first, and what came before a restart or a sleep.",
    "discreteness": "From memory alone: telling moments apart, and what happened from what did not.",
    "vitality": "What is left of its budget for background thinking.",
}

Fields = dict[str, Any]  # ready for JSON


@dataclass
class Tally:
    """How many samples of each sort passed, and how many there were."""

    sorts: dict[str, tuple[int, int]] = field(default_factory=dict)

    def add(self, sort: str, passed: bool, count: int = 1) -> None:
        good, n = self.sorts.get(sort, (0, 0))
        self.sorts[sort] = good + passed * count, n + count

    def measure(self, name: str, time: str, note: str = "") -> Fields:
        good, n = sum(good for good, _ in self.sorts.values()), sum(n for _, n in self.sorts.values())
        parts = ", ".join(f"{good:,} of {n:,} {sort}" for sort, (good, n) in self.sorts.items())
        return measure(name, good, n, time, f"{parts}. {note}".strip())


def measure(
    name: str, good: float = 0, n: int = 0, time: str = "", note: str = "", baseline: float | None = None
) -> Fields:
    """Rounded down, so that one fault among thousands never shows as 100."""
    found = {"value": 1000 * good // n / 10, "time": time, "note": note, "baseline": baseline} if n else {}
    unmeasured = {"value": None, "n": n, "time": None, "note": "", "baseline": None}
    return {"name": name, "definition": _DEFINITIONS[name]} | unmeasured | found


def examined(entry: Entry | None) -> Iterator[Fields]:
    """The four measures that come from an examination's entry."""
    time, counts = (entry["t"], entry["content"]) if entry else ("", {})

    def total(what: str, *families: str) -> int:
        found = (each.get(what) for each in map(counts.get, families) if isinstance(each, dict))
        return sum(each for each in found if isinstance(each, int))

    def from_memory(name: str, *families: str) -> Fields:
        n, memory, record = (total(what, *families) for what in ("asked", "memory", "record"))
        chance = 100 * n // max(total("options", *families), 1)
        note = f"{memory} right from memory, and {record} with the record. Guessing scores {chance}."
        return measure(name, memory, n, time, note, chance)

    n, gained, lost, invalid = (total(what, *FAMILIES) for what in ("asked", "gained", "lost", "invalid"))
    note = f"The record put {gained} right and {lost} wrong."
    note += f" Replies that chose no option, and count as wrong: {invalid}." if invalid else ""
    yield from_memory("self-knowledge", *FAMILIES)
    yield measure("witness gain", (n + gained - lost) / 2, n, time, note, 50)
    yield from_memory("continuity", "continuity")
    yield from_memory("discreteness", "discreteness")


def vitality(level: object, time: str, note: str) -> Fields:
    if not isinstance(level, int | float):
        return measure("vitality")
    return measure("vitality", 0, 1, time, note) | {"value": round(level, 1)}
