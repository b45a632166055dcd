"""Takes the nine measures of a life. It only reads, so it works beside the writer and needs no model."""

from datetime import datetime
from pathlib import Path

from assistant.lab.index.coverage import coverage
from assistant.lab.index.independence import independence
from assistant.lab.index.measures import Fields, examined, vitality
from assistant.lab.index.survey import Survey
from assistant.memory.store import Memory
from assistant.record.reading import latest

_MEMORIES = 200  # the newest, each of which costs a search of the record
_SAMPLED = "A sample, as the record is long: pipeup verify checks every entry."


def report(folder: Path, memory: Memory, now: datetime) -> list[Fields]:
    """In their fixed order, with vitality last. They measure different things, so there is no total."""
    memories = memory.recent(_MEMORIES)  # first: the record is written before the memory
    recent, survey, time = latest(folder), Survey(folder), now.isoformat(timespec="seconds")
    last = next((each.last for each in reversed(recent) if each.last["layer"] == "vitality"), None)
    return [
        coverage(folder, memories, recent).measure("coverage", time),
        survey.integrity.measure("integrity", time, _SAMPLED if survey.sampled else ""),
        independence(recent).measure("independence", time),
        survey.single_life.measure("single life", time),
        *examined(survey.examination),
        vitality(last and last["content"].get("level"), last["t"] if last else "", "As last recorded."),
    ]
