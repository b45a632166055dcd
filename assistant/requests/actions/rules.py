"""Teaching rules and limits, and taking them back."""

from typing import Any, Literal

from assistant.initiative import checks, rules, steering
from assistant.initiative.commitment_kinds import Condition, Limit, Reaction, Rule
from assistant.initiative.commitments import MOST, Kept
from assistant.initiative.faces import LOOKS
from assistant.initiative.mood import PRESETS
from assistant.requests.calls import words_of
from assistant.requests.context import Context, stored
from assistant.requests.table import Did, When, Words, action, done, failed
from assistant.text.person import yours
from assistant.text.wording import folded, stems
from assistant.times import phrases

Trigger = Literal["says", "mentions", "talks", "silent", "looks", "is", "mood", "returns", "does"]

_LISTED = 5  # rules read aloud; the page has them all
_VERB_WITHIN = 3  # words before a habit
_FITS = 0.3  # likeness of the words to the rule that they take back
_UNHEARD = {"um", "umm", "uh", "er", "erm", "ah"}  # Whisper leaves these out
_FACES = {  # other words for the camera's labels
    "angry": "mad annoyed frustrated irritated cross grumpy stressed",
    "fear": "afraid scared anxious nervous",
    "sad": "down upset unhappy glum miserable",
    "happy": "cheerful pleased smiling",
    "surprise": "surprised shocked",
    "disgust": "disgusted",
}
_UNKEEPABLE = (
    "I can't keep that as a rule, so I haven't stored it. "
    "I can listen for a word, time your talking, or watch for a look."
)


# A small model cannot fill one row with many arguments, so each usual kind of rule has a row of its own.
@action(
    event="rule",
    examples={
        "pull me up each time you hear sort of": '"sort of"',
        "I say you know far too much so catch me at it": '"you know"',
    },
    templates=["<cut_in> <if> I (say|use the (word|phrase)) {word:plain}"],
    needs="rules",
)
def interrupt_on_word(context: Context, word: Words) -> Did:
    """Interrupts them whenever they say a word or a phrase."""
    return _teach(context, [("says", word)], Reaction("cut_in"))


@action(
    event="rule",
    examples={"my pitch can't go past 40 seconds, stop me then": '"40 seconds"'},
    templates=["<cut_in> <if> I (talk|speak|go on) for (over|more than|longer than) {length}"],
    needs="rules",
)
def interrupt_after(context: Context, length: When) -> Did:
    """Interrupts them whenever they talk for longer than that."""
    return _teach(context, [("talks", length)], Reaction("cut_in"))


@action(
    event="rule",
    examples={"I'm practising, so jump in if I drift off topic": '"drift off topic"'},
    templates=[("<cut_in> <if> I ramble", {"habit": "ramble"})],
    needs="rules",
)
def interrupt_if(context: Context, habit: Words) -> Did:
    """Interrupts them if they ramble, or talk in some other way."""
    return _teach(context, [("does", _with_its_verb(habit, context.said))], Reaction("cut_in"))


@action(
    event="rule",
    examples={
        "if I look sad tell me to take a walk": '"looks", "sad", "take a walk"',
        "each time I'm stuck say try a break": '"is", "stuck", "try a break"',
    },
    needs="rules",
)
def whenever(context: Context, trigger: Trigger, detail: str, tell: Words, *also: str) -> Did:
    """Tells them something each time that they say, look or are something."""
    words = tell or detail * (trigger == "returns")  # which has no detail
    line = yours(words.removeprefix("to "))
    line = line and line[0].upper() + line[1:] + "." * line[-1].isalnum()
    pairs = [(trigger, detail), *zip(also[::2], also[1::2], strict=False)]
    cuts_in = not line and any(each in ("says", "talks", "does") for each, _ in pairs)
    return _teach(context, pairs, Reaction("cut_in" if cuts_in else "say", line))


@action(
    event="rule",
    examples={"me saying argh means I'm stuck": '"says", "argh", "stuck"'},
    needs="rules",
)
def means(context: Context, trigger: Trigger, detail: str, state: Words) -> Did:
    """Learns that a word or a look of theirs means a state that they are in."""
    if not state:
        return failed(_UNKEEPABLE)
    return _teach(context, [(trigger, detail)], Reaction("conclude", state.lower()))


@action(event="rule", needs="rules")
def change_mood(context: Context, mood: Words, trigger: Trigger, detail: str) -> Did:
    """Changes its own mood each time that something happens."""
    if mood.lower() not in PRESETS:
        return failed(_UNKEEPABLE)
    return _teach(context, [(trigger, detail)], Reaction("mood", mood.lower()))


@action(
    event="rule",
    examples={
        "twelve words tops per answer from now on": '"words", "twelve"',
        "quit calling me pal": '"phrase", "pal"',
        "stop asking me stuff all the time": '"questions"',
    },
    templates=[
        ("keep [your] (answers|replies) under {value:plain} words", {"kind": "words"}),
        ("(no more|stop asking [me]) questions", {"kind": "questions"}),
        ("(don't|do not|never) (call me|use the word) {value}", {"kind": "phrase"}),
    ],
    needs="checks",
)
def limit(context: Context, kind: Literal["words", "sentences", "questions", "phrase"], value: Words) -> Did:
    """Limits its own answers from now on."""
    commitments = context.mind.commitments
    most = int(max(phrases.figures(value), default=0))
    most -= any(
        f"{word} {folded(value)}" in folded(context.said) for word in ("under", "less than", "fewer than")
    )
    if kind == "questions":
        wanted, line = Limit("questions"), "No more questions."
    elif kind == "phrase":
        wanted, line = Limit("phrase", phrase=value), "I won't say that."
    else:
        wanted = (
            Limit("sentences", 1)
            if most < 1
            else Limit("sentences" if kind == "sentences" else "words", most)
        )
        line = checks.describe(wanted).replace("Use at", "At")
    if kind == "phrase" and not value:
        return failed("I couldn't tell which words to avoid, so I've stored nothing.")
    if len(commitments.of(Limit)) >= MOST:
        return failed(f"I can't keep that: I already have {MOST}. Remove some first.")
    commitments.remove(
        *(each.id for each in commitments.of(Limit) if each.value.kind == wanted.kind != "phrase")
    )
    kept = commitments.add(wanted, context.said)
    return done(checks.describe(wanted), stored(kept, checks.mended(f"Okay. {line}", [wanted])))


@action(
    examples={"no need to catch me on sort of any more": '"sort of"'},
    templates=[
        "(forget|drop|remove|delete|cancel) (the|that|my) [{which}] rule",
        ("(forget|drop|remove|delete|clear) all [my|the|your] rules", {"which": "all"}),
    ],
)
def drop_rule(context: Context, which: str) -> Did:
    """Takes back a rule or a limit, or all."""
    mind = context.mind
    kept = [each for each in mind.commitments.all if each.kind in ("rule", "limit", "subject")]
    chosen = [each for each in kept if each.kind != "subject"] if which == "all" else kept[-1:]
    if not chosen:
        return failed("I had no rule like that stored.")
    if which != "all" and which:
        fit = {each.id: _fit(context, which, each) for each in kept}
        chosen = [max(reversed(kept), key=lambda each: fit[each.id])]
        if fit[chosen[0].id] < _FITS:
            return failed("I'm not sure which rule you mean, so I've kept them all.")
    steering.remove(mind, chosen)
    what = f"this: {steering.describe(chosen[0])}" if len(chosen) == 1 else f"all {len(chosen)} rules."
    return done(f"Dropped {what}", f"Okay, I've dropped {what}")


@action(
    event="rules",
    templates=["what rules (do you have|have I given you|are there)", "list (my|your|the) rules"],
)
def list_rules(context: Context) -> Did:
    """Tells the rules that they gave it."""
    kept = [
        steering.describe(each) for each in context.mind.commitments.all if each.kind in ("rule", "limit")
    ]
    line = " ".join(kept[:_LISTED]) + " The rest are on the page." * (len(kept) > _LISTED)
    return done("Checked your rules", line or "You haven't given me any rules.")


def _with_its_verb(habit: str, said: str) -> str:
    """It must complete "if I…", and a model shortens "get too technical" to "technical"."""
    before = words_of(folded(said).partition(folded(habit))[0])[-_VERB_WITHIN:] if habit else []
    return " ".join([*before[before.index("i") + 1 :], habit]) if "i" in before else habit


def _teach(context: Context, triggers: list[tuple[str, str]], reaction: Reaction) -> Did:
    mind = context.mind
    conditions = [each for pair in triggers if (each := _condition(*pair, context.said))]
    if len(conditions) < len(triggers):
        return failed(_UNKEEPABLE)
    if "mood" in mind.off and "mood" in (reaction.kind, *(each.kind for each in conditions)):
        return failed("I can't keep that rule, because I was started with mood switched off.")
    if len(mind.commitments.of(Rule)) >= MOST:
        return failed(f"I can't keep that: I already have {MOST}. Remove some first.")
    rule = Rule(tuple(conditions), reaction)
    if _limits_their_talk(rule):  # the shorter of two would always win
        mind.commitments.remove(*(e.id for e in mind.commitments.of(Rule) if _limits_their_talk(e.value)))
    kept = mind.commitments.add(rule, context.said)
    line = described = rules.describe(kept.value)
    line += " My hearing often misses that sound, though." * any(c.value in _UNHEARD for c in conditions)
    line += " Tell me when you're done rehearsing." * (context.rehearsal.rules == [kept])
    return done(described, stored(kept, line))


def _limits_their_talk(rule: Rule) -> bool:
    return [each.kind for each in rule.when] == ["talks"] and rule.then.kind == "cut_in"


def _condition(trigger: str, detail: str, said: str) -> Condition | None:
    value = folded(detail).strip("\"“”'‘’ ")
    match trigger:
        case "says" | "mentions" if value and value in folded(said):
            return Condition(trigger, value)
        case "talks" | "silent" if (seconds := phrases.length(value)) and phrases.figures(
            value
        ) <= phrases.figures(said):
            return Condition(trigger, seconds=seconds)
        case "looks":
            labels = (
                face for face, more in _FACES.items() if value in (face, LOOKS.get(face), *more.split())
            )
            return next((Condition("looks", face) for face in labels), None)
        case "is" | "mood" if stems(value) & stems(said):
            return Condition(trigger, value)
        case "does" if stems(value) & stems(said):
            return Condition("judged", yours(value))
        case "returns":
            return Condition("returns")
    return None


def _fit(context: Context, which: str, kept: Kept[Any]) -> float:
    """A rule's own trigger word, named again, outweighs any likeness of the wording around it."""
    triggers = [each.value for each in kept.value.when] if isinstance(kept.value, Rule) else []
    named = any(each and each in folded(which) for each in triggers)
    return named + max(context.mind.meaning.likeness(which, t) for t in (kept.said, steering.describe(kept)))
