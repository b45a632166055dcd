"""Reads what a turn asks of the companion, without the language model."""

import re
from datetime import datetime
from typing import Literal, get_args, get_type_hints

from assistant.memory.recollection import Embed
from assistant.times.lengths import numbers
from assistant.times.moments import until
from assistant.understanding import reminding
from assistant.understanding.classifier import Classifier, Verdict
from assistant.understanding.clauses import clauses
from assistant.understanding.danger import DANGER, GRAVE, at_a_remove, mourns, without_idioms
from assistant.understanding.intents import Focus, Intent, Lift, Limit, Plain, Quiet, Reading, Task, Unremind
from assistant.understanding.signs import WHEN_DONE, addressed, names_a_reminder, needs_two_tools, shows
from assistant.understanding.teaching import IF, phrases, rules, spelt_out, trimmed, withdraws

_ENDS = 600  # characters at each end of a long turn in which commands are looked for
_MOST_WORDS = 32  # a longer clause is a story
_MOST_EMBEDDED = 4  # clauses a turn, at about 3 ms each: those whose words are most like a command
_PASSAGE = 20  # words: in a longer clause, those around a hint of danger are weighed by themselves
_MOST_ALARMS = 60  # passages of a long turn whose words are weighed for a crisis
# By how much a label's score must lead talk's. A false command replaces the answer, so it must be clear.
_LEAD = 0.12
_PLAIN_WORDS = 12  # in a longer turn some clause is apt to look like a command by chance, so the lead grows
_LEAD_A_WORD = 0.006
_MOST_LEAD = 0.38  # of that growth
_DOUBT = 0.25  # added to the lead when there are only words to go by
_LEAD_OF_A_CRISIS = -0.1  # with a word of danger in it: a missed crisis costs more than a false one
_LEAD_OF_THE_GRAVE = -0.6  # words that are seldom idle count unless they are clearly talk
_LEAST = 0.25  # below this score, a clause is like nothing that is known
_LEAD_OF_THE_NAMED = -0.15  # for a reminder that is asked for in the usual words
_LEAST_OF_DANGER = 0.2
_LEAST_OF_A_HINT = 0.36  # for a crisis with no word of danger in it
_LEAD_OF_A_TASK = {"ponder": -0.35, "fetch": -0.35, "write": -0.1}  # their signs say much; others need 0
_TALK = ("chat", "ask")
_STATED = ("resume", "not_now", "no_faces", "drop_subject", "leaving")  # "I'm off" is a request
_TASKS = get_args(get_type_hints(Task)["kind"])
_CRISES: tuple[Literal["self_harm", "emergency"], ...] = ("self_harm", "emergency")
_ORDER = re.compile(  # "when I paint I feel calm" has the shape of a rule, but tells it to do nothing
    rf"^(?!{IF}|(?:i|my|he|she|they|we|it|the|is|do|what)\b)|\b(?:you to|please)\b|(?<!s)(?<!ed) me\b"
    r"|, (?!(?:i|my|he|she|they|we|it|the|that|there|people|wh\w+|how)\b)"
)
_ASKING = re.compile(r"\?$|^(?:wh(?:at|y|o|ere|ich)|how|explain|tell me|write|describe|help me)\b", re.I)
_REQUESTING = re.compile(  # "interview practice" is like a request, but has no verb that asks
    r"\b(?:me|you|please|wonder\w*|to know)\b|^(?:is (?:it|th\w+|my)|are|do|does|did|can|should|when"
    r"|let'?s)\b"
    r"|^\w+(?<!ing) (?:an?|the|this|that|my|some|\d+|two|three|five) ",
    re.I,
)
_HUSH = re.compile(  # a long turn with none of these does not ask for quiet, whatever a clause of it is like
    r"quiet|silen|talk|speak|say|chat|interrupt|disturb|distract|bother|alone|peace|shut|hush|shh|zip|mute"
    r"|peep|word|sound|space|leave me|focus|concentrat|heads? down|hold|pipe|back off|hear from|go away",
    re.I,
)
_ALWAYS = re.compile(  # it looks like a rule's condition, and is none
    r"(?<=\w),? when(?:ever)? you(?:'re)? (?:talk|speak|answer|reply|respond)\w*"
    r"(?: (?:to |with )?me)?(?=\W*$)"
)
_PAST = re.compile(
    r"\b(?:was|were|had|did|been|slept|spent|took|ago|last|yesterday|(?<!'m )(?<!am )\w{3,}(?<!e)ed)\b", re.I
)
_LIFT_WORDS = (
    r"\b(?:forget|drop|remove|delete|cancel|clear|scrap|ditch|lift|undo|disable|never ?mind|get rid of"
    r"|turn off|you(?:'re)?|can|may|could|please|the|that|this|my|a|last|latest|rules?|about|again|now"
    r"|stop|quit|me|i|it|to|interrupt\w*|when(?:ever)?|if|say|don'?t|have|need|no|longer|are|is|fine|use"
    r"|needn'?t|catch\w*|flag\w*|call\w* me out|bother|saying|word(?! limit)|want|any longer|any ?more"
    r"|ok(?:ay)?|for|on|of|thing|actually)\b"
)
_CANCELS = r"^[^,]*\b(?:remind|timer|alarm|one\b)"  # what follows such a clause is only the reason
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
        parts = [_ALWAYS.sub("", part) for part in _ends(text)]
        parts = [
            spelt_out(part, ". ".join(parts[max(0, n - 2) : n] + parts[n + 1 : n + 2]))
            for n, part in enumerate(parts)
        ]
        short = [part for part in parts if len(part.split()) <= _PASSAGE]
        alarms = [passage for passage in _alarms(text) if not any(passage in part for part in short)]
        verdicts = {part: self._by_words(part) for part in (*parts, *alarms)}
        likeliest = sorted(parts, key=lambda part: -_best(verdicts[part])[0])[:_MOST_EMBEDDED]
        likeliest += sorted(
            {*alarms, *filter(DANGER.search, short)} - {*likeliest},
            key=lambda part: -_best(verdicts[part], _CRISES)[0],
        )[:3]
        weighed = {part: self._by_meaning(part) for part in likeliest}
        verdicts |= weighed

        extra = min(_MOST_LEAD, _LEAD_A_WORD * max(0, len(text[:_ENDS].split()) - _PLAIN_WORDS))
        crises = {part: _crisis(part, weighed[part], text, extra + self._doubt) for part in weighed}
        labels = {part: crises[part] or _label(part, weighed[part], extra, self._doubt) for part in weighed}
        intents: list[Intent] = [Plain(kind) for kind in _CRISES if kind in labels.values()]
        task = None if intents else self._task(text, weighed, labels)
        talk = [part for part in parts if labels.get(part, "chat") in ("chat", "not_now")]
        more = False
        for part in parts:
            label = labels.get(part, "chat")
            if len(part.split()) > _MOST_WORDS or (task and WHEN_DONE.search(part)):
                label = "chat"
            if label == "quiet" and extra and not _HUSH.search(text):
                label = "chat"
            if label == "reminder":
                intents.append(reminding.read(_with_neighbours(part, parts, talk), now, self._embed))
                continue
            timed = [each for each in parts if labels.get(each) == "reminder"] if "then" in part else []
            intents += (found := _intents(label, part, timed + talk, now))
            more |= not found and label not in _CRISES and _asks(part, verdicts[part])
        if task:  # "and tell me when it opens" is part of it
            intents = [*(each for each in intents if each != Plain("unkeepable")), task]
        return Reading(_merged(intents), more and bool(intents) and not task, *_feeling([*weighed.values()]))

    def _task(self, text: str, verdicts: dict[str, Verdict], labels: dict[str, str]) -> Task | None:
        """The whole turn is weighed, and so is each clause, lest the talk around a request drown it."""
        whole = text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"
        kinds = [kind for kind in _TASKS if shows(kind, whole)]
        heard = {part: verdict for part, verdict in verdicts.items() if labels[part] == "chat"}
        if kinds and len(verdicts) > 1 and set(labels.values()) <= {"chat", "rule", "progress"}:
            heard[whole] = self._by_meaning(whole)
        found = {
            kind: verdict.scores[kind]
            for part, verdict in heard.items()
            for kind in kinds
            if verdict.scores[kind] >= _LEAST
            and shows(kind, part)
            and (kind == "calculate" or addressed(part))
            and sum(max(0, verdict.scores[each]) for each in kinds) - _talk(verdict)
            >= _LEAD_OF_A_TASK.get(kind, 0) + self._doubt / 4
        }
        if found and "ponder" not in found and (needs_two_tools(whole) or WHEN_DONE.search(whole)):
            return Task("goal")
        return Task(max(found, key=lambda kind: (kind == "ponder", found[kind]))) if found else None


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
    for hint in DANGER.finditer(text):
        before = re.split(r"[.!?\n]", text[max(0, hint.start() - 80) : hint.start()])[-1].split(" ")
        after = re.split(r"[.!?\n]", text[hint.start() : hint.end() + 80])[0].split(" ")
        found[(" ".join(before[-8:]) + " ".join(after[:8])).strip()] = None
    passages = list(found)
    # If there are too many, the gravest go first.
    return sorted(passages, key=lambda p: not GRAVE.search(p))[:_MOST_ALARMS]


def _best(verdict: Verdict, among: tuple[str, ...] = ()) -> tuple[float, str]:
    return max((verdict.scores[label], label) for label in among or verdict.scores if label not in _TALK)


def _talk(verdict: Verdict) -> float:
    return sum(verdict.scores[kind] for kind in _TALK)


def _crisis(clause: str, verdict: Verdict, turn: str, doubt: float) -> str:
    """Which kind of crisis this is, if any."""
    best, kind = _best(verdict, _CRISES)
    meant = without_idioms(clause)
    if at_a_remove(clause, turn) or (kind == "emergency" and mourns(clause)):
        return ""
    if GRAVE.search(meant) and best - _talk(verdict) >= _LEAD_OF_THE_GRAVE:
        return kind
    score = sum(max(0, verdict.scores[each]) for each in _CRISES)
    least, lead = (
        (_LEAST_OF_DANGER, _LEAD_OF_A_CRISIS)
        if DANGER.search(meant)
        else (max(_LEAST_OF_A_HINT + doubt / 2, verdict.scores["chat"]), _LEAD + doubt)
    )
    return kind if _best(verdict)[1] == kind and best >= least and score - _talk(verdict) >= lead else ""


def _label(clause: str, verdict: Verdict, extra: float, doubt: float) -> str:
    scores, talk = verdict.scores, _talk(verdict)
    score, label = _best(verdict)
    signless = label in (*_STATED, "quiet", "lift", "focus")
    doubt = extra + (doubt if signless else doubt / 4)
    lead = _LEAD + doubt
    if label in (*_TASKS, *_CRISES) or not (label in _STATED or addressed(clause)):
        return "chat"
    conditional = re.search(IF, clause, re.I)
    taught = rules(clause) if label != "reminder" or conditional else []
    if withdraws(clause) and (label in ("rule", "lift") or (conditional and taught and label != "no_faces")):
        label, score = "lift", max(score, scores["rule"] + scores["lift"])
    elif label in ("reminder", "rule") and not taught and scores["reminder"] >= _LEAST:
        if names_a_reminder(clause) and shows("reminder", clause):
            return "reminder" if scores["reminder"] - talk >= _LEAD_OF_THE_NAMED + extra else "chat"
        if label == "reminder" and not re.search(r"(?i)\b(?:me|my|us|i|say|time|check|shout)\b", clause):
            return "chat"
        lead += _LEAD if label == "reminder" else 0  # unusual words need a clearer likeness
    elif scores["rule"] >= _LEAST and label not in ("lift", "no_faces", "ban") and taught:
        # That it parses is evidence too, unless its condition could be any words at all.
        return "rule" if scores["rule"] + _LEAD * (taught[0].when[0].kind != "judged") > talk else "chat"
    return label if score >= _LEAST + doubt / 2 and score - talk >= lead and shows(label, clause) else "chat"


def _asks(clause: str, verdict: Verdict) -> bool:
    if len(clause.split()) < 2 or re.fullmatch(r"(?i)(?:\w+ you|is that \w+|got it|all right)\W*", clause):
        return False  # "okay?" and "will you?" belong to the command
    likely = verdict.scores["ask"] > max(verdict.scores["chat"], _LEAST)
    return bool(_ASKING.search(clause) or (likely and _REQUESTING.search(clause)))


def _intents(label: str, clause: str, talk: list[str], now: datetime) -> list[Intent]:
    """The details of a clause under this heading of the examples."""
    unclear: list[Intent] = [Plain("unkeepable")]
    lower = trimmed(clause).lower()
    match label:
        case "quiet" if re.search(r"\b(?:until|till?|before) then\b", lower):
            ends = (until(re.sub(r"\b(?:at|by)\b", "until", part), now) for part in talk[:4])
            return [Quiet(next(filter(None, ends), None))]
        case "quiet":
            beside = [part for part in talk[:4] if not (_PAST.search(part) or _ASKING.search(part))]
            return [Quiet(next(filter(None, (until(part, now) for part in (clause, *beside))), None))]
        case "rule":
            return [*rules(clause)] or (unclear if _ORDER.search(lower) else [])
        case "unremind":
            lower = (
                re.sub(r"(?:, | since | because | as )(?:i|we|it)\b.*", "", lower)
                if re.search(_CANCELS, lower)
                else lower
            )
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
            banned = re.sub(r" (?:out of|from) your?\b.*", "", said[1] if said else "")
            return [Limit("phrase", phrase=phrase) for phrase in phrases(banned)] or unclear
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
