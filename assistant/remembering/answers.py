"""Has the model answer a question from its sources alone. If its words do not rest on them, one is quoted."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from assistant.memory.recollection import Recollection
from assistant.models.request import Request
from assistant.remembering import asking, correcting, grounding
from assistant.remembering.sources import Source
from assistant.safety.outside import defuse
from assistant.text.kin import who
from assistant.text.numerals import in_digits
from assistant.text.wording import folded, sentences, stems
from assistant.times.dating import dated, days_in, without_year
from assistant.times.words import WEEKDAYS
from perception.words import words

UNKNOWN = "I don't know. I don't remember you telling me that."
TASK = """\
You answer a person's question about their own life, using only what they said earlier, which is listed \
oldest first. They often said it in other words than the question has. If a later line changes something, \
it is the true one. Answer in one short sentence, calling them "you". If no line tells it, answer only \
"I don't know.\""""
_EXAMPLES = {
    '- "my uncle omar keeps bees now"\n- "lunch with dana was nice"\n\nQuestion: how old is my uncle': (
        "I don't know."
    ),
    '- "the hamster, nibbles, got out again"\n- Once: "You work at the tax office." Now: "jacked it in, '
    'im at the library"\n\nQuestion: who employs me': "You work at the library now.",
    '- "dana has still got my steinway"\n- "popped the fob in the teapot"\n\nQuestion: ugh i forget where '
    "i left the car keys": "You put the fob in the teapot.",
    '- Once: "choir is on mondays" Now: "theyve shifted our rehearsals to fridays"\n\n'
    "Question: choir what day": "Your choir is on Fridays now.",
    '- "the hamster, nibbles, got out again"\n\nQuestion: what is my rabbit called': "I don't know.",
    '- "flying to oslo on Friday 5 June 2026"\n\nQuestion: is my flight on Tuesday 9 June 2026': (
        "No, your flight date is Friday 5 June 2026."
    ),
}
_MOST_TOKENS, _MOST_QUESTION = 48, 400
_WORTH_QUOTING, _IN_OTHER_WORDS = 0.42, 0.55  # a source's score, with a word of the question or with none
_FAR_BEHIND = 0.25  # of that score; only a later source may overrule one that is so much closer
_NEW_WORDS = 0.5  # the largest share of an answer's words that neither they nor their question had
_FRAME = stems("currently now name named called information conversation earlier date")
_VAGUE = {"mention", "mentioned", "someone", "something", "somewhere"}
_OF_THE_PAST = {"before", "used", "previous", "previously", "old", "once", "originally", "former"}


@dataclass(frozen=True)
class Answer:
    line: str
    sources: tuple[Recollection, ...] = ()
    sure: bool = True  # else it only quotes, or does not know

    @property
    def outside(self) -> bool:
        return any(each.trust == "outside" for each in self.sources)


def request(question: str, sources: list[Source], today: date) -> Request:
    examples = {f"They said:\n{asked}": answer for asked, answer in _EXAMPLES.items()}
    asked = asking.request(TASK, examples, case(question, sources, today), _MOST_TOKENS)
    return replace(asked, background=False, sentences=1, tuned=True)


def case(question: str, sources: list[Source], today: date) -> str:
    within = {each.before for each in sources} | {each.changes for each in sources if not each.replaces}
    lines = [
        _listed(each) for each in sources if each.replaces or within.isdisjoint([each.words, each.dated()])
    ]
    asked = f"Question: {dated(question[-_MOST_QUESTION:], today)}"
    return "\n".join(["They said:", *dict.fromkeys(lines), "", asked])


def checked(reply: str, question: str, sources: list[Source], now: datetime) -> Answer:
    everything = " ".join(map(_listed, sources))
    line = "".join(sentences(reply.strip().removeprefix("say:"))[:1]).strip()
    line = line.replace("You mentioned", "You said")
    line = grounding.without_added_signs(line, everything)
    telling = {each: _told(line, question, f"{each.before} {each.dated()}") for each in sources}
    if _asks_what_was(question):
        telling = {each: told | _told(line, question, each.replaces) for each, told in telling.items()}
    best = max(sources, key=lambda each: (len(telling[each]), each.score))
    likeliest = max(sources, key=lambda each: each.score)
    far_behind = best.score < likeliest.score - _FAR_BEHIND
    astray = far_behind and _may_overrule(likeliest, best, question)
    if astray or _of_another(question, best) or not telling[best] or declines(line):
        return quoted(_closest(question, sources), now)
    if later := _overruling(line, question, best, sources):
        return quoted(later, now)
    # A "not" that only turns down the day in the question needs none in the source.
    may_deny = grounding.denies(question) or bool(days_in(question, now.date()))
    as_sure = grounding.as_sure(line, f"{best.before} {best.words}", may_deny)
    guessed = best.changes and far_behind  # it may change something else
    if guessed or not (as_sure and _rests_on(line, question, everything, now.date())):
        return quoted(best, now)  # the model has found a source, though its own words cannot be trusted
    used = [each for each in sources if each is best or telling[each] - telling[best]]
    answer = Answer(_as_of(line, now.date()), tuple(each.said for each in used))
    return replace(answer, line=f"An unchecked source says: {answer.line}") if answer.outside else answer


def _may_overrule(closer: Source, best: Source, question: str) -> bool:
    """A vague line, such as "that was quite something", is close to any question and overrules nothing."""
    asked = stems(question)
    vague = asked & stems(closer.words) < asked & stems(best.words)
    return best.said.time < closer.said.time and (not vague or grounding.tells_of_change(closer.words))


def _overruling(line: str, question: str, best: Source, sources: list[Source]) -> Source | None:
    """A later source that puts the line right, or changes its day of the week to another."""
    if _asks_what_was(question):
        return None
    if mended := [each for each in sources if each.changes and correcting.corrects(each.words, line)]:
        return mended[-1]
    days, changes = _weekdays(line), [each for each in sources if each.changes == best.dated()]
    return next((e for e in changes if days and (new := _weekdays(e.words)) and days.isdisjoint(new)), None)


def _asks_what_was(question: str) -> bool:
    return not _OF_THE_PAST.isdisjoint(words(folded(question).replace("how old", "")))


def _weekdays(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(folded(text))} & {*WEEKDAYS}


def _closest(question: str, sources: list[Source]) -> Source | None:
    def least(source: Source) -> float:
        return _WORTH_QUOTING if stems(question) & stems(source.words) else _IN_OTHER_WORDS

    fitting = [each for each in sources if each.score >= least(each) and not _of_another(question, each)]
    return max(fitting, key=lambda each: each.score, default=None)


def quoted(best: Source | None, now: datetime) -> Answer:
    """It claims nothing, so it is safe whether or not the source holds the answer."""
    if not best:
        return Answer(UNKNOWN, sure=False)
    told = {"user": "you told me", "inference": "I worked out", "outside": "an unchecked source said"}
    said = " … ".join(filter(None, [best.before, best.dated(keep=True)])).rstrip(".")
    when = day_name(best.said.time.astimezone(now.tzinfo).date(), now.date())
    return Answer(
        f"The closest I have is what {told[best.said.trust]} {when}: “{said}”.", (best.said,), sure=False
    )


def _of_another(question: str, source: Source) -> bool:
    """Whether they ask about a brother, say, and the source is about a sister."""
    asked, told = who(question), who(f"{source.before} {source.words}")
    return bool(asked and told and not asked & told)


def day_name(day: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    return near or f"on {day:%A} {day.day} {day:%B}" + f" {day.year}" * (day.year != today.year)


def _listed(source: Source) -> str:
    said = defuse(f"{source.before}. " * bool(source.before) + source.dated())
    once = defuse(source.replaces or source.changes)
    if correcting.corrects(said, once) and (mended := correcting.mended(said, once)):
        return f'- "{mended}"'
    return f'- Once: "{once}" Now: "{said}"' if once else f'- "{said}"'


def _told(line: str, question: str, source: str) -> set[str]:
    """What the line takes from the source. Words of the question only go along with it."""
    return grounding.shared(line, source) - stems(question) - _FRAME


def declines(line: str) -> bool:
    """A model that speaks of itself is saying that it does not know."""
    return line.strip().lower().startswith(("i ", "i'", "there is no", "sorry"))


def _rests_on(line: str, question: str, sources: str, today: date) -> bool:
    if not line.endswith((".", "!", '"')) or _VAGUE.intersection(words(folded(line))):
        return False  # it was cut short, or it talks around the answer
    if grounding.invents(line, sources) or grounding.mistakes_who(line, f"{sources} {question}"):
        return False
    asked = {*_days(question, today)}
    if line.startswith("Yes") and asked and asked.isdisjoint(_days(line, today) or _days(sources, today)):
        return False
    claimed = stems(in_digits(line)) - _FRAME
    return len(claimed - grounding.shared(line, f"{sources} {question}")) <= _NEW_WORDS * len(claimed)


def _days(text: str, today: date) -> list[date]:
    return [each.first for each in days_in(text, today) if each.count == 1 and not each.open]


def _as_of(line: str, today: date) -> str:
    """A model that is told of an appointment speaks of it as still to come, whatever its date."""
    passed = [(today - day).days for day in _days(line, today) if day < today]
    line = without_year(line, today.year)
    if len(passed) != 1 or passed[0] > 60:
        return line
    return f"{line} That was {'yesterday' if passed[0] == 1 else f'{passed[0]} days ago'}."
