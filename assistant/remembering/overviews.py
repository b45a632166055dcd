"""Answers that code puts together from the facts: about a day, about a person, and the profile."""

from datetime import datetime, timedelta

from assistant.memory.facts import USER, Fact
from assistant.memory.recollection import Recollection
from assistant.memory.relevance import who
from assistant.memory.store import Memory
from assistant.remembering.answers import Answer, day_name
from assistant.remembering.sources import tells
from assistant.text.wording import folded, stems, terms
from assistant.times.dating import Named, days_in, in_full, written
from assistant.times.moments import wall

_TOLD = 5  # facts in one answer, which is spoken
_WORTH_QUOTING = 5  # words that carry meaning, in a turn that has no facts
_QUOTED = 120  # characters of a turn
_LAST_TALK = timedelta(days=366)  # how far back "last time" is looked for
_ABOUT_ME = ("name", "work", "home", "people", "health", "study", "food", "pastimes", "pets")
_PROFILE_CHARACTERS = 340  # about 90 tokens, which are read once after each start
_CONCERNS_FOR = 7  # days ahead


def recap(memory: Memory, question: str, now: datetime) -> Answer:
    """What they talked about on the days that the question names, or else on the last day that they did."""
    named = next(iter(days_in(question, now.date(), behind=True)), None)
    start, end = _span(named, now) if named else (now - _LAST_TALK, now)
    turns = [each for each in memory.turns(start, end) if not memory.facts.was_asked(each)]
    turns = [each for each in turns if terms(each.text)]
    first = named.first if named else turns[-1].time.astimezone(now.tzinfo).date() if turns else now.date()
    turns = [each for each in turns if each.time >= wall(first, 0, now)]
    when = f"in {written(named)}" if named and named.count > 1 else day_name(first, now.date())
    if not turns:
        return Answer(f"I don't remember us talking {when if named else 'before'}.")
    learnt = {turn: memory.family([turn.id])[1:] for turn in turns}
    chosen = [t for t in turns if learnt[t] or (tells(memory, t) and len(terms(t.text)) >= _WORTH_QUOTING)]
    chosen = sorted(chosen or turns, key=lambda turn: (not learnt[turn], -len(stems(turn.text))))[:_TOLD]
    chosen.sort(key=lambda turn: turn.time)
    each_has = max(_TOLD // len(chosen), 1)
    lines = [" ".join(f.text for f in learnt[turn][:each_has]) or _quote(turn) for turn in chosen]
    return Answer(_spoken(f"This is what came up {when}.", lines, now), tuple(chosen))


def portrait(memory: Memory, question: str, now: datetime) -> Answer | None:
    """What it knows of the person in the question. None if it has no facts on them."""
    facts = memory.facts.current()
    wanted = stems(question)
    people = {folded(f.about) for f in facts if f.about != USER and _means(f, wanted, who(question))}
    if people:
        theirs = [
            f for f in facts if folded(f.about) in people or stems(" ".join(people)) & stems(f.memory.text)
        ]
        chosen = theirs[:1] + theirs[1:][1 - _TOLD :]  # the first says who they are
    elif {"me", "myself"} & {*folded(question).strip("?.! ").split()[-3:]} and not who(question):
        chosen = _one_a_topic(facts)[: _TOLD + 1]
    else:
        return None
    if not chosen:
        return None
    lines = [each.memory.text for each in chosen]
    return Answer(_spoken("This is what you've told me.", lines, now), _turns(memory, chosen))


def plans(memory: Memory, start: datetime, end: datetime, now: datetime) -> Answer | None:
    """What they have mentioned for those days, on an earlier day or at an earlier hour."""
    days = [in_full(start.date() + timedelta(at)) for at in range(min((end - start).days or 1, 31))]
    chosen = [each for each in memory.facts.current() if any(day in each.memory.text for day in days)][:_TOLD]
    lines = [each.memory.text for each in chosen]
    return Answer(_spoken("You did tell me this.", lines, now), _turns(memory, chosen)) if chosen else None


def profile(memory: Memory, now: datetime) -> str:
    """Their name, health, what is coming and their people, as far as they fit."""
    facts = memory.facts.current()[::-1]
    own = [each for each in facts if each.about == USER]
    soon = [in_full(now.date() + timedelta(at)) for at in range(_CONCERNS_FOR)]
    ranked = [
        *[each for each in own if each.topic == "name"][:1],
        *[each for each in own if "allerg" in each.memory.text][:2],
        *[each for each in own if each.topic == "health" and not days_in(each.memory.text, now.date())][:1],
        *[each for each in facts if any(day in each.memory.text for day in soon)][:2],
        *reversed({folded(each.about): each for each in facts if each.about != USER}.values()),
    ]
    kept = ""
    for text in dict.fromkeys(each.memory.text for each in ranked):
        if len(kept) + len(text) < _PROFILE_CHARACTERS:
            kept += f"{text} "
    return kept.strip()


def _span(named: Named, now: datetime) -> tuple[datetime, datetime]:
    return wall(named.first, 0, now), wall(named.last, 24, now)


def _means(fact: Fact, wanted: set[str], kin: set[str]) -> bool:
    """By their name, or as the sister in "Your sister Ann is a nurse"."""
    opening = " ".join(fact.memory.text.split()[:3])
    return bool(stems(fact.about) & wanted or kin & who(f"{fact.about} {opening}"))


def _one_a_topic(facts: list[Fact]) -> list[Fact]:
    """The newest, and one without a date if there is any, since that is likelier to last."""
    own = sorted((f for f in facts if f.about == USER or f.topic in ("people", "pets")), key=_lasts)
    newest = {each.topic: each for each in own}
    return [newest[topic] for topic in _ABOUT_ME if topic in newest] or own[-_TOLD:]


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
    return " ".join([opening, *lines]).replace(f" {now.year}", "")
