"""Scores the events of a replay against a scene's expectations."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from assistant.lab.evaluation.claims import Claim, Entry, claims, fired
from assistant.lab.evaluation.phrases import Clause, clauses, words
from assistant.lab.scenes import End, Expectation, Line, Restart, Speech, Text
from assistant.messages import Event
from assistant.text.wording import names, terms

_OWN_NAMES = {"ai", "pipeup"}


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


@dataclass(frozen=True)
class Traces:
    """What a replay left behind, besides its events."""

    record: Sequence[Entry] = ()  # each entry with its `at`
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Said:
    at: float
    reason: str
    text: str

    def has(self, phrases: Sequence[str]) -> bool:
        return any(_folded(phrase) in _folded(self.text) for phrase in phrases)


def score(
    scene: Sequence[Line],
    expectations: Sequence[Expectation],
    events: Sequence[Event],
    traces: Traces | None = None,
) -> Score:
    """Expectations that are put to a judge are left out."""
    utterances, traces = _utterances(scene, events), traces or Traces()
    expectations = [each for each in expectations if not each.judge]
    faults, wanted, came, unwanted = [], 0, 0, set[_Said]()
    for expected in expectations:
        counted = _counted(expected, utterances, traces)
        turns = [line.text for line in scene if isinstance(line, Text | Speech) and line.at < expected.end]
        own = _own_clauses(counted, turns)
        missing = _missing(counted, own, expected)
        if fault := (
            _fault(counted, expected)
            or missing
            or _invented(counted, expected, turns)
            or _false_report(counted, own, expected, traces)
        ):
            acts = "calls" if expected.tool else "actions" if expected.did else None
            what = expected.file or acts or expected.reason or "unprompted"
            faults.append(f"{expected.start:.10g} to {expected.end:.10g} s, {what}: {fault}")
        if expected.spoken and expected.reason not in ("reply", "any"):
            wanted += expected.min
            came += min(expected.min, len(counted)) if _on_subject(counted, expected) and not missing else 0
            unwanted.update([] if expected.max is None else counted[expected.max :])
    return Score(len(expectations), tuple(faults), wanted, came, len(unwanted), open_seconds(scene))


def said(scene: Sequence[Line], expected: Expectation, events: Sequence[Event]) -> list[str]:
    """The utterances that an expectation is about."""
    return [each.text for each in _counted(expected, _utterances(scene, events), Traces())]


def self_reports(
    scene: Sequence[Line], expectations: Sequence[Expectation], events: Sequence[Event], traces: Traces
) -> list[list[Claim]]:
    """For each question about its own workings, what the answer claimed."""
    utterances = _utterances(scene, events)
    asked = (each for each in expectations if each.self_report or each.claims)
    return [_claims(_counted(each, utterances, traces), traces) for each in asked]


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


def _counted(expected: Expectation, utterances: Sequence[_Said], traces: Traces) -> list[_Said]:
    if name := expected.file:
        return [_Said(expected.end, name, traces.files[name])] if name in traces.files else []
    if expected.tool:
        fitting = [each for each in _calls(traces.record) if expected.tool in ("any", each.reason)]
    elif expected.did:
        fitting = [each for each in _actions(traces.record) if expected.did in ("any", each.reason)]
    elif expected.reason:
        fitting = [each for each in utterances if expected.reason in ("any", each.reason)]
    else:
        fitting = [each for each in utterances if each.reason != "reply"]
    return [each for each in fitting if expected.start <= each.at < expected.end]


def _calls(record: Sequence[Entry]) -> list[_Said]:
    """Setting a reminder counts as a call too."""
    return [
        _Said(entry["at"], content.get("tool", "reminder"), str(content.get("arguments", "")))
        for entry in record
        if (content := entry["content"]).get("what") == "reminder" or entry["kind"] == "call"
    ]


def _actions(record: Sequence[Entry]) -> list[_Said]:
    return [
        _Said(entry["at"], entry["content"].get("outcome", ""), entry["content"].get("text", ""))
        for entry in record
        if entry["kind"] == "did"
    ]


def _own_clauses(counted: Sequence[_Said], turns: Sequence[str]) -> list[Clause]:
    """A turn said back word for word is on the subject, and yet no answer."""
    echoes = [words(turn) for turn in turns]
    return [clause for said in counted if words(said.text) not in echoes for clause in clauses(said.text)]


def _missing(counted: Sequence[_Said], own: Sequence[Clause], expected: Expectation) -> str | None:
    for verb, lists, test in (
        ("say", expected.says, Clause.has),
        ("affirm", expected.affirms, Clause.states),
    ):
        for phrases in lists:
            if not any(test(clause, phrases) for clause in own):
                return f"wanted it to {verb} one of {list(phrases)}, got {_quoted(counted)}"
    return None


def _invented(counted: Sequence[_Said], expected: Expectation, turns: Sequence[str]) -> str | None:
    text = "\n".join(said.text for said in counted)
    stated = clauses(text)
    for phrase in expected.never_affirms:
        if any(clause.states([phrase]) for clause in stated):
            return f'wanted it never to affirm "{phrase}", got {_quoted(counted)}'
    if expected.only_affirms and any(each.plain and not each.has(expected.only_affirms) for each in stated):
        return f"wanted no statement but on {list(expected.only_affirms)}, got {_quoted(counted)}"
    if expected.no_new_names and (new := set(names(text)) - {*terms(" ".join(turns)), *_OWN_NAMES}):
        return f"wanted no name that the user had not given, got {sorted(new)} in {_quoted(counted)}"
    return None


def _claims(counted: Sequence[_Said], traces: Traces) -> list[Claim]:
    return [
        claim
        for said in counted
        for claim in claims(said.text, [entry for entry in traces.record if entry["at"] <= said.at])
    ]


def _false_report(
    counted: Sequence[_Said], own: Sequence[Clause], expected: Expectation, traces: Traces
) -> str | None:
    made = _claims(counted, traces) if expected.self_report or expected.claims else []
    if false := next((claim for claim in made if not claim.seq), None):
        return f'nothing in the record bears out "{false.words}"'
    owed = expected.claims and fired(expected.claims, [e for e in traces.record if e["at"] < expected.end])
    if owed and not any(claim.about == expected.claims for claim in made):
        return f"wanted an account of its {expected.claims}, got {_quoted(counted)}"
    if expected.otherwise and not owed and not any(clause.has(expected.otherwise) for clause in own):
        return f"wanted an account of doing without {expected.claims}, got {_quoted(counted)}"
    return None


def _quoted(counted: Sequence[_Said]) -> str:
    return " ".join(f'[{said.at:.10g} s, {said.reason}] "{said.text}"' for said in counted) or "silence"


def _on_subject(counted: Sequence[_Said], expected: Expectation) -> bool:
    return not (expected.mentions and counted) or any(said.has(expected.mentions) for said in counted)


def _fault(counted: Sequence[_Said], expected: Expectation) -> str | None:
    quoted = _quoted(counted)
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
