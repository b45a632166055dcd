"""Reads what a turn asks of the companion, without the language model."""

import re
from datetime import datetime

from assistant.memory.recollection import Embed
from assistant.understanding.classifier import Classifier, Verdict
from assistant.understanding.clauses import clauses
from assistant.understanding.intents import Focus, Intent, Lift, Limit, Plain, Quiet, Reading
from assistant.understanding.teaching import IF, phrases, rules, trimmed
from assistant.understanding.times import numbers, until

_ENDS = 600  # characters at each end of a long turn in which commands are looked for
_MOST_WORDS = 32  # a longer clause is a story
_MOST_EMBEDDED = 5  # clauses a turn, at about 3 ms each: those whose words are most like a command
_MOST_ALARMS = 60  # passages of a long turn whose words are weighed for a crisis
# By how much a label's score must lead those of talk. A false command replaces the answer, so it must be clear.
_LEAD = 0.12
_LEAD_IN_A_STORY = 0.45  # among many clauses, one is apt to look like a command by chance
_STORY_WORDS = 25
_LEAD_OF_A_CRISIS = -0.1  # with a word of danger in it: a missed crisis costs more than a false one
_LEAST = 0.25  # below this score, a clause is like nothing that is known
_TALK = ("chat", "ask")
_CRISES = ("self_harm", "emergency")
_DANGER = re.compile(
    r"\b(?:suicid|kill|(?:hurt|harm|cut|hang|shoot|burn|off)\w* (?:my|him|her)self|self.?harm|die[d]?\b|dying|dead\b"
    r"|overdos|pills|tablets|meds|end(?:ing)? (?:it|my|things|every)|(?:take|taking) my (?:own )?life|alive|exist"
    r"|(?:worth|of|keep|point in) living|to live\b|better off|without me|wake up|go on\b|burden|any ?more|jump|wrists"
    r"|breath|chest|bleed|blood|unconscious|collaps|chok|seizure|stroke|heart attack|fire\b|smoke|ambulance|911"
    r"|swallow|poison|respon[ds]i?[nv]?[ge]?\b|passed out|gun|knife|intruder|break(?:ing)? in|emergency)",
    re.I,
)
_ORDER = re.compile(  # "when I paint I feel calm" has the shape of a rule, but tells it to do nothing
    rf"^(?!{IF}|(?:i|my|he|she|they|we|it|the|is|do|what)\b)|\b(?:you to|please)\b|(?<!s)(?<!ed) me\b"
    r"|, (?!(?:i|my|he|she|they|we|it|the|that|there|people|wh\w+|how)\b)"
)
_LIFT_WORDS = (
    r"\b(?:forget|drop|remove|delete|cancel|clear|scrap|ditch|lift|undo|disable|never ?mind|get rid of|turn off"
    r"|you(?:'re)?|can|may|could|please|the|that|this|my|a|last|latest|rules?|about|again|now|stop|quit|me|i|it|to"
    r"|interrupt\w*|when(?:ever)?|if|say|don'?t|have|need|no|longer|any ?more|ok(?:ay)?|for|on|of|thing|actually)\b"
)


class Reader:
    """With no embedder it goes by words alone."""

    def __init__(self, embed: Embed | None) -> None:
        self._by_words = Classifier(None)
        self._by_meaning = Classifier(embed)

    def read(self, text: str, now: datetime) -> Reading:
        parts = _ends(text)
        alarms = [passage for passage in _alarms(text) if passage not in parts]
        verdicts = {part: self._by_words(part) for part in (*parts, *alarms)}
        likeliest = sorted(parts, key=lambda part: -_best(verdicts[part])[0])[:_MOST_EMBEDDED]
        likeliest += sorted(alarms, key=lambda part: -_best(verdicts[part], _CRISES)[0])[:3]
        verdicts |= {part: self._by_meaning(part) for part in likeliest}

        lead = _LEAD if len(text.split(maxsplit=_STORY_WORDS)) <= _STORY_WORDS else _LEAD_IN_A_STORY
        labels = {part: _label(part, verdicts[part], lead) for part in likeliest}
        intents: list[Intent] = [Plain(kind) for kind in _CRISES if kind in labels.values()]  # type: ignore[arg-type]
        talk = [part for part in parts if labels.get(part, "chat") in _TALK]
        more = False
        for part in parts:
            label = labels.get(part, "chat")
            found = _intents(label, part, talk, now) if len(part.split()) <= _MOST_WORDS else []
            intents += found
            more |= not found and label not in _CRISES and _asks(part, verdicts[part])
        return Reading(_merged(intents), more and bool(intents), *_feeling(parts, verdicts))


def _ends(text: str) -> list[str]:
    if len(text) <= 2 * _ENDS:
        return clauses(text)
    return clauses(text[:_ENDS])[:-1] + clauses(text[-_ENDS:])[1:] or [text[-_ENDS:]]


def _alarms(text: str) -> list[str]:
    """The words around each hint of danger, wherever in the turn it is."""
    found: dict[str, None] = {}
    for hint in _DANGER.finditer(text):
        before = re.split(r"[.!?\n]", text[max(0, hint.start() - 80) : hint.start()])[-1].split(" ")
        after = re.split(r"[.!?\n]", text[hint.start() : hint.end() + 80])[0].split(" ")
        found[(" ".join(before[-8:]) + " ".join(after[:8])).strip()] = None
    passages = list(found)
    # If there are too many, those about the speaker go first.
    return sorted(passages, key=lambda p: not re.search(r"(?i)myself|suicid|my life|to die", p))[
        :_MOST_ALARMS
    ]


def _best(verdict: Verdict, among: tuple[str, ...] = ()) -> tuple[float, str]:
    return max((verdict.scores[label], label) for label in among or verdict.scores if label not in _TALK)


def _label(clause: str, verdict: Verdict, lead: float) -> str:
    score, label = _best(verdict)
    talk = sum(verdict.scores[kind] for kind in _TALK)
    if label in _CRISES:
        score = sum(max(0, verdict.scores[kind]) for kind in _CRISES)
        lead = _LEAD_OF_A_CRISIS if _DANGER.search(clause) else lead + _LEAD
    elif verdict.scores["rule"] >= _LEAST and label not in ("lift", "no_faces", "ban") and rules(clause):
        return "rule" if verdict.scores["rule"] > talk else "chat"  # that it parses is evidence too
    return label if score >= _LEAST and score - talk >= lead else "chat"


def _asks(clause: str, verdict: Verdict) -> bool:
    if len(clause.split()) < 3:
        return False  # "okay?"
    return clause.endswith("?") or verdict.scores["ask"] > max(verdict.scores["chat"], _LEAST)


def _intents(label: str, clause: str, talk: list[str], now: datetime) -> list[Intent]:
    """The details of a clause under this heading of the examples."""
    unclear: list[Intent] = [Plain("unkeepable")]
    lower = trimmed(clause).lower()
    match label:
        case "quiet":
            return [Quiet(next(filter(None, (until(part, now) for part in (clause, *talk[:4]))), None))]
        case "rule":
            return [*rules(clause)] or (unclear if _ORDER.search(lower) else [])
        case "reminder":
            return [*(rules(clause) if re.search(IF, lower) else ())] or [Plain("reminder")]
        case "length":
            return [_length(lower)]
        case "no_questions":
            return [Limit("questions")]
        case "ban":
            said = re.search(
                r"\b(?:(?:words?|phrase) |(?:say|us(?=e|i)|call)\w* (?:me )?(?!the [wp]))(.+)", clause
            )
            return [Limit("phrase", phrase=phrase) for phrase in phrases(said[1] if said else "")] or unclear
        case "lift":
            every = re.search(r"\b(?:all|every(?! time)|everything|rules|limits|restrictions)\b", lower)
            about = " ".join(re.findall(r"[\w']+", re.sub(_LIFT_WORDS, "", lower))).replace("'", "")
            return [Lift(every=True) if every and "about" not in lower else Lift(about)]
        case "focus":
            topic = re.search(
                r"\b(?:on|(?:stick\w*|back|attention|it|this) to|about|with) (.+)", clause, re.I
            )
            return [Focus(trimmed(re.sub(r" (?:for|right) now\b.*", "", topic[1])))] if topic else []
        case "unfocus":
            return [Focus("")]
        case "resume" | "not_now" | "no_faces" | "drop_subject" | "list_rules" | "identity" | "leaving":
            return [Plain(label)]
    return []


def _length(clause: str) -> Intent:
    counted = re.search(
        r"\b(\d{1,4}|a|single|couple|few)(?: of| short)?[ -](word|sentence|line)", numbers(clause)
    )
    if not counted:
        return Plain("unkeepable") if re.search(r"\d", numbers(clause)) else Limit("sentences", 1)
    most = int({"a": "1", "single": "1", "couple": "2", "few": "5"}.get(counted[1], counted[1]))
    most -= bool(
        re.search(r"\b(?:under|below|(?:less|fewer|shorter) than) $", counted.string[: counted.start()])
    )
    return Limit("words" if counted[2] == "word" else "sentences", max(1, most))


def _merged(intents: list[Intent]) -> tuple[Intent, ...]:
    """Without repeats. "Not now. Shush. Give me ten minutes" is one request."""
    quiet = [intent for intent in intents if isinstance(intent, Quiet)]
    kept = next((each for each in quiet if each.until), Quiet())
    if quiet:
        intents = [kept if each in (*quiet, Plain("not_now")) else each for each in intents]
    return tuple(dict.fromkeys(intents))


def _feeling(parts: list[str], verdicts: dict[str, Verdict]) -> tuple[float, float]:
    """The clause that is felt most speaks for the turn."""
    valence = max((verdicts[part].valence for part in parts), key=abs, default=0.0)
    arousal = max((verdicts[part].arousal for part in parts), default=0.0)
    return min(1.0, max(-1.0, valence)), min(1.0, max(0.0, arousal))
