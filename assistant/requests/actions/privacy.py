"""Forgetting, remembering, and going off the record."""

from functools import partial
from typing import Any, Literal

from assistant.initiative.commitment_kinds import ListItem
from assistant.initiative.commitments import Alarm
from assistant.life.traces import source_turns
from assistant.memory.recollection import Recollection
from assistant.memory.spellings import Fit, Wanted
from assistant.remembering.sources import turn_behind
from assistant.requests.calls import words_of
from assistant.requests.context import Context
from assistant.requests.table import Call, Did, Question, Slow, Words, action, done, failed
from assistant.text.kin import who
from assistant.text.wording import folded, joined, stems, terms

_QUOTED = 100  # characters of what would go that are read aloud
_ON_PAGE = 10  # lines of it
_PLAIN = 7  # words of a request to go off the record that can hold nothing else
_SAME_SUBJECT = 0.3  # the mean of two cosines: with their words for the subject, and with the whole turn
_PEOPLE = 200  # whose names are known
_SHORT_STEM = 3  # letters
_SPOKEN = ("episode", "fact", "note", "heard", "say")  # the kinds of entry and memory that are shown
_NO_SUBJECT = stems("thing stuff last part bit everything memory forget erase delete wipe")
_THIS_TALK = stems("all whole conversation chat")
_CONFIDED = stems("domestic abuse abusive violence")


@action(
    examples={"wipe what I told you about my salary": '"my salary"'},
    templates=[
        "(forget|erase|delete) (what I (said|told you)|everything) about {words:plain}",
        "(erase|delete|remove) {words:plain} from your memory",
        "forget what I just (said|told you)",
    ],
)
def forget(context: Context, words: Words) -> Slow:
    """Erases something that they told it."""
    subject = stems(words) - _NO_SUBJECT
    text = "" if not subject or (context.mind.confiding.on and subject <= _THIS_TALK) else words
    return Slow(partial(_look, context, text, context.mind.life.turn), partial(_ask, context))


def _look(context: Context, text: str, asking: str | None) -> tuple[str, list[str], dict[str, Any]]:
    """The text and the moments to erase, and what that would take."""
    memory = context.mind.life.memory
    told = [*memory.matches(text), *memory.recall(text, _ON_PAGE)] if text else memory.recent(_ON_PAGE)
    if text:  # a fact may name someone whom its turn only calls "he"
        told = [turn for e in told if _about(text, e.text) for turn in (e, *source_turns(memory, e))]
    told = [each for each in told if each.trust == "user" and each.moment not in (None, asking)]
    told = told if text else told[:1]
    if not (told or _confided(context, text, told)):
        told = _in_other_words(context, text, asking)
    found = (asking, *_confided(context, text, told), *(each.moment for each in told))
    moments = [*dict.fromkeys(filter(None, found))]
    return text, moments, context.controls.matching(text, moments, whole=True)


def _confided(context: Context, text: str, told: list[Recollection]) -> list[str]:
    """The turns that told of abuse go together, and may not hold the words by which they are asked for."""
    confiding = context.mind.confiding
    found = any(each.moment in confiding.moments for each in told)
    named = set() < stems(text) - _NO_SUBJECT - _THIS_TALK <= _CONFIDED
    return confiding.moments if found or named or (confiding.on and not text) else []


def _in_other_words(context: Context, text: str, asking: str | None) -> list[Recollection]:
    """The one turn that is closest in meaning. They hear it read back before anything goes."""
    life, memory = context.mind.life, context.mind.life.memory
    # A name would make every turn about that person look alike.
    people = {folded(each.about) for each in memory.facts.introductions(_PEOPLE)}
    subject = " ".join(word for word in text.split() if folded(word) not in people and not who(word))
    if not (life.embed and terms(subject)):
        return []
    hits = (hit for query in (subject, context.said) for hit, _ in memory.closest(query, _ON_PAGE))
    turns = dict.fromkeys(turn_behind(memory, hit) for hit in hits)
    wanted = life.embed([subject, context.said]).mean(axis=0)
    theirs = [each for each in turns if each.trust == "user" and each.moment not in (None, asking)]
    likeness = {each: float(life.embed([each.text])[0] @ wanted) for each in theirs}
    return [
        each for each in sorted(theirs, key=lambda e: -likeness[e])[:1] if likeness[each] >= _SAME_SUBJECT
    ]


def _about(text: str, said: str) -> bool:
    """Whether it has every word that matters. Stems would take "same" for "Sam"."""
    return all(Wanted(term).fit(said) is Fit.WHOLE or _inflected(term, said) for term in terms(text))


def _inflected(term: str, said: str) -> bool:
    plural = {f"{term}s", term.removesuffix("s")}.intersection(terms(said))
    return bool(plural) or any(len(stem) > _SHORT_STEM and stem in stems(said) for stem in stems(term))


def _lines(matching: dict[str, Any]) -> list[str]:
    shown = (*matching["shown"]["memories"], *matching["shown"]["entries"])
    return [*dict.fromkeys(each["text"] for each in shown if each["kind"] in _SPOKEN)]


def _ask(context: Context, found: tuple[str, list[str], dict[str, Any]]) -> Did:
    text, moments, matching = found
    lines = [line for line in _lines(matching) if line != " ".join(context.said.split())]
    earlier, confided = {*moments} - {context.mind.life.turn}, {*context.mind.confiding.moments}
    private = not earlier.isdisjoint(confided)  # someone may be at the door
    parts = [] if private else [f"“{line:.{_QUOTED}}”" for line in lines[:1]]
    if more := len(lines) - len(parts):
        capped = any(matching[kind] > len(shown) for kind, shown in matching["shown"].items())
        parts.append(f"{'at least ' * capped}{more} {'more ' * (not private)}line{'s' * (more > 1)}")
    commitments = context.mind.commitments.all
    set_then = any(e.moment in moments and isinstance(e.value, Alarm | ListItem) for e in commitments)
    if set_then or any(each["kind"] in ("reminder", "item") for each in matching["shown"]["memories"]):
        parts.append("the reminders or list items that came of it")
    what = (
        joined([*parts, "this request"]) if parts else "only this request, since I have nothing else like it"
    )
    # They may have meant only the latest, and want to keep the rest as proof.
    warning = " Some of that is from earlier on." if private and earlier - confided else ""
    listed = [f"• {line}" for line in (*lines[:_ON_PAGE], context.said[:300])]
    page = "\n".join(["Erase these for good, with what was said or stored because of them?", *listed])
    question = Question(Call("erase", {"text": text, "moments": tuple(moments)}), on_page=page)
    return Did(
        "asked", "Erase it for good?", f"That would erase {what}.{warning} Shall I go ahead?", question
    )


@action(event="forget")
def erase(context: Context, text: str, *moments: str) -> Slow:
    # With no description it is on no menu, so only a yes to `forget` leads here.
    def told(counts: dict[str, int]) -> Did:
        if not any(counts.values()):
            return failed("I found nothing stored to erase.")
        return done("Erased, with the request itself", "Okay, that's erased, and so is your request.")

    return Slow(partial(context.controls.forget, text, moments, whole=True), told)


@action(
    examples={"don't keep any of this next bit": '"off"'},
    templates=[
        ("[let's] [go] off the record", {"switch": "off"}),
        ("[let's] [go] back on the record", {"switch": "on"}),
    ],
)
def record(context: Context, switch: Literal["off", "on"]) -> Did:
    """Goes off the record, or back on."""
    was_off = context.mind.life.off_record
    context.switch_record(switch != "on")
    if switch != "on":
        line = "Okay, from now on we're off the record, and nothing is saved."
        if not was_off and len(words_of(context.said)) > _PLAIN:
            line += " What you just said was saved, though, and you can ask me to forget it."
        return done("Off the record", line)
    dropped = " Whatever you said or added meanwhile is gone." * was_off
    return done("On the record", f"Okay, we're on the record.{dropped}")


@action(event="", templates=["(remember|don't forget|keep in mind) that {fact:plain}"])
def remember(context: Context, fact: str) -> Did:
    # Every turn is remembered anyway. This only tells the truth about that.
    life = context.mind.life
    keeps = life.remembers and not life.off_record
    return done("Okay, I'll remember that." if keeps else "Okay, but I'm storing no memories at the moment.")
