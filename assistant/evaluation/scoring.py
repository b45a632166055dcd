"""Scores the events of a replay against a scene's expectations."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.evaluation.scenes import End, Expectation, Line, Restart
from assistant.messages import Event


@dataclass(frozen=True)
class Score:
    """Scores add up. `wanted`, `came` and `unwanted` count only unprompted lines."""

    expectations: int = 0
    faults: tuple[str, ...] = ()  # one for each expectation that was not met
    wanted: int = 0
    came: int = 0
    unwanted: int = 0  # beyond the `max` of some window
    seconds: float = 0.0  # for which the app was open

    def __add__(self, other: "Score") -> "Score":
        return Score(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def met(self) -> int:
        return self.expectations - len(self.faults)


@dataclass(frozen=True, eq=False)
class _Said:
    at: float
    reason: str
    text: str

    def has(self, phrases: Sequence[str]) -> bool:
        return any(_folded(phrase) in _folded(self.text) for phrase in phrases)


def score(scene: Sequence[Line], expectations: Sequence[Expectation], events: Sequence[Event]) -> Score:
    utterances = _utterances(scene, events)
    faults, wanted, came, unwanted = [], 0, 0, set[_Said]()
    for expected in expectations:
        counted = [said for said in utterances if _counts(said, expected)]
        if fault := _fault(counted, expected):
            faults.append(
                f"{expected.start:g} to {expected.end:g} s, {expected.reason or 'unprompted'}: {fault}"
            )
        if expected.reason != "reply":
            wanted += expected.min
            came += min(expected.min, len(counted)) if _on_subject(counted, expected) else 0
            unwanted.update([] if expected.max is None else counted[expected.max :])
    return Score(len(expectations), tuple(faults), wanted, came, len(unwanted), open_seconds(scene))


def open_seconds(scene: Sequence[Line]) -> float:
    """How long the app is open, up to the scene's `end` or else its last line."""
    end = next((line.at for line in scene if isinstance(line, End)), scene[-1].at)
    closed = (min(line.seconds, max(0, end - line.at)) for line in scene if isinstance(line, Restart))
    return max(0.0, end - sum(closed))


def _utterances(scene: Sequence[Line], events: Sequence[Event]) -> list[_Said]:
    restarts = [line.at for line in scene if isinstance(line, Restart)]
    found: dict[tuple[int, int], _Said] = {}
    for event in events:
        if event["type"] == "say":
            key = bisect_left(restarts, event["at"]), event["utterance"]  # each run numbers its own
            said = found.get(key, _Said(event["at"], event["reason"], ""))
            found[key] = replace(said, text=f"{said.text} {event['text']}".strip())
    return list(found.values())


def _counts(said: _Said, expected: Expectation) -> bool:
    fits = said.reason == expected.reason if expected.reason else said.reason != "reply"
    return fits and expected.start <= said.at < expected.end


def _on_subject(counted: Sequence[_Said], expected: Expectation) -> bool:
    return not (expected.mentions and counted) or any(said.has(expected.mentions) for said in counted)


def _fault(counted: Sequence[_Said], expected: Expectation) -> str | None:
    quoted = " ".join(f'[{said.at:g} s, {said.reason}] "{said.text}"' for said in counted) or "silence"
    if len(counted) < expected.min:
        return f"wanted at least {expected.min}, got {quoted}"
    if expected.max is not None and len(counted) > expected.max:
        return f"wanted at most {expected.max}, got {quoted}"
    if not _on_subject(counted, expected):
        return f"wanted one of {list(expected.mentions)}, got {quoted}"
    if any(said.has(expected.avoids) for said in counted):
        return f"wanted none of {list(expected.avoids)}, got {quoted}"
    if expected.max_words is not None and any(
        len(said.text.split()) > expected.max_words for said in counted
    ):
        return f"wanted at most {expected.max_words} words, got {quoted}"
    return None


def _folded(text: str) -> str:
    return text.casefold().replace("’", "'")
