"""The parts of a clause that is already known to teach a rule."""

import re
from itertools import product

from assistant.times.lengths import duration
from assistant.understanding.intents import Action, Condition, Teach
from assistant.understanding.person import yours

IF = (
    r"\b(?:if|when(?:ever)?|(?:every|each|any|next) ?time(?: that)?|as soon as|the (?:moment|second|minute)"
    r"(?= i\b| you\b)|once(?= i\b| you\b)|should(?= i\b| you\b))\b"
)
_PRESETS = (
    "creative|analytical|empathetic|focused|exploratory|playful|calm|cautious|confident|reflective|energetic"
    "|concise|joyful|excited|content|relaxed|bored|sad|anxious|irritated"
)
_DIMENSIONS = "coherence|arousal|valence|focus|openness|confidence"
_FACES = {
    "angry": "angry|mad|annoyed|frustrated|irritated|furious|cross|grumpy|tense|stressed|scowl|frown",
    "fear": "afraid|scared|fear|frightened|anxious|worried|nervous|panic|tense|stressed|overwhelmed",
    "sad": "sad|fed up|down|upset|unhappy|glum|gloomy|miserable|blue|low|depressed|cry|tear|frown|stressed",
    "happy": "happy|cheerful|pleased|glad|smil|grin|laugh",
    "surprise": "surprised|shocked|startled",
    "disgust": "disgusted|grossed",
}
_CUT = (
    r"(?:stop|interrupt|catch|correct|buzz|ding|beep|halt|flag) (?:me|it|that)|cut (?:me off|me short|in)"
    r"|interrupt|flag|(?:jump|butt|step|break|chime|barge) in|call (?:me|it) out|call me on it|point (?:it"
    r"|that) out|pull me (?:up|back)|(?:rein|reel) me (?:back )?in|tell me off|shut me (?:up|down)"
    r"|(?:bring|steer) me back|pick me up on"
)
_CHECK = (
    r"check (?:in|on|up)|say something|(?:speak|pipe) up|let me know|(?:nudge|ping|poke|prod|prompt|warn"
    r"|alert|greet|notify) me|(?:suggest|recommend|propose|offer) |give me an? |cheer me|welcome me"
    r"|talk to me|comfort me|encourage me"
    r"|shout|yell"
)
_SAY = (
    r"(?:tell|remind|ask) me\b|(?:urge|get) me(?= to)|ask (?:if|whether|how|what|why|about)"
    r"|(?<!\bi )(?<!\bme )(?<!\bto )(?<!\bever )(?<!\bor )say\b"
)
_MEANS = r"(?:it|that) means|means|assume|conclude|take (?:it|that)(?: as| to mean)?|you(?:'ll| will)? know"
_MOOD = (
    r"(?:be|become|get|go|act|turn|switch|shift|change|set|use|stay)\b"
    rf"(?: (?:to|into|in|on|your|mood|mode|more|a|bit|the|over|yourself)){{0,4}} ({_PRESETS})|(calm) down"
)
ACTION = re.compile(rf"\b(?:{_CUT}|{_CHECK}|{_SAY}|{_MEANS}|{_MOOD})", re.I)
_SAYS = (
    r"\b(?:say(?:s|ing)?|said|utter\w*|us(?:e|ing)(?= the (?:word|phrase|filler|term)| [\"'“‘]| filler)"
    r"|hear(?: me)?(?! me)(?! that)|slip in|drop an?)\b(?: the| an?(?= um| uh))?(?: (?:filler )?(?:word"
    r"|phrase|term)s?)?"
)
_SPEECH = (
    r"rambl|topic|tangent|track|repeat|circles|waffl|vague|jargon|sense|wrong|mistake|contradict|apolog|swear"
    r"|curs|negative|complain|rant|drift|wander|point|unclear|sound|excuse|exaggerat|myself|boring|technical"
    r"|talk|speak|say|hedg|digress|babbl|explain|whin|spiral|grammar|long|dron|subject|detail|brag|weeds"
)
_UNHEARD = (
    r"\b(?:fast|quickly|loud|quiet|slow|softly|mumbl|sit|work|phone|open|eat|drink|smok|bit[ei]|slouch|touch"
    r"|scroll|brows|check|watch|play|buy|spend|leav|pick|fidget|typ|click|asleep|do$)"  # not in words
)
_POLITE = (
    r"(?<!\bor)(?<!\bbe)(?<!'m)(?<!\bam)(?<!\btry)(?<!\bsay)(?<!'s)"  # "tell me I'm okay" needs its last word
    r"(?:[\s,]+(?:please|thanks|thank you|ok|okay|from now on|again|any ?more|ever|for me|will you|would you"
    r"|can you|could you|then|just|and|you should|you can|i want you to|i need you to|too (?:much|often)"
    r"|so much|all the time|at all|today|to me|in your \w+)){1,6}$"
)


def rules(clause: str) -> list[Teach]:
    """The rules that the clause teaches, or none if any part of it is unclear."""
    when, then = _halves(clause)
    action = _action(then)
    found = []
    for either in re.split(rf",? (?:or|and) {IF} |,? or (?=i\b)", when, flags=re.I):
        both = re.split(r",? (?:and|while) (?=(?:i|you|your)\b(?! know| mean)|look|talk)", either, flags=re.I)
        for conditions in product(*(_conditions(part, action == Action("cut_in")) for part in both[:3])):
            spoken = any(each.kind in ("says", "talks", "judged") for each in conditions)
            if action and action.kind == "say" and spoken and (not action.value or re.search(_CUT, then)):
                found.append(Teach(conditions, Action("cut_in", action.value)))
            elif action:
                found.append(Teach(conditions, action))
    return found


def withdraws(clause: str) -> bool:
    """Whether it says not to do what a rule would: "stop interrupting me when I say like"."""
    undone = (
        r"\b(?:stop|quit|no more|enough(?: with)?|(?:lay|leave) off|n'?t bother|bother) (?:the )?\w+(?:ing"
        r"|ions)\b"
        r"|\b(?:don'?t|do not|never|no need|no longer|need ?n'?o?t)(?: (?:have|need|want|for|you|to)){0,4}"
        rf" (?!let )(?:\w+ me\b|{ACTION.pattern})"
    )
    before = re.split(IF, clause.lower())[0]
    return bool(
        re.search(undone, re.sub(r"help me stop|me (?:to )?(?:stop|quit)", "", before))
        or re.search(
            rf"(?:{IF}).*(?<!\bi )(?<!me )(?<!to )\b(?:don'?t|do not) (?:{_CUT}|tell me|say anything)",
            clause.lower(),
        )
    )


def spelt_out(clause: str, others: str) -> str:
    """The rule with what it points to in the rest of the turn: "I say like a lot. Stop me when I do"."""
    if not ACTION.search(clause):
        return clause
    over = re.search(
        r"\b(?:(?:go|run|talk|speak|am|'m)\w* (?:on )?(?:over|past|(?:any )?longer|beyond)(?: than)?|exceed"
        r"|overrun"
        r"|hit|reach|(?<=off )(?:at|after)|(?<=me )after)(?: that| it| time| the limit)?(?=\W*$|,)",
        clause,
    )
    if over and (seconds := duration(others)):
        ending = f"{'after' if over[0][:2] in ('at', 'af') else 'talk for'} {seconds:.0f} seconds"
        return clause[: over.start()] + ending + clause[over.end() :]
    vague = re.search(
        rf"(?:(?:{IF}) (?:I (?:do(?: it| that| so)?|(?:say|use) (?:it|that(?: word)?|them))|you (?:hear"
        r"|catch) (?:me say )?"
        r"(?:it|that|one)|it (?:happens|slips out))|(?<=out )on it|(?<=me )on it|(?:every"
        r"|each) time)(?: again)?(?=\W*$|,| \w+ me)",
        clause,
        re.I,
    )
    habit = re.search(
        r"\b(?:(?:say(?:ing)?|overus\w+|us\w+(?= the word))(?: the word)?|(?:word|phrase|filler"
        r"|tic) is) (.+?)"
        r"(?: (?:a lot|way|far|too|all the|constantly|so much|in every)\b|[.!]|$)"
        r"|\bI (?:tend to |keep |always |often )?(?!say)((?:go(?:ing)? off \w+"
        rf"|(?:{_SPEECH})\w*)(?: myself)?)",
        others,
    )
    if not (vague and habit):
        return clause
    doing = f"say {habit[1]}" if habit[1] else habit[2]
    return f"{clause[: vague.start()]}when I {doing}{clause[vague.end() :]}"


def trimmed(text: str) -> str:
    """Without the courtesies and marks at its end."""
    return re.sub(_POLITE, "", text.strip(" ,.!?:"), flags=re.I).strip(" ,.!?:\"'“”‘")


def phrases(text: str) -> list[str]:
    """The words in a list such as "um, uh or 'you know'"."""
    quoted = re.findall(r"(?<!\w)[\"'“‘](.+?)[\"'”](?!\w)", text)
    listed = re.sub(r"^ ?(?:words|things|stuff|fillers?) (?:like|such as) ", "", trimmed(text))
    parts = quoted or re.split(r",? (?:or|and) (?:say )?(?:the word )?|, |/|(?<=\bum) (?=uh|like|er)", listed)
    return [phrase for part in parts if (phrase := part.strip(" ,.!?:").lower()) and len(phrase.split()) <= 6]


def _halves(clause: str) -> tuple[str, str]:
    """What to wait for, and what to do."""
    if stop := re.search(r"\b(?:don'?t|do not|never) (?:ever )?(?:let|allow) me (?:to )?(.+)", clause, re.I):
        return f"I {stop[1]}", "stop me"
    if not (marker := re.search(IF, clause, re.I)):
        if habit := re.search(r"\b(?:from|for|me) (?=saying|using)|\bon (?=every|the word)", clause):
            return re.sub(r"^(?:every|the word)", "say", clause[habit.end() :]), clause[: habit.end()]
        silent = re.search(r"silen|quiet|nothing", clause)
        return (f"I {'am silent' if silent else 'talk'} {clause}", clause) if duration(clause) else ("", "")
    before, after = clause[: marker.start()], clause[marker.end() :].strip()
    # From the third word, so that the "say" of "I say" is not taken for the action.
    action = ACTION.search(after, len(" ".join(after.split()[:2])))
    if ACTION.search(before) and not (action and re.search(r"(?:,|and) $", after[: action.start()])):
        return after, before
    return (after[: action.start()], f"{before} {after[action.start() :]}") if action else ("", "")


def _action(text: str) -> Action | None:
    text = trimmed(text)
    if means := re.search(
        rf"\b(?:{_MEANS})\b.*?\b(?:i'?m|i am|i feel) (?:feeling |getting )?(.+)", text, re.I
    ):
        return Action("conclude", means[1].lower())
    if told := re.search(
        r"\b(tell|remind|urge|get|ask)(?: me|(?<=ask)) (?!me$|off\b|so$|about it)(to |that |not to )?(.+)",
        text,
        re.I,
    ):
        line = yours(told[3])
        if told[1].lower() == "ask" and not told[2]:
            return Action("say", _sentence(_question(line), "?"))
        if re.match(r"(?:an?|some\w*|the|what|how)\b", line) and not told[2]:
            return None  # "tell me a joke" is no line to be spoken as it stands
        line = re.sub(r"^(?:about|of) ", "remember ", line)
        return Action("say", _sentence(f"don't {line}" if told[2] == "not to " else line, "."))
    if advice := re.search(r"\b(?:suggest|recommend) (?:that )?(?:I|we) (?:should )?(.+)", text, re.I):
        return Action("say", f"Why not {yours(advice[1])}?")
    if idea := re.search(r"\b(?:suggest|recommend|propose) ((?:an?|some) .+|\w+ing\b.*)", text, re.I):
        return Action("say", f"How about {yours(idea[1])}?")
    if said := re.search(r"\bsay[,:]? (?!something|so$)(.+)", text, re.I):
        return Action("say", _sentence(said[1], "."))
    if mood := re.search(rf"\b(?:{_MOOD})", text.lower()):
        return Action("mood", mood[1] or mood[2])
    if re.search(_CUT, text, re.I):
        return Action("cut_in")
    return Action("say") if ACTION.search(text) else None


def _question(line: str) -> str:
    line = re.sub(r"^(?:if|whether) you(?=\s)", "do you", line.replace("you are", "you're"))
    line = re.sub(r"^(?:if |whether )?((?:wh\w+|how) )?you're", r"\1are you", line)
    line = re.sub(r"^(?:if |whether )?((?:wh\w+|how) )?you've", r"\1have you", line)
    line = re.sub(r"^how (.+) (?:went|was)$", r"how was \1", line)
    return re.sub(r"^about ", "what about ", re.sub(r"^do you (?=\w+ed\b(?<!eed))", "have you ", line))


def _sentence(line: str, mark: str) -> str:
    line = line.strip(" \"'“”‘.!?")
    return line[:1].upper() + line[1:] + mark


def _conditions(part: str, cutting: bool) -> list[Condition]:
    """The conditions of which any one will do."""
    text = re.sub(r"^i ?'?a?m\b", "i am", part.lower().strip(" ,"))
    text = re.sub(r"^(?:the (?:word|phrase) )?(.+) (?:slips|comes) out.*", r"i say \1", text)
    bare, seconds = trimmed(text), duration(text)
    if not re.match(
        r"(?:i|you|your|youre|my (?:face|answer)|look|talk|say|using|it'?s been|there|the word)", text
    ):
        return []
    if level := re.search(rf"^your ({_DIMENSIONS}) .*?\b(?:(low|drop|fall|dip|down)|high|rise|up)", text):
        return [Condition("mood", f"{'low' if level[2] else 'high'} {level[1]}")]
    if mood := re.search(rf"^you(?! (?:hear|see|catch|notice|think)).*\b({_PRESETS})\b", text):
        return [Condition("mood", mood[1])]
    if seconds and re.search(
        r"quiet|silen|pause|nothing|idle|dry up|stop (?:talk|speak)|(?:n'?t|not) (?:\w+ )?(?:sa|sp|talk|hear"
        r"|typ)",
        text,
    ):
        return [Condition("silent", seconds=seconds)]
    if seconds and not re.search(r"\b(?:sit|sat|work|away|gone|look|star|play|scroll|stud)", text):
        return [Condition("talks", seconds=seconds)]
    if re.search(r"filler(?:s| words?)?$", bare):
        return [Condition("says", word) for word in ("um", "uh")]
    says = re.search(_SAYS, text.replace("hear me say", "say"))
    if says and re.fullmatch(r" (?:it|that|this|them)\W*", says.string[says.end() :]):
        return []
    if says and not re.match(r" (?:something|anything|the same)\b", rest := says.string[says.end() :]):
        return [Condition("says", phrase) for phrase in phrases(rest)]
    if about := re.search(
        r"\b(?:mention(?:ing)?|bring(?:ing)? up|(?:talk\w*|on|start) about|discuss\w*) (.+)", bare
    ):
        return [Condition("mentions", subject) for subject in phrases(about[1])]
    if re.search(r"\b(?:look|seem|appear|face|see|smil|frown|scowl|cry)", text):
        return [
            Condition("looks", face) for face, words in _FACES.items() if re.search(rf"\b(?:{words})", text)
        ]
    if re.search(
        r"\b(?:(?:come|get|am|sit) back(?: down)?|return)(?: (?:to|at) (?:my|the) \w+| from .+)?$", bare
    ):
        return [Condition("returns")]
    doing = re.sub(r"^(?:you (?:\w+ )(?:that )?)?(?:i|me) ", "", re.sub(r"\bi'm\b", "i am", bare))
    spoken = re.search(rf"\b(?:{_SPEECH})", doing) or (
        cutting and not re.search("|".join(_FACES.values()), doing)
    )
    if spoken and not seconds and not re.search(_UNHEARD, doing):
        return [Condition("judged", doing)]
    state = re.fullmatch(
        r"(?:am|get|feel) (?:feeling |getting |really |too )?(?!done|home|late|up)"
        r"(\w+(?: (?:up|out|down|off))?|(?:on|in|under) \w+(?: \w+)?)",
        doing,
    )
    return [Condition("is", state[1])] if state else []
