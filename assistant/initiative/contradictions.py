"""Whether a turn goes against something the user said before. A wrong correction is a nag, so doubt is a no.

Both sides are cut into claims, each of one thing and one detail. Two clash only if they are of the same
thing and their details are of the same kind. The model is not asked: a small one takes most updates,
and other people's details, for contradictions.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from assistant.initiative.clauses import stated
from assistant.memory.recollection import Embed, Recollection
from assistant.text.wording import stems, terms
from assistant.times import phrases
from assistant.times.lengths import numbers
from assistant.times.moments import MONTH, WEEKDAY
from assistant.times.said import read
from assistant.times.words import number

_MOST_MEMORIES = 20
_MOST_CHARACTERS = 1000  # read of each memory, and of the end of an unfinished turn
_MOST_CLAIMS = 30  # read from one text
_ROUGHLY = 0.2  # "about 40" does not clash with 45
_ALIKE = 0.4  # "pizza" and "sushi" are more alike than this; "pizza" and "expensive" are not
_STALE = timedelta(30)  # "the conference" of a month ago may well be another one
_LONGEST_TIME = 8  # words
_LONG_UNITS = frozenset(("month", "months", "year", "years"))
_NEAR = 2  # clauses in which a word like "actually" makes a claim an update
# A transcript has no capitals. A word is taken for a name if it is nearer these than the common words.
_PROPER = {"name": "john maria priya rex ahmed", "place": "bristol chicago madrid pune siemens"}
_COMMON = {"name": "came loves food walker company", "place": "trouble town hospital school progress"}

_UPDATE = re.compile(
    r"\b(?:actually|instead|correction|meant?|sorry|wrong|mistake|turns out|moved|changed?|pushed|rescheduled"
    r"|postponed|delayed|rebooked|switched|updated?|raised|increased|(?:gone|went) (?:up|down)|quit|stopped"
    r"|gave up|sold|died|scratch that|after all|just (?:got|turned|had)|used to|outgr[eo]wn?)\b"
)
_CHANGED = re.compile(r"\b(?:now|nowadays|these days|any ?more|no longer|new(?! york)|this (?:year|time))\b")
_UNSURE = re.compile(
    r"\b(?:if|unless|whether|when|might|maybe|perhaps|wish|hope|would|could|should|used to|thought|thinks?"
    r"|(?:said|says?) (?:i|we|my|the|that)|doubt|not sure|suppose|imagine|pretend|dream\w*|or|also|too"
    r"|another|other|ago"
    r"|last|yesterday|back then)\b"
)
_WORD = (
    r"(?!(?:is|are|was|were|has|have|will|and|or|at|on|in|to|for|from|with|about|of|that|it|i|you|as|an?|the"
    r"|my|our|called|named|not|who|this|next|tomorrow|today|tonight|here|there|still|only|really|very|right"
    r"|we|always|never|just|often|\w+n't)\b)[^\W\d][\w'-]*"
)
_OWN = (
    rf"\b(?P<whose>my |our |the |(?!(?:wh\w+|how|it|that|s?he|t?here|let|name|\w+(?:one|thing))'s)(?=\w+'s ))"
    rf"(?P<thing>{_WORD}(?: {_WORD}){{0,3}}?)"
    rf"(?P<which> (?:to|with|for|of|from) (?:my |the )?{_WORD}(?: {_WORD})??)?"
)
_LASTING = (
    r"live|(?<=ve )lived|living|work|working|born|grew up|from|earn|weigh|drive|fly|flying|study|studying"
    r"|(?:get|getting) married|go to (?:school|university)|(?<=re )staying|(?<=m )staying"
)
_SHAPES = [
    re.compile(pattern, re.I)
    for pattern in (
        # "My flight is ..."
        rf"{_OWN}(?:'s| is| are| will be| (?:has|needs) to be| (?:start|begin|leave|cost|depart)s?"
        r"| (?P<verb>take|end|close|land|arrive|expire|ha(?=s \d))s?) (?=(?P<rest>.+))",
        # "We have a budget of ..."
        r"\b(?:i|we)(?:'ve)?(?: only| still)? (?:have got|have|got) (?:(?P<some>an?)|my|our|the) "
        rf"(?P<thing>{_WORD}(?: {_WORD}){{0,2}}?)(?P<which> (?:to|with) {_WORD})? "
        rf"(?=(?P<rest>(?:of|on|at|called|named|tomorrow|{WEEKDAY})\b.*))",
        # "With a budget of ..."
        rf"\b(?:with|on|given) an? (?P<thing>{_WORD}(?: {_WORD})?) of (?=(?P<rest>.?\d.*))",
        # "Nervous about my interview on ..."
        rf"(?:^|\b(?:about|forward to|given"
        rf"|(?:luck|wait) (?:for|with)) ){_OWN} (?=(?P<rest>(?:of \d|on |at \d"
        rf"|tomorrow).*))",
        # "My brother lives ..."
        r"\b(?:i|we|my (?P<thing>\w+))(?:'m|'re|'s|'ve| am| are| is| was| were)?(?: still| only)? "
        rf"(?P<verb>{_LASTING})s?(?P<which> to {_WORD})? (?=(?P<rest>.+))",
        # "I have 2 kids", "I'm 34"
        r"\b(?:i|we)(?:'ve)?(?: only)? (?P<verb>have|got|own) (?=(?P<rest>\d+ (?:kid|child|son|daughter|cat"
        r"|dog|brother|sister|sibling|car|employee|bedroom|grand).*))",
        r"\bi(?:'m| am) (?=(?P<rest>\d\d(?: years old|$)))",
    )
]
_AMOUNT = re.compile(
    r"(?P<rough>about |around |roughly |nearly |like )?(?:in |on |at )?(?:the )?"
    r"(?P<label>(?:room|gate|floor|flat|number|platform) )?(?P<sign>[$£€])?"
    r"(?P<value>\d[\d,]{0,14}(?:\.\d{1,6})?)"
    r"(?P<k> ?k| grand)?(?:st|nd|rd|th)?\b(?! \d| and (?:a |\d)| to \d|[:.,-]\d)"
    rf"(?P<unit>(?: (?:an? |per )?{_WORD}){{0,2}})"
)
_NAMED = re.compile(
    rf"(?:(called|named|in|at|for|as an?|an?|to|from) (?:the (?=(?-i:[A-Z])))?)?({_WORD}(?: {_WORD})?)", re.I
)
_KIN = "sister|brother|son|daughter|dog|cat|landlord|doctor|dentist|therapist|teacher|flatmate|roommate"
_ONLY = "wife|husband|partner|boyfriend|girlfriend|fiancee?|boss|manager|mum|mom|mother|dad|father"
_BESIDE = re.compile(
    rf"\bmy (?P<thing>{_KIN}|{_ONLY}) (?!\w+(?:ing|ed|ly)\b)(?P<name>{_WORD})(?P<verb> is| has| was)?", re.I
)
_COLOUR = r"(?:red|blue|green|black|white|silver|gr[ae]y|yellow|orange|purple|pink|brown)"
_POLAR = re.compile(
    r"\bi(?:'m|'ve| am)?(?: really| do)?(?P<no> not| never| do ?n't| dont| can't| cannot| have ?n't)?"
    r"(?: really| even)?(?: (?P<verb>have got|have|got|own|like|love|enjoy|hate|stand|eat|drink|smoke|speak"
    r"|play|drive|swim))?(?P<none> no)?(?P<rest>(?: .*)?)$"
)
# What one has or is for years. "I have time" and "I'm not tired" can both be true in one day.
_TRAITS = re.compile(
    r"allerg|vegan|vegetarian|married|diabet|asthma|pet$|dog$|cat$|kid$|sibl|sister|brother|son$"
    r"|daughter|car$|bik$|licen[cs]|passport|garden|tattoo|smoker|religious|retir|twin"
)
_IN_PART = re.compile(  # a denial of one thing or one time, and not of all
    r"\b(?:it|that|this|them|you|the|today|tonight|much|yet|with|when|at|on|in|before|after)\b| to$"
)
_SAME = dict.fromkeys(("dollars", "pounds", "euros", "quid", "bucks"), "money") | {
    "fly": "flight", "flying": "flight", "mom": "mum", "mother": "mum", "father": "dad", "children": "kids",
    "child": "kids", "favorite": "favourite", "color": "colour", "gray": "grey", "allergies": "allergic",
    "allergy": "allergic", "living": "live", "manager": "boss", "siblings": "sibling",
}  # fmt: skip
_KINDS_OF = {"pet": {"dog", "cat"}, "kid": {"son", "daughter"}, "sibl": {"sister", "brother"}}
_EMPTY = stems("appointment name total whole own years old each per")
_PLACED = stems("live born grew work")
_YEARLY = stems("birthday anniversary")
_FLEETING = stems("time score temperature battery count weather page line answer result price problem point")
_PEOPLE = stems(f"{_KIN} {_ONLY} friend kids parents") - stems("doctor dentist")


@dataclass(frozen=True)
class _Claim:
    thing: frozenset[str]
    kind: str  # "day", "clock", "number", "name", "in", "so"...
    value: str
    unit: frozenset[str] = frozenset()
    loose: bool = False  # said in passing or roughly: "a meeting", "about 40", "my sister Maria"
    which: frozenset[str] = frozenset()  # "to Rome"


def contradicted(
    text: str,
    memories: Sequence[Recollection],
    embed: Embed | None,
    now: datetime | None = None,
    *,
    unfinished: bool = False,
) -> Recollection | None:
    """The trusted memory that this turn goes against. Without `now`, it is the newest memory's time.

    In an `unfinished` turn, a number at the end is not yet judged: "three" may become "three thirty".
    """
    if unfinished:
        text = re.sub(
            r"(?:\s(?:\S*\d\S*|and|an?|oh|half|quarter|past|to|point)){1,9}$",
            "",
            numbers(text[-_MOST_CHARACTERS:]).rstrip(),
        )
    trusted = [m for m in memories[:_MOST_MEMORIES] if m.trust == "user" and m.superseded_by is None]
    if not trusted:
        return None
    now = now or max(memory.time for memory in memories)
    claims = _claims(text, now, now, updates=False)
    olds = [
        (memory, old)
        for memory in sorted(trusted if claims else [], key=lambda memory: memory.time, reverse=True)
        for old in _claims(memory.text[:_MOST_CHARACTERS], memory.time.astimezone(now.tzinfo), now)
    ]
    for new in claims:
        known = [(memory, old) for memory, old in olds if old.kind == new.kind and _one_thing(old, new)]
        # If it agrees with anything they have said, there are two such things, or it has been put right.
        if known and all(_differ(old, new, embed) for _, old in known[:5]):
            since = [m.text.lower() for m in trusted if m.time > known[0][0].time]
            if not any(_UPDATE.search(said) and re.search(r"\b(?:it|meant)\b", said) for said in since):
                return known[0][0]
    return None


def _claims(text: str, said: datetime, now: datetime, *, updates: bool = True) -> list[_Claim]:
    parts = stated(re.sub(r",? which (is|costs) ", r" \1 ", text))
    found: list[_Claim] = []
    for index, clause in enumerate(parts):
        around = " ".join(parts[max(0, index - _NEAR) : index + _NEAR]).lower()
        update = _UPDATE.search(around) or _CHANGED.search(clause.lower())
        if not updates and (update or re.match(r"(?:no|wait|oops)\b", text, re.I)):
            continue
        if _UNSURE.search(clause.lower()) or len(found) > _MOST_CLAIMS:
            continue
        clause = numbers(re.sub(r"\b(?:actually|now) | now$", "", clause, flags=re.I))
        clause = re.sub(r"(?: has|'s)?(?: been| got)? (?:moved|pushed|changed) to", " is on", clause)
        for match in (match for shape in _SHAPES for match in shape.finditer(clause)):
            words = {name: value or "" for name, value in match.groupdict().items()}
            thing = _stems(f"{words.get('thing', '')} {words.get('verb', '')}") or frozenset(
                {words.get("thing", "").lower() or "i"}
            )
            if thing & _FLEETING or (words.get("whose", "").lower() == "the " and now - said > _STALE):
                continue
            rest = f"called {match['rest']}" if re.search(r"\bname\b", match[0]) else match["rest"]
            rest = re.sub(r"^(?:(?:still|only|just|due|of|booked for|set for|not until|out) )+", "", rest)
            times = _times(thing, rest, said, now)
            details = _values(thing, rest) if times is None else times
            which, some = _stems(words.get("which", "")), bool(words.get("some"))
            found += [
                replace(d, which=which, loose=d.loose or (some and d.kind != "number")) for d in details
            ]
        for match in _BESIDE.finditer(clause):
            name = match["name"].removesuffix("'s")
            if match["verb"] and match["thing"] not in ("dog", "cat") and not name.endswith("s"):
                name = name.title()  # only a name fits in "my sister ... is"
            if name[0].isupper() or text.islower():
                found.append(_Claim(_stems(match["thing"]), "name", name, loose=True))
        found += _polar(clause.lower())
    return found


def _times(thing: frozenset[str], rest: str, said: datetime, now: datetime) -> list[_Claim] | None:
    """The claims in what follows "my flight is", or None if that is not a time. A past one makes none."""
    rest = rest.lower()
    if weekly := re.match(rf"(?:on )?({WEEKDAY})s\b|every ({WEEKDAY})", rest):
        return [_Claim(thing, "weekday", weekly[1] or weekly[2])]
    if thing & _YEARLY and re.search(MONTH, rest):
        said = now
    if not (words := _leading_time(rest)):
        return None
    found, start = read(words, said.date()), phrases.appointment(words, said, evening=False)
    if not (span := (start, start) if start else phrases.period(words, said)) or span[1] <= now:
        return []
    start, one_day = span[0], found.day.count == 1 if found.day else bool(found.length)
    month = re.search(rf"\b{MONTH}\b", words)
    details = {
        "weekday": one_day and start.strftime("%A").lower(),
        "month": month and start.month,
        "date": one_day and (month or re.search(r"\d(?:st|nd|rd|th)", words)) and start.day,
        "clock": found.clock and start.strftime("%I:%M"),
    }
    return [_Claim(thing, kind, str(value)) for kind, value in details.items() if value]


def _leading_time(text: str) -> str:
    """The longest start of the text that says when. "900", "2 hours" and "12 years" are amounts."""
    row = text.split()[:_LONGEST_TIME]
    for count in range(len(row), 0, -1):
        words = " ".join(row[:count])
        if phrases.is_time(words):
            figures = [word for word in row[:count] if number(word) is not None]
            if any(phrases.same(word, words) or phrases.same(f"in {word}", words) for word in figures):
                return words if row[0] in ("at", "by", "from") else ""
            long = phrases.length(words) or not _LONG_UNITS.isdisjoint(row[:count])
            return "" if long and row[0] not in ("at", "in", "on", "next") else words
    return ""


def _values(thing: frozenset[str], rest: str) -> Iterator[_Claim]:
    """The number, colour, name, choice or place in what follows "my car is"."""
    if amount := _AMOUNT.match(rest.lower()):
        figure = float(amount["value"].replace(",", "")) * (1000 if amount["k"] else 1)
        unit = _stems(f"{amount['label'] or ''} {amount['unit']} {'money' * bool(amount['sign'])}")
        yield _Claim(thing, "number", str(figure), unit, bool(amount["rough"]))
    elif re.fullmatch(_COLOUR, rest):
        yield _Claim(thing, "colour", _SAME.get(rest, rest))
    elif named := _NAMED.match(rest):
        lead, value = (named[1] or "").lower().replace("for", "at"), named[2]
        if lead in ("in", "at", "to", "from") or (not lead and thing == {"i"}):
            homely = re.match(r"(?:home|bed|town|night|fear|hope|work|school|week\w+|\w+ing)\b", value)
            if not homely and not thing <= _PEOPLE:  # people get about
                yield _Claim(thing, f"place {lead}", value)
        elif thing & stems("favourite drive study") or lead.startswith("as "):
            if not re.search(r"(?:ly|ing|ive|ful|ous|ble|ed|good|great|gone|back|hard)$", value) and (
                lead or "driv" not in thing
            ):
                yield _Claim(thing, "choice", value)
        elif lead in ("called", "named") or (
            not lead and re.match(r"[A-Z](?!\w*(?:ish|ese|i[ac]a?n|ch)\b)", value)
        ):
            yield _Claim(thing, "name", re.sub(r"(?i)^(?:dr|mrs?|ms|doctor) ", "", value).split()[0].title())


def _polar(clause: str) -> Iterator[_Claim]:
    """What the user says that they are, have, like or do, or that they do not."""
    match = _POLAR.search(clause)
    if not match or _IN_PART.search(match["rest"]):
        return
    verb, what = match["verb"] or "", _stems(re.sub(r"\b(?:every|all|daily)\b.*", "", match["rest"]))
    so = str(bool(match["no"] or match["none"]) == (verb == "hate"))
    if verb in ("", "have got", "have", "got", "own"):
        head = re.match(
            r"(?: an?| any| \d+)?(?: \w+)?? (\w+)(?: (?:to|called|named|and) .*)?$", match["rest"]
        )
        told = verb or re.match(r"i(?:'m| am) (?!\w+ing)", match[0])
        if told and head and any(_TRAITS.match(stem) for stem in _stems(head[1])):
            yield _Claim(frozenset({"i"}), "so", so, what)
    elif what or verb in ("drink", "smoke", "drive", "swim"):
        yield _Claim(
            frozenset({"like" if verb in ("love", "enjoy", "hate", "stand") else verb}), "so", so, what
        )


def _one_thing(old: _Claim, new: _Claim) -> bool:
    if old.kind == "so":  # the denial must cover what was affirmed: "no allergies" covers "allergic to nuts"
        yes, no = (old, new) if old.value == "True" else (new, old)
        wider = {kind for kind, members in _KINDS_OF.items() if members & yes.unit}
        return old.thing == new.thing and (
            no.unit == yes.unit or ("i" in old.thing and no.unit <= yes.unit | wider)
        )
    personal = "i" in old.thing or old.thing <= _PEOPLE  # "my son is 7" is not "my son is 2 hours late"
    if old.unit != new.unit and ((old.unit and new.unit and not old.unit & new.unit) or personal):
        return False
    # "The flight" may be "my flight to Rome", but "my flight to Rome" need not be the one they spoke of.
    return old.thing == new.thing and new.which <= old.which


def _differ(old: _Claim, new: _Claim, embed: Embed | None) -> bool:
    if old.kind == "number":
        was, now = float(old.value), float(new.value)
        return (
            was != now * 1000
            and now != was * 1000
            and abs(was - now) > (old.loose or new.loose) * _ROUGHLY * was
        )
    if old.kind not in ("name", "choice") and not old.kind.startswith("place"):
        return old.value != new.value and not new.loose  # "a meeting at 5" may be a second one
    first, second = old.value.lower(), new.value.lower()
    if first[:3] == second[:3] or _stems(first) & _stems(second) or first in second or second in first:
        return False  # Sam is Samantha
    if old.kind == "name" and old.loose and not old.thing <= _stems(_ONLY.replace("|", " ")):
        return False  # one may have two sisters
    if _is_country(first) != _is_country(second):
        return False  # Leeds is in England
    if old.kind == "choice" and embed and new.value.islower():
        return float(np.dot(*embed([first, second]))) > _ALIKE
    if old.kind == "choice" or old.thing & _PLACED or old.kind == "place ":
        return True
    return all(_is_proper(value, old.kind.split()[0], embed) for value in (old.value, new.value))


def _is_proper(word: str, kind: str, embed: Embed | None) -> bool:
    if word[0].isupper() or embed is None:
        return word[0].isupper()
    return float(embed([word])[0] @ _towards_proper(kind, embed)) > 0


@lru_cache(maxsize=4)
def _towards_proper(kind: str, embed: Embed) -> NDArray[np.float32]:
    return np.asarray(embed(_PROPER[kind].split()).mean(0) - embed(_COMMON[kind].split()).mean(0))


@lru_cache(maxsize=64)
def _is_country(place: str) -> bool:
    table = (files("tzdata.zoneinfo") / "iso3166.tab").read_text("utf-8").lower()
    return f"\t{place}\n" in table or place in (
        "england",
        "scotland",
        "wales",
        "britain",
        "america",
        "europe",
    )


def _stems(words: str) -> frozenset[str]:
    found = stems(" ".join(_SAME.get(term, term) for term in terms(words)))
    return frozenset(found - _EMPTY)
