"""Answers that code puts together from the facts: about a day, about a person, and the profile."""

from datetime import datetime, timedelta

from assistant.memory.facts import USER, Fact
from assistant.memory.recollection import Recollection
from assistant.memory.store import Memory
from assistant.remembering.answers import Answer, day_name
from assistant.remembering.grounding import leans_back, shared
from assistant.remembering.sources import tells, turn_after
from assistant.text.kin import who
from assistant.text.wording import folded, stems, terms
from assistant.times.dating import Named, days_in, in_full, without_year, written
from assistant.times.moments import wall

_TOLD = 5  # facts in one answer, which is spoken
_WORTH_QUOTING = 5  # words that carry meaning, in a turn that has no facts
_COVERED = 0.35  # the share of those words that its facts must have, to be told in its place
_CANDIDATES = 40  # memories that are looked through for a person
_QUOTED = 140  # characters of a turn
_LAST_TALK = timedelta(days=366)  # how far back "last time" is looked for
_A_BREAK = timedelta(minutes=30)  # between two sittings
_ABOUT_ME = ("name", "work", "home", "people", "health", "study", "food", "pastimes", "pets", "other")
_PROFILE_CHARACTERS = 340  # about 90 tokens, which are read once after each start
_LOOKED_AT = 8  # facts of one kind, for the profile
_CONCERNS_FOR, _LATELY = 7, 10  # days ahead, and days back


def recap(memory: Memory, question: str, now: datetime) -> Answer:
    """What they talked about on the days that the question names, or else on the last day that they did."""
    named = next(iter(days_in(question, now.date(), behind=True)), None)
    start, end = _span(named, now) if named else (now - _LAST_TALK, now)
    turns = [each for each in memory.turns(start, end) if not memory.facts.was_asked(each)]
    turns = [each for each in turns if terms(each.text) and not _corrected(memory, each)]
    if not named:
        turns = _before_this_sitting(turns, now) or turns
    first = named.first if named else turns[-1].time.astimezone(now.tzinfo).date() if turns else now.date()
    turns = [each for each in turns if each.time >= wall(first, 0, now)]
    when = f"in {written(named)}" if named and named.count > 1 else day_name(first, now.date())
    if not turns:
        return Answer(f"I don't remember us talking {when if named else 'before'}.")
    learnt = {turn: _facts_of(memory, turn) for turn in turns}
    chosen = [t for t in turns if learnt[t] or (tells(memory, t) and len(terms(t.text)) >= _WORTH_QUOTING)]
    chosen = sorted(chosen or turns, key=lambda turn: (not learnt[turn], -len(stems(turn.text))))[:_TOLD]
    chosen.sort(key=lambda turn: turn.time)
    each_has = max(_TOLD // len(chosen), 1)
    told = {turn: learnt[turn][:each_has] for turn in chosen}
    lines = [
        " ".join(f.text for f in facts) if _covered(t, facts) else _quote(t) for t, facts in told.items()
    ]
    return Answer(_spoken(f"This is what came up {when}.", lines, now), tuple(chosen))


def portrait(memory: Memory, question: str, now: datetime) -> Answer | None:
    """What it knows of the person in the question. None if it knows nothing of them."""
    hits, unread = memory.recall(question, _CANDIDATES), list[Recollection]()
    close = memory.facts.current([each.id for each in hits])
    people = {f.about for f in close if f.about != USER and _means(f, stems(question), who(question))}
    if not people and {"me", "myself"} & {*folded(question).strip("?.! ").split()[-3:]} and not who(question):
        chosen = _one_a_topic(memory)[: _TOLD + 1]
    else:
        unknown = [term for term in terms(question) if who(term) or len(terms(question)) == 1]
        named = stems(" ".join(people or unknown))
        found = memory.facts.holding([*people], _CANDIDATES)[::-1]
        theirs = [f for f in found if f.about in people or named & stems(f.memory.text)]
        chosen = theirs[:1] + theirs[1:][1 - _TOLD :]  # the first says who they are
        unread = _left_out(memory, hits, named, chosen)[: _TOLD + 1 - len(chosen)]
    if not (chosen or unread):
        return None
    lines = [*(each.memory.text for each in chosen), *map(_quote, unread)]
    sources = dict.fromkeys([*_turns(memory, chosen), *unread])
    return Answer(_spoken("This is what you've told me.", lines, now), tuple(sources))


def plans(memory: Memory, start: datetime, end: datetime, now: datetime) -> Answer | None:
    """What they have mentioned for those days, on an earlier day or at an earlier hour."""
    days = [in_full(start.date() + timedelta(at)) for at in range(min((end - start).days or 1, 31))]
    chosen = memory.facts.holding(days, _TOLD)[::-1]
    lines = [each.memory.text for each in chosen]
    return Answer(_spoken("You did tell me this.", lines, now), _turns(memory, chosen)) if chosen else None


def last_plan(memory: Memory, now: datetime) -> Answer | None:
    """The latest that has lately passed, for someone who may think that it is still to come."""
    for day in (now.date() - timedelta(at) for at in range(1, _LATELY + 1)):
        if planned := [f for f in memory.facts.holding([in_full(day)], _TOLD) if f.memory.time.date() < day]:
            line = _spoken("The last plan that I noted has passed:", [f"“{planned[0].memory.text}”"], now)
            return Answer(line, _turns(memory, planned[:1]))
    return None


def profile(memory: Memory, now: datetime) -> str:
    """Their name, health, what is coming and their people, as far as they fit."""
    facts, soon = memory.facts, [in_full(now.date() + timedelta(at)) for at in range(_CONCERNS_FOR)]
    ranked = [
        *facts.own("name", 1),
        *facts.holding(["allerg"], 2),
        *[each for each in facts.own("health", _LOOKED_AT) if _lasts(each)][:1],
        *facts.holding(soon, 2),
        *facts.introductions(_LOOKED_AT),
    ]
    kept = ""
    for text in dict.fromkeys(each.memory.text for each in ranked):
        if len(kept) + len(text) < _PROFILE_CHARACTERS:
            kept += f"{text} "
    return kept.strip()


def _left_out(
    memory: Memory, hits: list[Recollection], named: set[str], told: list[Fact]
) -> list[Recollection]:
    """The turns about someone that these facts do not do justice to, oldest first."""
    turns: dict[Recollection, None] = {}
    for hit in sorted(hits, key=lambda each: each.id):
        turn = hit if named & stems(hit.text) and memory.is_turn(hit) else None
        while turn and turn not in turns and not turn.superseded_by and tells(memory, turn):
            turns[turn] = None
            after = turn_after(memory, turn)
            turn = after if after and leans_back(after.text) else None
    return [each for each in turns if not _covered(each, [fact.memory for fact in told])]


def _covered(turn: Recollection, facts: list[Recollection]) -> bool:
    """The model often writes one fact of a turn that holds two, and the check drops others."""
    own = stems(turn.text)
    kept = shared(turn.text, " ".join(each.text for each in facts))
    return bool(facts) and len(kept) >= _COVERED * len(own)


def _before_this_sitting(turns: list[Recollection], now: datetime) -> list[Recollection]:
    later = now
    for at in reversed(range(len(turns))):
        if later - turns[at].time > _A_BREAK:
            return turns[: at + 1]
        later = turns[at].time
    return []


def _corrected(memory: Memory, one: Recollection) -> bool:
    """It was a mistake. What has only gone out of date was still said on its day."""
    heir = memory.get(one.superseded_by) if one.superseded_by else None
    return bool(heir and (heir.trust == "user" or heir.id == one.id))


def _facts_of(memory: Memory, turn: Recollection) -> list[Recollection]:
    """Not the results of jobs, which may be outside content."""
    filed = memory.facts.filed([each.id for each in memory.family([turn.id])])
    return [each.memory for each in filed if not _corrected(memory, each.memory)]


def _span(named: Named, now: datetime) -> tuple[datetime, datetime]:
    return wall(named.first, 0, now), wall(named.last, 24, now)


def _means(fact: Fact, wanted: set[str], kin: set[str]) -> bool:
    """By their name, or as the sister in "Your sister Ann is a nurse"."""
    opening = " ".join(fact.memory.text.split()[:3])
    return bool(stems(fact.about) & wanted or kin & who(f"{fact.about} {opening}"))


def _one_a_topic(memory: Memory) -> list[Fact]:
    """The newest, and one without a date if there is any, since that is likelier to last."""
    chosen = []
    for topic in _ABOUT_ME:
        own = memory.facts.introductions(1) if topic == "people" else memory.facts.own(topic, _LOOKED_AT)
        chosen += sorted(own, key=lambda each: not _lasts(each))[:1]
    return chosen


def _lasts(fact: Fact) -> bool:
    return not days_in(fact.memory.text, fact.memory.time.date())


def _turns(memory: Memory, facts: list[Fact]) -> tuple[Recollection, ...]:
    behind = (memory.sources(each.memory.id)[:1] or [each.memory] for each in facts)
    return tuple(dict.fromkeys(turn for turns in behind for turn in turns))


def _quote(turn: Recollection) -> str:
    text = " ".join(turn.text.split())
    short = text if len(text) <= _QUOTED else f"{text[:_QUOTED].rpartition(' ')[0]}…"
    return f"You said, “{short.rstrip('.')}”."


def _spoken(opening: str, lines: list[str], now: datetime) -> str:
    return without_year(" ".join([opening, *lines]), now.year)
