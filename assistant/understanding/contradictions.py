"""Whether a turn goes against something the user said before. A wrong correction is a nag, so doubt is a no.

Both sides are cut into claims, each of one thing and one detail. Two clash only if they are of the same
thing and their details are of the same kind.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from importlib.resources import files

from assistant.memory.recollection import Embed, Recollection
from assistant.memory.wording import stems, terms
from assistant.understanding.plans import clauses
from assistant.understanding.times import MONTH, WEEKDAY, moment, numbers

_MOST_MEMORIES = 20
_MOST_CLAIMS = 30  # read from one text
_ROUGHLY = 0.2  # "about 40" does not clash with 45
_ALIKE = 0.3  # two names, or two towns, are more alike than this; a name and a common word are not
_NEAR = 2  # clauses either side in which a word like "actually" makes a claim an update

_UPDATE = re.compile(
    r"\b(?:actually|now|nowadays|these days|any ?more|no longer|instead|correction|meant?|sorry|wrong|mistake"
    r"|turns out|new|moved|changed?|pushed|rescheduled|postponed|delayed|rebooked|switched|updated?|raised|cut"
    r"|increased|(?:gone|went) (?:up|down)|turned|quit|stopped|gave up|sold|scratch that|after all|just got)\b(?! york)"
)
_UNSURE = re.compile(
    r"\b(?:if|unless|whether|when|might|maybe|perhaps|wish|hope|would|could|should|used to|said|says?|thought"
    r"|thinks?|suppose|imagine|pretend|dream\w*|or|also|too|another|other|ago|last|yesterday|back then)\b"
)
_WORD = (
    r"(?!(?:is|are|was|were|has|have|will|and|or|at|on|in|to|for|from|with|about|of|that|it|i|you|as|an?|the|my"
    r"|our|called|named|not|who|this|next|tomorrow|today|tonight|here|there|still|only|really|very|right)\b)[^\W\d][\w'-]*"
)
_OWN = rf"\b(?:my|our|the|(?=\w+'s ))\s?(?P<thing>{_WORD}(?: {_WORD}){{0,3}}?(?: (?:to|with|for|of) (?:my |the )?{_WORD}(?: {_WORD})??)?)"
_SUBJECT = r"(?:(?<!\w)(?:i|we)|\bmy (?P<thing>\w+))"
_LASTING = (
    r"live|living|work|working|born|grew up|from|pay|earn|weigh|drive|fly|flying|leave|leaving|study|studying"
    r"|(?:get|getting) married|go to (?:school|university)|(?<=re )staying|(?<=m )staying"
)
_SHAPES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_OWN}(?:'s| is| are| will be| (?:start|begin|leave|cost|depart|take|end|close|land|arrive)s?) (?=(?P<rest>.+))",
        rf"\b(?:i|we)(?:'ve)?(?: only| still)? (?:have got|have|got) (?P<some>an?|my|our) (?P<thing>{_WORD}(?: {_WORD}){{0,2}}?)"
        rf" (?=(?P<rest>(?:of|on|at|called|named|tomorrow|{WEEKDAY})\b.*))",
        rf"(?:^|\b(?:about|with|to|given|before) ){_OWN} (?=(?P<rest>(?:of \d|on |at \d|tomorrow).*))",
        rf"{_SUBJECT}(?:'m|'re|'s| am| are| is| was| were)?(?: still| only)? (?P<verb>{_LASTING})s? (?=(?P<rest>.+))",
        r"\b(?:i|we)(?:'ve)?(?: only)? (?P<verb>have got|have|got|own) (?=(?P<rest>\d.*))",
        r"\bi(?:'m| am) (?=(?P<rest>\d\d(?: years old.*|$)))",
    )
]
_KIN = "sister|brother|son|daughter|dog|cat|landlord|doctor|dentist|therapist|teacher|flatmate|roommate"
_ONLY = "wife|husband|partner|boyfriend|girlfriend|fiancee?|boss|manager|mum|mom|mother|dad|father"
_BESIDE = re.compile(rf"\bmy (?P<thing>{_KIN}|{_ONLY}) (?!\w+(?:ing|ed|ly)\b)(?P<name>{_WORD})", re.I)
_COLOUR = r"(?:red|blue|green|black|white|silver|gr[ae]y|yellow|orange|purple|pink|brown)"
_POLAR = re.compile(
    r"\bi(?:'m|'ve| am)?(?: really| do)?(?P<no> not| never| do ?n't| dont| can't| cannot| have ?n't)?(?: really| even)?"
    r"(?: (?P<verb>have got|have|got|own|like|love|enjoy|hate|stand|eat|drink|smoke|speak|play|drive|swim))?"
    r"(?P<none> no)?(?P<rest>(?: .*)?)$"
)
# What one has or is for years. "I have time" and "I'm not tired" can both be true in one day.
_TRAITS = re.compile(
    r"allerg|vegan|vegetarian|married|diabet|asthma|handed|pet|dog|cat$|kid|sibling|sister|brother|son$|daughter"
    r"|car$|bik$|licen[cs]|passport|garden|tattoo|smoker|religious|retir|twin"
)
_SAME = {
    "fly": "flight", "flying": "flight", "mom": "mum", "mother": "mum", "father": "dad", "children": "kids",
    "child": "kids", "favorite": "favourite", "color": "colour", "gray": "grey", "allergies": "allergic",
    "allergy": "allergic", "living": "live", "manager": "boss", "siblings": "sibling",
}  # fmt: skip
_KINDS_OF = {"pet": {"dog", "cat"}, "kid": {"son", "daughter"}, "sibl": {"sister", "brother"}}
_EMPTY = stems("appointment name total whole own years old each per dollars pounds euros quid bucks")


@dataclass(frozen=True)
class _Claim:
    thing: frozenset[str]
    kind: str  # "day", "clock", "number", "name", "in", "so"...
    value: str
    unit: frozenset[str] = frozenset()
    loose: bool = False  # said in passing or roughly: "a meeting", "about 40", "my sister Maria"


def contradicted(
    text: str, memories: Sequence[Recollection], embed: Embed | None, now: datetime | None = None
) -> Recollection | None:
    """The trusted memory that this turn goes against. Without `now`, it is the newest memory's time."""
    trusted = [m for m in memories[:_MOST_MEMORIES] if m.trust == "user" and m.superseded_by is None]
    if not trusted:
        return None
    now = now or max(memory.time for memory in memories)
    for new in _claims(text, now, now, updates=False):
        known = [
            (memory, old)
            for memory in sorted(trusted, key=lambda memory: memory.time, reverse=True)
            for old in _claims(memory.text, memory.time.astimezone(now.tzinfo), now, updates=True)
            if old.kind == new.kind and _one_thing(old, new)
        ]
        # If it agrees with anything they have said, there are two such things, or it has been put right.
        if known and all(_differ(old, new, embed) for _, old in known[:3]):
            return known[0][0]
    return None


def _claims(text: str, said: datetime, now: datetime, *, updates: bool) -> list[_Claim]:
    parts = clauses(text)
    found: list[_Claim] = []
    for index, clause in enumerate(parts):
        around = " ".join(parts[max(0, index - _NEAR) : index + _NEAR]).lower()
        if not updates and (_UPDATE.search(around) or re.match(r"(?:no|wait|oops)\b", text, re.I)):
            continue
        if _UNSURE.search(clause.lower()) or len(found) > _MOST_CLAIMS:
            continue
        clause = numbers(re.sub(r"\b(?:actually|now) | now$", "", clause, flags=re.I))
        clause = re.sub(r"(?:has |'s )?(?:been |got )?(?:moved|pushed|changed) to", "is on", clause)
        for match in (match for shape in _SHAPES for match in shape.finditer(clause)):
            words = match.groupdict()
            verb = words.get("verb") or "".join(re.findall(r" (end|close|land|arrive|take)s? $", match[0]))
            thing = _stems(f"{words.get('thing') or ''} {verb}") or frozenset({"i"})
            rest = f"called {match['rest']}" if re.search(r"\bname\b", match[0]) else match["rest"]
            found += _details(thing, rest, bool(words.get("some")), said, now)
        for match in _BESIDE.finditer(clause):
            name = match["name"].removesuffix("'s")
            if name[0].isupper() or clause.islower():
                found.append(_Claim(_stems(match["thing"]), "name", name, loose=True))
        found += _polar(clause.lower())
    return found


def _details(thing: frozenset[str], rest: str, some: bool, said: datetime, now: datetime) -> Iterator[_Claim]:
    """The claims in what follows "my flight is"."""
    rest = re.sub(r"^(?:(?:still|only|just|due|of|booked for|set for|not until|out) )+", "", rest)
    lower = rest.lower()
    if weekly := re.match(rf"(?:on |every )?({WEEKDAY})s\b|every ({WEEKDAY})", lower):
        yield _Claim(thing, "weekday", weekly[1] or weekly[2], loose=some)
    elif (when := moment(rest, said, waking=True)) and when.spans[0][0] <= len("on "):
        words = lower[slice(*when.spans[0])]
        if when.end + timedelta(hours=1) < now and not thing & _stems("birthday anniversary"):
            return
        if when.dated and when.end - when.time <= timedelta(1):
            by_name = re.search(WEEKDAY, words) and "next" not in words
            yield _Claim(thing, "weekday", when.time.strftime("%A").lower(), loose=some)
            if not by_name and re.search(MONTH, words):
                yield _Claim(thing, "month", str(when.time.month), loose=some)
            if re.search(rf"\d(?:st|nd|rd|th)|{MONTH}", words):
                yield _Claim(thing, "date", str(when.time.day), loose=some)
        if when.exact and not words.startswith("in "):
            day = frozenset({str(when.time.date())} if when.dated else ())
            yield _Claim(thing, "clock", when.time.strftime("%I:%M"), day, loose=some)
    elif month := re.match(rf"in ({MONTH})\b", lower):
        yield _Claim(thing, "month", str(moment(f"{month[1]} 1", said).time.month), loose=some)  # type: ignore[union-attr]
    elif amount := re.match(
        rf"(about |around |roughly |nearly |like )?(?:in |on |at )?(?:the )?((?:room|gate|floor|flat|number|platform) )?[$£€]?(\d[\d,]*(?:\.\d+)?)"
        rf"( ?k| grand)?(?:st|nd|rd|th)?\b(?! \d| and a| to \d|[:-]\d)((?: (?:an? |per )?{_WORD}){{0,2}})",
        lower,
    ):
        value = float(amount[3].replace(",", "")) * (1000 if amount[4] else 1)
        yield _Claim(thing, "number", str(value), _stems(f"{amount[2] or ''} {amount[5]}"), bool(amount[1]))
    elif colour := re.match(rf"({_COLOUR})$", lower):
        yield _Claim(thing, "colour", _SAME.get(colour[1], colour[1]))
    elif named := re.match(
        rf"(?:(called|named|in|at|for|as an?|an?|to|from) )?({_WORD}(?: {_WORD})?)", rest, re.I
    ):
        lead, value = (named[1] or "").lower(), named[2]
        chosen = thing & _stems("favourite drive study") or lead.startswith("as ")
        if lead in ("called", "named") or (not lead and not chosen and value[0].isupper()):
            yield _Claim(thing, "name", re.sub(r"^(?:dr|mrs?|ms|doctor) ", "", value, flags=re.I).split()[0])
        elif chosen and lead not in ("in", "at", "for", "to", "from") and not value.endswith(("ly", "ing")):
            yield _Claim(thing, "choice", value)
        elif (lead in ("in", "at", "for", "to", "from") or "i" in thing) and not some:
            if value[0].isupper() or (rest.islower() and (not thing.isdisjoint(_PLACED) or lead == "in")):
                yield _Claim(thing, f"place {lead.replace('for', 'at')}", value)


def _polar(clause: str) -> Iterator[_Claim]:
    match = _POLAR.search(clause)
    if not match or re.search(
        r"\b(?:it|that|this|them|the|today|tonight|much|yet|with|when|at|on|in|before|after)\b", match["rest"]
    ):
        return
    verb, what = match["verb"] or "", _stems(re.sub(r"\b(?:every|all|daily)\b.*", "", match["rest"]))
    denied = bool(match["no"] or match["none"]) != (verb == "hate")
    if verb in ("", "have got", "have", "got", "own"):
        first = re.match(
            r"(?: (?:an?|any|\d+))?(?: \w+)?? (\w+)(?: (?:to|called|named|and)\b.*)?$", match["rest"]
        )
        stated = verb or re.match(r"i(?:'m| am) (?!\w+ing)", match[0])
        if stated and first and any(_TRAITS.match(stem) for stem in _stems(first[1])):
            yield _Claim(frozenset({"i"}), "so", str(not denied), what)
    elif what or verb in ("drink", "smoke", "drive", "swim"):
        verb = "like" if verb in ("love", "enjoy", "hate", "stand") else verb
        yield _Claim(frozenset({verb}), "so", str(not denied), what)


def _one_thing(old: _Claim, new: _Claim) -> bool:
    if old.kind == "so":  # the denial must cover what was affirmed: "no allergies" covers "allergic to nuts"
        yes, no = (old, new) if old.value == "True" else (new, old)
        wider = {kind for kind, members in _KINDS_OF.items() if members & yes.unit}
        return old.thing == new.thing and (
            no.unit == yes.unit or ("i" in old.thing and no.unit <= yes.unit | wider)
        )
    if old.unit != new.unit and ((old.unit and new.unit and not old.unit & new.unit) or "i" in old.thing):
        return False
    # "The flight" may be "my flight to Rome", but "my flight" is not "my sister's flight".
    owners = _stems(f"{_KIN} {_ONLY} friend return".replace("|", " ")) - _stems("dentist doctor")
    return old.thing == new.thing or (
        new.thing < old.thing
        and old.kind != "name"
        and not (old.thing - new.thing) & (owners | {"'s"} | _PLACED)
    )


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
    if (
        old.kind == "choice"
        or (old.value[0].isupper() and new.value[0].isupper())
        or (old.kind == "name" and not old.loose and not new.loose)
    ):
        return True
    if embed is None:  # no capitals to go by
        return not old.thing.isdisjoint(_PLACED) or (
            old.kind == "name"
            and not old.loose
            and not second.endswith("s")
            and len(terms(second)) == 1
            and False
        )
    return _is_proper(first, old.kind, embed) and _is_proper(second, old.kind, embed)


def _is_proper(word: str, kind: str, embed: Embed) -> bool:
    """Whether a word in a transcript would have had a capital."""
    examples = (
        "john, maria, priya, tom"
        if kind == "name"
        else "bristol, chicago, madrid"
        if kind != "place at"
        else "google, tesco, siemens"
    )
    vectors = embed([word, examples, "bed, home, trouble, food, always, came"])
    return float(vectors[0] @ vectors[1]) > max(_ALIKE, float(vectors[0] @ vectors[2]))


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
    return frozenset((found - _EMPTY) | ({"'s"} if re.search(r"\w's (?!name)\w", words) else set()))


_PLACED = _stems("live born grew work")
