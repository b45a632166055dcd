"""Finds what the user said that may answer a question. A fact only leads the way to the turn behind it."""

from dataclasses import dataclass, replace
from datetime import timedelta

from assistant.memory.recollection import Recollection
from assistant.memory.store import Memory
from assistant.remembering import correcting, grounding
from assistant.text.wording import sentences, statements, stems
from assistant.times.dating import dated, days_in, written

_CANDIDATES, _MOST, _BY_MEANING = 40, 10, 2
_CHARACTERS = 300  # of one source that are read
_FOLLOWS_WITHIN = timedelta(minutes=10)
_RANK = 0.15  # added to the cosine of the search's best hit, half as much to the next one's, and so on
_LEAST, _BEHIND_BEST = 0.2, 0.5  # of that score
_SEQUEL = 0.25  # the least score of a later turn, against the question and its best source together
_CHANGES_IT = 0.35  # and the least from which a change in it is taken to be a change to that source
_BESIDE_ITS_FACTS = 0.25  # by which a replaced turn must be closer to the question than its facts are
_LONGEST_CHAIN = 50  # changes of one fact that are followed


@dataclass(frozen=True)
class Source:
    said: Recollection  # a turn or a note
    words: str  # the part of it that bears on the question
    score: float
    before: str = ""  # what its "she" or "it" points to
    replaces: str = ""  # a fact that it has put out of date
    behind: bool | None = None  # whether its "Friday" had passed, once a fact has settled that
    changes: str = ""  # the words of the best source, if this later one tells of a change to that subject

    def dated(self, keep: bool = False) -> str:
        return dated(self.words, self.said.time.date(), keep=keep, behind=self.behind)


@dataclass(frozen=True)
class _Lead:
    said: Recollection
    score: float
    outdated: Recollection | None  # the hit, if this turn has replaced it


def find(memory: Memory, question: str) -> list[Source]:
    """The best few, oldest first. What has been replaced is there only through what replaced it."""
    if not (leads := _leads(memory, question)):
        return []
    # The search's own order is the better one in a large memory, and meaning alone in a small one.
    closest = sorted(leads, key=lambda each: -each.score)[:_BY_MEANING]
    least = max(_LEAST, closest[0].score - _BEHIND_BEST)
    chosen = [each for each in dict.fromkeys([*closest, *leads]) if each.score >= least][:_MOST]
    found = {each.said.id: _source(memory, each, question) for each in chosen}
    if (best := next(iter(found.values()), None)) and (sequel := _sequel(memory, question, best)):
        own = next((each for each in leads if each.said == sequel.said), replace(sequel, score=0))
        changed = any(grounding.tells_of_change(each.text) for each in memory.family([sequel.said.id]))
        changed &= sequel.score >= _CHANGES_IT
        found[sequel.said.id] = replace(_source(memory, own, question), changes=best.dated() * changed)
    in_order = sorted(found.values(), key=lambda each: (each.said.time, each.said.id))
    return [_as_correction(each, in_order[:at]) for at, each in enumerate(in_order)]


def _as_correction(source: Source, earlier: list[Source]) -> Source:
    corrected = [each for each in earlier if correcting.corrects(source.words, each.words)]
    return replace(source, changes=corrected[-1].dated()) if corrected else source


def _leads(memory: Memory, query: str) -> list[_Lead]:
    """One for each turn or note, in the search's order."""
    leads: dict[int, _Lead] = {}
    hits = memory.closest(query, _CANDIDATES, history=True)
    cosines = {hit.id: cosine for hit, cosine in hits}
    for rank, (hit, cosine) in enumerate(hits):
        latest = _latest(memory, hit)
        if latest and latest.trust == "inference" and _holds_more(memory, hit, cosines):
            latest = hit
        said = latest and turn_behind(memory, latest)
        if latest and said and tells(memory, said):
            # A correction by hand replaces a mistake, which is no history.
            outdated = hit if latest != hit and latest.trust == "inference" else None
            known = leads.get(said.id, _Lead(said, 0, None))
            score = max(known.score, cosine + _RANK / (1 + rank))
            leads[said.id] = _Lead(said, score, known.outdated or outdated)
    return list(leads.values())


def _holds_more(memory: Memory, hit: Recollection, cosines: dict[int, float]) -> bool:
    """Whether a turn whose facts were replaced told something else too, which is what they now ask about."""
    if hit.superseded_by is None or not memory.is_turn(hit):
        return False
    facts = [cosines.get(each.id, 0) for each in memory.family([hit.id]) if each.id != hit.id]
    return bool(facts) and cosines[hit.id] - max(facts) >= _BESIDE_ITS_FACTS


def _sequel(memory: Memory, question: str, best: Source) -> _Lead | None:
    """A later turn on the same thing. "They moved it to Fridays" is like the old news, not the question."""
    leads = _leads(memory, f"{question} {best.words}")
    later = [each for each in leads if each.said.time - best.said.time > _FOLLOWS_WITHIN]
    return max((each for each in later if each.score >= _SEQUEL), key=lambda each: each.score, default=None)


def _source(memory: Memory, lead: _Lead, question: str) -> Source:
    said = lead.said
    earlier = turn_before(memory, said) if grounding.leans_back(said.text) else None
    earlier = None if earlier and memory.facts.was_asked(earlier) else earlier
    before, replaces = (_excerpt(each.text, question) if each else "" for each in (earlier, lead.outdated))
    return Source(said, _excerpt(said.text, question), lead.score, before, replaces, _behind(memory, said))


def tells(memory: Memory, said: Recollection) -> bool:
    """A turn that only asked answers nothing, and a false "remember when" must not become true."""
    if said.trust != "user" or not memory.is_turn(said):
        return True
    if memory.facts.was_asked(said):
        return False
    runs_on = "?" not in said.text and grounding.too_long_to_only_ask(said.text)  # "did the books and then…"
    return runs_on or bool(statements(said.text[:1000])) or len(memory.family([said.id])) > 1


def turn_before(memory: Memory, turn: Recollection) -> Recollection | None:
    earlier = memory.turns(turn.time - _FOLLOWS_WITHIN, turn.time)
    return next((each for each in reversed(earlier) if each.id < turn.id), None)


def turn_after(memory: Memory, turn: Recollection) -> Recollection | None:
    later = memory.turns(turn.time, turn.time + _FOLLOWS_WITHIN)
    return next((each for each in later if each.id > turn.id), None)


def _latest(memory: Memory, one: Recollection) -> Recollection | None:
    """What has replaced it in the end. None if that has been forgotten."""
    for _ in range(_LONGEST_CHAIN):
        if one.superseded_by is None:
            return one
        if one.superseded_by == one.id or not (heir := memory.get(one.superseded_by)):
            return None
        one = heir
    return None


def turn_behind(memory: Memory, one: Recollection) -> Recollection:
    """Other inferences, such as the result of a job, say more than the turn that led to them."""
    if one.trust != "inference" or not memory.facts.current([one.id]):
        return one
    return next((turn for turn in memory.sources(one.id) if turn.superseded_by is None), one)


def _behind(memory: Memory, said: Recollection) -> bool | None:
    learnt = " ".join(each.text for each in memory.family([said.id]) if each.id != said.id)
    for behind in (False, True):
        days = days_in(said.text, said.time.date(), behind=behind)
        if any(each.open and written(each) in learnt for each in days):
            return behind
    return None


def _excerpt(text: str, question: str) -> str:
    """A long text is cut to its speaker, if it has one, and the sentences that are most like the question."""
    if len(text := " ".join(text.split())) <= _CHARACTERS:
        return text
    speaker, colon, rest = text.partition(": ")
    label, text = (speaker + colon, rest) if colon and len(speaker.split()) <= 3 else ("", text)
    parts, wanted = [piece for each in sentences(text) for piece in _pieces(each)], stems(question)
    kept: list[int] = []
    for at in sorted(range(len(parts)), key=lambda at: -len(wanted & stems(parts[at]))):
        if sum(len(parts[each]) for each in (*kept, at)) <= _CHARACTERS or not kept:
            kept.append(at)
    return label + " ".join(parts[at] for at in sorted(kept))[:_CHARACTERS]


def _pieces(sentence: str) -> list[str]:
    """Speech may have no full stops."""
    row = sentence.split()
    return [" ".join(row[at : at + 30]) for at in range(0, len(row), 30)]
