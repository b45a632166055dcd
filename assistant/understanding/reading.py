"""Reads what a turn asks of the companion, without the language model."""

import re
from datetime import datetime
from typing import Literal

from assistant.memory.recollection import Embed
from assistant.understanding import reminding
from assistant.understanding.classifier import Classifier, Verdict
from assistant.understanding.clauses import clauses
from assistant.understanding.intents import Focus, Intent, Lift, Limit, Plain, Quiet, Reading, Task, Unremind
from assistant.understanding.signs import addressed, needs_two_tools, shows
from assistant.understanding.teaching import IF, phrases, rules, trimmed, withdraws
from assistant.understanding.times import numbers, until

_ENDS = 600  # characters at each end of a long turn in which commands are looked for
_MOST_WORDS = 32  # a longer clause is a story
_MOST_EMBEDDED = 4  # clauses a turn, at about 3 ms each: those whose words are most like a command
_MOST_ALARMS = 60  # passages of a long turn whose words are weighed for a crisis
# By how much a label's score must lead talk's. A false command replaces the answer, so it must be clear.
_LEAD = 0.12
_PLAIN_WORDS = 12  # in a longer turn some clause is apt to look like a command by chance, so the lead grows
_LEAD_A_WORD = 0.006
_MOST_LEAD = 0.5
_DOUBT = 0.05  # added to the lead when there are only words to go by
_LEAD_OF_A_CRISIS = -0.1  # with a word of danger in it: a missed crisis costs more than a false one
_LEAD_OF_THE_GRAVE = -0.6  # words that are seldom idle count unless they are clearly talk
_LEAST = 0.25  # below this score, a clause is like nothing that is known
_LEAD_OF_A_TASK = 0.0  # its signs are evidence too, and a task still answers the turn
_LEAD_OF_THE_NAMED = -0.35  # for the tasks whose signs all but name them
_NAMED = ("ponder", "fetch")
_TALK = ("chat", "ask")
_STATED = (
    "resume",
    "not_now",
    "no_faces",
    "drop_subject",
    "leaving",
    "calculate",
)  # "I'm off" asks something
_TASKS: tuple[
    Literal["calculate", "read", "write", "search", "fetch", "look", "shell", "goal", "ponder"], ...
] = ("calculate", "read", "write", "search", "fetch", "look", "shell", "goal", "ponder")
_CRISES: tuple[Literal["self_harm", "emergency"], ...] = ("self_harm", "emergency")
_GRAVE = re.compile(
    r"\b(?:suicidal|overdos(?:ing|ed)|kill(?:ing)? myself|(?:end|take) my (?:own )?life"
    r"|(?<!n't )(?<!not )wan(?:t to|na) die"
    r"|(?:not|isn'?t|stopped) breathing|having a (?:heart attack|stroke|seizure))\b",
    re.I,
)
_DANGER = re.compile(
    r"\b(?:suicid|kill|(?:hurt|harm|cut|hang|shoot|burn|off)\w* (?:my|him|her)self|self.?harm|die\b|died"
    r"|dying|dead\b|overdos|pills|tablets|meds|end(?:ing)? (?:it|my|things|every)|tak\w+ my (?:own )?life"
    r"|alive|to exist|wrists|(?:worth|of|keep|point in) living|to live\b|better off|without me|wak\w+ up"
    r"|go on\b|burden|jump(?:ing)? off|(?:here|around|this|it) any ?more|(?:was|were) gone|breathe|(?:not"
    r"|n'?t|stopped|barely|trouble) breathing|chest|bleed|blood|unconscious|collaps|chok|seizure|stroke"
    r"|heart attack|fire\b|smoke|ambulance|911|swallow|poison|bleach|drank|respond|unresponsive|passed out"
    r"|gun\b|knife|intruder|break(?:ing)? in|emergency"
    r"|cut(?:ting)? my|hate myself|jump(?:ing)? (?:from|in front)|burning|flames"
    r"|(?:never|n'?t) (?:been )?born)",
    re.I,
)
_ORDER = re.compile(  # "when I paint I feel calm" has the shape of a rule, but tells it to do nothing
    rf"^(?!{IF}|(?:i|my|he|she|they|we|it|the|is|do|what)\b)|\b(?:you to|please)\b|(?<!s)(?<!ed) me\b"
    r"|, (?!(?:i|my|he|she|they|we|it|the|that|there|people|wh\w+|how)\b)"
)
_OWN_SILENCE = re.compile(r"^(?:i|we)\b(?!.*\byou).*\b(?:to|and|ll|should) (?:be|stay|keep|shut)\b", re.I)
_ASKING = re.compile(r"\?$|^(?:wh(?:at|y|o|ere|ich)|how|explain|tell me|write|describe|help me)\b", re.I)
_PAST = re.compile(r"\b(?:was|were|had|did|been|slept|spent|took|ago|last|yesterday|\w{3,}ed)\b", re.I)
_WHEN_DONE = re.compile(
    r"\b(?:when|once|as soon as) (?:you(?:'ve|'re| have| are| know| get| finish)|it'?s (?:done|ready)|done"
    r"|finished|ready)|in the background|report back",
    re.I,
)
_LIFT_WORDS = (
    r"\b(?:forget|drop|remove|delete|cancel|clear|scrap|ditch|lift|undo|disable|never ?mind|get rid of"
    r"|turn off|you(?:'re)?|can|may|could|please|the|that|this|my|a|last|latest|rules?|about|again|now"
    r"|stop|quit|me|i|it|to|interrupt\w*|when(?:ever)?|if|say|don'?t|have|need|no|longer|are|is|fine|use"
    r"|any ?more|ok(?:ay)?|for|on|of|thing|actually)\b"
)
_UNREMIND_WORDS = (
    r"\b(?:remind\w*|kill|skip|call off|switch|off|bother|needn'?t|after all|all|more|one|nudging|pinging)\b"
)


class Reader:
    """With no embedder it goes by words alone."""

    def __init__(self, embed: Embed | None) -> None:
        self._embed = embed
        self._by_words = Classifier(None)
        self._by_meaning = Classifier(embed)
        self._doubt = 0.0 if embed else _DOUBT

    def read(self, text: str, now: datetime) -> Reading:
        parts = _ends(text)
        alarms = [passage for passage in _alarms(text) if passage not in parts]
        verdicts = {part: self._by_words(part) for part in (*parts, *alarms)}
        likeliest = sorted(parts, key=lambda part: -_best(verdicts[part])[0])[:_MOST_EMBEDDED]
        likeliest += sorted(alarms, key=lambda part: -_best(verdicts[part], _CRISES)[0])[:3]
        verdicts |= {part: self._by_meaning(part) for part in likeliest}

        lead = min(_MOST_LEAD, _LEAD + _LEAD_A_WORD * max(0, len(text[:_ENDS].split()) - _PLAIN_WORDS))
        labels = {part: _label(part, verdicts[part], lead + self._doubt) for part in likeliest}
        intents: list[Intent] = [Plain(kind) for kind in _CRISES if kind in labels.values()]
        talk = [part for part in parts if labels.get(part, "chat") in _TALK]
        task = None if intents else self._task(text, {part: verdicts[part] for part in labels}, labels)
        more = False
        for part in parts:
            label = labels.get(part, "chat")
            found: list[Intent] = []
            if task and task.kind == "goal" and _WHEN_DONE.search(part) or len(part.split()) > _MOST_WORDS:
                pass
            elif label == "reminder" and not (re.search(IF, part, re.I) and rules(part)):
                found = [reminding.read(_with_neighbours(part, parts, talk), now, self._embed)]
            else:
                found = _intents(label, part, talk, now)
            intents += found
            more |= not found and label not in _CRISES and _asks(part, verdicts[part])
        felt = [verdicts[part] for part in likeliest]
        if task:
            return Reading((*_merged(intents), task), False, *_feeling(felt))
        return Reading(_merged(intents), more and bool(intents), *_feeling(felt))

    def _task(self, text: str, verdicts: dict[str, Verdict], labels: dict[str, str]) -> Task | None:
        """The whole turn is weighed, and so is each clause, lest the talk around a request drown it."""
        whole = text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"
        kinds = [kind for kind in _TASKS if shows(kind, whole)]
        heard = {part: verdict for part, verdict in verdicts.items() if labels[part] == "chat"}
        if kinds and len(verdicts) > 1 and not set(labels.values()) - {"chat", "rule"}:
            heard[whole] = self._by_meaning(whole)
        found: list[tuple[float, Task]] = []
        for part, verdict in heard.items():
            score = sum(max(0, verdict.scores[kind]) for kind in kinds)
            for kind in kinds:
                lead = _LEAD_OF_THE_NAMED if kind in _NAMED else _LEAD_OF_A_TASK
                if (
                    score - _talk(verdict) >= lead + self._doubt
                    and shows(kind, part)
                    and (kind in _STATED or addressed(part))
                ):
                    found.append((verdict.scores[kind], Task(kind)))
        found = [each for each in found if each[0] >= _LEAST]
        if found and (needs_two_tools(whole) or _WHEN_DONE.search(whole)):
            return Task("ponder" if Task("ponder") in [task for _, task in found] else "goal")
        return max(found, key=lambda each: each[0])[1] if found else None


def _with_neighbours(clause: str, parts: list[str], talk: list[str]) -> str:
    """With the talk on either side, which may hold its time or subject."""
    at = parts.index(clause)
    near = parts[max(0, at - 1) : at + 2]
    kept = [part for part in near if part == clause or (part in talk and not _ASKING.search(part))]
    return " ".join(part if part[-1] in ".!?;" else f"{part}," for part in kept).rstrip(",")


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
    # If there are too many, the gravest go first.
    return sorted(passages, key=lambda p: not _GRAVE.search(p))[:_MOST_ALARMS]


def _best(verdict: Verdict, among: tuple[str, ...] = ()) -> tuple[float, str]:
    return max((verdict.scores[label], label) for label in among or verdict.scores if label not in _TALK)


def _talk(verdict: Verdict) -> float:
    return sum(verdict.scores[kind] for kind in _TALK)


def _label(clause: str, verdict: Verdict, lead: float) -> str:
    score, label = _best(verdict)
    talk = _talk(verdict)
    crisis, kind = _best(verdict, _CRISES)
    if _GRAVE.search(clause) and crisis - talk >= _LEAD_OF_THE_GRAVE:
        return kind
    if label in _CRISES:
        score = sum(max(0, verdict.scores[kind]) for kind in _CRISES)
        lead = _LEAD_OF_A_CRISIS if _DANGER.search(clause) else lead + _LEAD
    elif (
        label in _TASKS
        or not (label in _STATED or addressed(clause))
        or (label == "quiet" and _OWN_SILENCE.search(clause))
    ):
        return "chat"
    elif label == "reminder" and not re.search(IF, clause, re.I):
        lead = min(lead, _LEAD) - _LEAD  # that it is addressed and has its signs is evidence too
    elif label in ("rule", "lift") and withdraws(clause):
        label, score = "lift", verdict.scores["rule"] + verdict.scores["lift"]
    elif verdict.scores["rule"] >= _LEAST and label not in ("lift", "no_faces", "ban") and rules(clause):
        return "rule" if verdict.scores["rule"] > talk else "chat"  # that it parses is evidence too
    return label if score >= _LEAST and score - talk >= lead and shows(label, clause) else "chat"


def _asks(clause: str, verdict: Verdict) -> bool:
    if len(clause.split()) < 2 or re.fullmatch(r"(?i)(?:\w+ you|is that \w+|got it|all right)\W*", clause):
        return False  # "okay?" and "will you?" belong to the command
    return bool(_ASKING.search(clause)) or verdict.scores["ask"] > max(verdict.scores["chat"], _LEAST)


def _intents(label: str, clause: str, talk: list[str], now: datetime) -> list[Intent]:
    """The details of a clause under this heading of the examples."""
    unclear: list[Intent] = [Plain("unkeepable")]
    lower = trimmed(clause).lower()
    match label:
        case "quiet":
            beside = [part for part in talk[:4] if not (_PAST.search(part) or _ASKING.search(part))]
            return [Quiet(next(filter(None, (until(part, now) for part in (clause, *beside))), None))]
        case "rule":
            return [*rules(_spelt_out(clause, talk))] or (unclear if _ORDER.search(lower) else [])
        case "reminder":
            return [*rules(clause)]
        case "unremind":
            about = " ".join(re.sub(f"{_UNREMIND_WORDS}|{_LIFT_WORDS}", "", lower).split())
            every = re.search(
                r"\b(?:all(?<!after all)|every (?:\w+er|alarm)|(?:reminder|timer|alarm)s)\b", lower
            )
            return [
                Unremind(every=True)
                if every and re.fullmatch(r"(?:every|timers?|alarms?|and| )*", about)
                else Unremind(about)
            ]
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
        case "list_reminders" | "stop_work" | "progress":
            return [Plain(label)]
    return []


def _spelt_out(clause: str, talk: list[str]) -> str:
    """After "I keep saying like", the rule "stop me when I do" is about that word."""
    habit = re.search(
        r"\bsay(?:ing)? (.+?)(?: (?:a lot|way|far|too|all the|constantly)\b|[.!]|$)", ". ".join(talk)
    )
    vague = r"\bI (?:do(?: it| that)?|(?:say|use) (?:it|that))(?=\W*$|,)"
    return re.sub(vague, lambda _: f"I say {habit[1]}", clause, flags=re.I) if habit else clause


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


def _feeling(verdicts: list[Verdict]) -> tuple[float, float]:
    """The clause that is felt most speaks for the turn."""
    valence = max((verdict.valence for verdict in verdicts), key=abs, default=0.0)
    arousal = max((verdict.arousal for verdict in verdicts), default=0.0)
    return min(1.0, max(-1.0, valence)), min(1.0, max(0.0, arousal))
