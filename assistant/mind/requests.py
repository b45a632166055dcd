"""Does what the user asks of the mind, in words or on a page, and says truthfully what was done."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from assistant.memory.wording import asks, stems
from assistant.messages import Steer
from assistant.mind import checks, rules, tact, urges, will
from assistant.mind.attention import Item
from assistant.mind.mind import Mind
from assistant.mind.mood import PRESETS
from assistant.mind.standing import MOST, Kept, Subject
from assistant.times.moments import when
from assistant.understanding.intents import CRISES, Focus, Intent, Lift, Limit, Plain, Quiet, Reading, Teach
from assistant.understanding.person import yours
from assistant.understanding.plans import Plan

_A_WHILE, _UNTIL_TOLD, _NOT_NOW = timedelta(hours=2), timedelta(hours=12), timedelta(minutes=15)
_LONGEST_QUIET = timedelta(days=7)
_OPEN_ENDED = re.compile(r"\b(?:until|till|unless) (?:i|further|spoken|told|asked)\b", re.I)
_FILLER_SOUND = re.compile(r"u+[mh]+|e+r+m*|a+h+", re.I)
_SUBJECT = re.compile(
    r"\b(?:about|bring(?:ing)? up|mention(?:ing)?|discuss(?:ing)?|subject of) ([^.!?,]{1,80}?)"
    r"(?= again| any ?more| please|[.!?,]|$)|\bbring(?:ing)? ([^.!?,]{1,80}?) up\b",
    re.I,
)
_MOST_READ = 2000  # characters of a turn
_LISTED = 5  # rules read aloud; the page has them all


def crisis(mind: Mind, reading: Reading) -> str:
    """The fixed reply, if the turn needs one. Nothing else in such a turn is acted on."""
    for danger in CRISES:
        if danger in reading.intents:
            mind.taciturn, mind.topic = True, ""
            mind.mood.move(1.0, **PRESETS["empathetic"])
            care = "they may be in danger, so be kind and urge them to get real help"
            mind.workspace.add(Item("percept", care, mind.state.now, urgency=1, emotion=1))
            return tact.FIXED[danger.kind]
    return ""


def grant(mind: Mind, reading: Reading, said: str) -> str:
    """What to say about the turn's requests."""
    if ended := mind.rehearsal.hear(said, mind.time.timestamp()):
        _remove(mind, ended)
        others = tuple(each for each in reading.intents if not _lifts_rehearsal(each))
        dropped = ", or ".join(rules.awaited(each.value) for each in ended[:_LISTED])
        rest = grant(mind, replace(reading, intents=others), said)
        return f"Okay, I'll no longer cut in {dropped}. {rest}".strip()
    if not reading.intents and urges.TO_KEEP.match(said) and not asks(said):
        keeps = mind.life.remembers and not mind.life.off_record
        return "Okay, I'll remember that." if keeps else "Okay, but I'm storing no memories at the moment."
    return " ".join(dict.fromkeys(line for intent in reading.intents if (line := _grant(mind, intent, said))))


def steer(mind: Mind, change: Steer) -> None:
    manner, value = mind.manner, change.value
    match change.name:
        case "initiative":
            manner.initiative = float(value)
        case "quiet_hours":
            manner.quiet_hours = str(value).replace(" ", "")
        case "not_now" | "resume":
            _plain(mind, change.name, "")
        case "mood" if value in ("", *PRESETS):
            manner.mood = str(value)
            mind.mood.choose(manner.mood)
        case "remove":
            _remove(mind, [each for each in mind.standing.all if str(each.id) == value])
        case "unfocus":
            mind.workspace.redirect("", mind.state.now)
    mind.life.witness("world", "steered", {"name": change.name, "value": value})
    mind.save()


def describe(kept: Kept[Any]) -> str:
    match kept.value:
        case Teach() as rule:
            return rules.describe(rule)
        case Limit() as limit:
            return checks.describe(limit)
        case Plan() as plan:
            return f"I'll ask how {plan.subject} went, after {when(plan.ask_from, None)}."
        case Subject(words=words) if words:
            return f"I won't bring up “{words}”."
    return "I won't remark on how you look."


def _grant(mind: Mind, intent: Intent, said: str) -> str:
    needs = {Teach: "rules", Limit: "checks", Quiet: "initiative", Focus: "attention"}.get(type(intent))
    if needs and needs in mind.off:
        return cannot_promise(needs)
    match intent:
        case Teach() | Limit() if len(mind.standing.of(type(intent))) >= MOST:
            return f"I can't keep that: I already have {MOST}. Remove some first."
        case Teach() if "mood" in mind.off and "mood" in (intent.then.kind, *(c.kind for c in intent.when)):
            return "I can't keep that rule, because I was started with mood switched off."
        case Teach():
            missed = any(each.kind == "says" and _FILLER_SOUND.fullmatch(each.value) for each in intent.when)
            warning = " My hearing often misses that sound, though." * missed
            kept = mind.standing.add(intent, said)
            warning += " Tell me when you're done rehearsing." * (mind.rehearsal.rules == [kept])
            return stored(kept, rules.describe(intent) + warning)
        case Limit(kind=kind):
            rivals = [each for each in mind.standing.of(Limit) if each.value.kind == kind != "phrase"]
            mind.standing.remove(*(each.id for each in rivals))
            line = {"questions": "No more questions.", "phrase": "I won't say that."}.get(kind)
            line = line or checks.describe(intent).replace("Use at", "At")
            return stored(mind.standing.add(intent, said), checks.mended(f"Okay. {line}", [intent]))
        case Lift():
            return _lift(mind, intent, said)
        case Quiet(until=until):
            until = until or mind.time + (_UNTIL_TOLD if _OPEN_ENDED.search(said) else _A_WHILE)
            until = min(until, mind.time + _LONGEST_QUIET)
            _hush(mind, until)
            return f"Okay, I'll stay quiet until {when(until, mind.time)}."
        case Focus(topic=topic):
            mind.workspace.redirect(topic, mind.state.now)
            mind.mood.move(0.7, focus=1.0 if topic else 0.4)
            return f"Okay, focusing on {yours(topic)}." if topic else "Okay."
        case Plain(kind=plain):
            return _plain(mind, plain, said)
    return ""


def _plain(mind: Mind, kind: str, said: str) -> str:
    last = mind.will.last
    match kind:
        case "resume":
            was_quiet = mind.manner.quiet_until > mind.time.timestamp()
            _hush(mind, mind.time)
            return "Okay, I'll speak up again when I have a reason." if was_quiet else ""
        case "not_now":
            mind.will.taken(will.BRUSHED_OFF, mind.time)
            mind.mood.move(0.3, openness=0.1)
            if mind.manner.quiet_until < (mind.time + _NOT_NOW).timestamp():
                _hush(mind, mind.time + _NOT_NOW)
            return "Okay, another time."
        case "drop_subject" if named := _named_subject(said):
            return _drop_subject(mind, named, said)
        case "no_faces" | "drop_subject" if kind == "no_faces" or (last and last.reason == "expression"):
            mind.workspace.clear()
            return stored(mind.standing.add(Subject(), said), "Okay, I won't remark on how you look.")
        case "drop_subject":
            return _drop_subject(mind, last.subject if last and last.subject else mind.topic, said)
        case "list_rules":
            kept = [describe(each) for each in mind.standing.all if each.kind in ("rule", "limit")]
            more = " The rest are on the page." * (len(kept) > _LISTED)
            return " ".join(kept[:_LISTED]) + more or "You haven't given me any rules."
        case "unkeepable":
            return (
                "I can't keep that as a rule, so I haven't stored it. "
                "I can listen for a word, time your talking, or watch for a look."
            )
        case "leaving":
            mind.taciturn = True
    return tact.FIXED.get(kind, "")


def _lifts_rehearsal(intent: Intent) -> bool:
    vague = (
        isinstance(intent, Lift)
        and not intent.every
        and re.fullmatch("|.*(?:rehears|practi).*", intent.about)
    )
    return bool(vague)


def _named_subject(said: str) -> str:
    """Nothing, if they only said "it" or "the subject"."""
    words = next((each for found in _SUBJECT.findall(said[:_MOST_READ]) for each in found if each), "")
    return words if stems(words) - stems("subject topic thing stuff matter right now") else ""


def _drop_subject(mind: Mind, words: str, said: str) -> str:
    mind.workspace.clear()
    mind.topic, mind.taciturn = "", True
    if not words:
        return "Okay, let's leave it."
    about = [k for k in mind.standing.of(Plan) if mind.meaning.about(f"{words} {said}", k.value.subject)]
    mind.standing.remove(*(each.id for each in about))
    return stored(mind.standing.add(Subject(words), said), "Okay, I won't bring that up.")


def _lift(mind: Mind, lift: Lift, said: str) -> str:
    kept = [each for each in mind.standing.all if each.kind in ("rule", "limit", "subject")]
    if not kept:
        return "I had no rule like that stored."
    if lift.every:
        chosen = [each for each in kept if each.kind != "subject"]
    elif len(kept) == 1 and not stems(lift.about):
        chosen = kept
    else:
        fit = {each.id: _fit(mind, lift.about, said, each) for each in kept}
        best = max(reversed(kept), key=lambda each: fit[each.id])
        if stems(lift.about) and fit[best.id] < 0.3:
            return "I'm not sure which rule you mean, so I've kept them all."
        chosen = [best]
    _remove(mind, chosen)
    return (
        f"Okay, I've dropped what you asked with “{chosen[0].said:.160}”"
        if len(chosen) == 1
        else "Okay, they're all gone."
    )


def _fit(mind: Mind, about: str, said: str, kept: Kept[Any]) -> float:
    """A rule's own trigger word, named again, outweighs any likeness of the wording around it."""
    triggers = [each.value for each in kept.value.when] if isinstance(kept.value, Teach) else []
    named = any(each and re.search(rf"\b{re.escape(each)}\b", said, re.I) for each in triggers)
    return named + max(mind.meaning.likeness(about, text) for text in (kept.said, describe(kept)))


def _remove(mind: Mind, chosen: list[Kept[Any]]) -> None:
    mind.standing.remove(*(each.id for each in chosen))
    for urge in list(mind.will.pending):
        if any(urge.key.startswith(f"rule {each.id} ") for each in chosen):
            mind.will.pending.remove(urge)


def _hush(mind: Mind, until: datetime) -> None:
    mind.manner.quiet_from, mind.manner.quiet_until = mind.time.timestamp(), until.timestamp()
    mind.save()


def cannot_promise(mechanism: str) -> str:
    """The model may still manage it by itself, and would not try after a flat refusal."""
    return f"I'll try, but I can't promise that: I was started with {mechanism} switched off."


def stored(kept: Kept[Any], line: str) -> str:
    return line if kept.id > 0 else f"{line} That isn't saved, so it only holds for now."
