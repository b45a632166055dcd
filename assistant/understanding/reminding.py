"""The kind, subject and time of a request for a reminder, and when a repeating one is next due.

A request may name several times ("at noon, to book the 6pm train"). Its own are cut out, and what is left,
less the words that ask, is the subject.
"""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

from assistant.memory.recollection import Embed
from assistant.memory.wording import terms
from assistant.times.lengths import duration, numbers
from assistant.times.moments import later, mentions, moment, until, wall
from assistant.understanding.intents import Reminder
from assistant.understanding.subjects import ASK, FILLER, GAP, asking, described

_Said = dict[str, str]  # the words for each of "repeat", "shift", "length", "day", "part" and "clock"

_MOST_READ = 600  # characters around the words that ask
_SHORTEST = 10  # seconds between repeats: it takes nearly that long to say one
_POMODORO = 25  # minutes
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_GROUPS = {"day": (0, 1, 2, 3, 4, 5, 6), "weekday": (0, 1, 2, 3, 4), "weekend": (5, 6)}
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_NAME = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_DAY = rf"(?:{_NAME}|week ?day|work(?:ing)? ?day|weekend|weeknight)"
_PART = r"(?:morning|afternoon|evening|night|lunchtime)"
_REPEAT = re.compile(
    r"\b(?:(?:on )?the \w+ of (?:every|each) month|(?:every|each) (?:[\w.-]+ ){0,4}?(?:sec(?:ond)?"
    r"|min(?:ute)?|h(?:ou)?r)s?(?: and a half)?"
    rf"(?: (?:on |every |each )?{_DAY}s?)?"
    rf"|(?:(?:every|each) ?(?:(?!{_DAY}|{_PART}|day|week)\w+ )?(?:{_DAY}|{_PART}|day|week|fortnight|month"
    r"|year)s?"
    rf"|(?:on |at )?(?:the )?{_DAY}s|(?:on )?{_DAY}(?= {_PART}s|(?: to | through |-){_DAY})"
    r"|(?<!the )(?<!my )(?<!our )(?:(?:half.)?hourly|daily|nightly|(?:bi|fortnight|week|month|year)\w*ly"
    r"|annually)"
    r"|(?:once|twice|\w+ times) (?:an?|per) (?:hour|day|week|month|year))"
    rf"(?:(?:,? (?:and|to|through|except(?: for| on)?|but(?: not)?|on)|,)?[ -]{_DAY}s?\b"
    rf"|(?: and)? {_PART}s?){{0,8}}"
    r"|every \d+ ?[mh]\w{0,3})\b(?!')",
    re.I,
)
_UNHELD = (  # repeats that a Reminder has no fields for
    r"month|year|annual|twice|times|bi-?week|(?:other|second|third|first|last) \w+day"
    rf"|{_PART}s? and {_PART}|(?:hour|minute)\w* .*{_DAY}"
)
_ENDING = (
    r"\b(?:until|till|between|for the next|for (?:\w+ ){1,2}(?:day|week|hour)s?"
    r"|from \w+ to \d|and (?:at )?\d)"
)
_SPAN = re.compile(  # how long a repeat goes on; "walk for ten minutes every hour" has none
    r"(?:(?:(?<=minutes)|(?<=hour)|(?<=hours)) for| ?\bfor the next)(?: [\w.-]+){0,4}? (?:hour|minute)s?\b"
    r"| ?\b(?:until|till) (?:noon|lunch(?:time)?|\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?|\w+ (?:o'clock|[ap]m))\b",
    re.I,
)
_SHIFT = re.compile(
    r" ?(?:before(?:hand)?|ahead(?: of(?: time)?)?|earl(?:y|ier)|prior(?: to)?|in advance)\b", re.I
)
_WARNING = re.compile(
    r"\bgive me ((?:[\w-]+ ){0,3}[\w-]*(?:minute|hour)s?)(?:'s?)? (?:warning|notice|heads.up)(?: before)?",
    re.I,
)
_STRIKES = re.compile(
    r"\b(?:when|once) (?:it|the clock)(?:'s| is| gets to| hits| reaches| says) "
    r"(?=\d|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|noon|midnight|half)\b)",
    re.I,
)
_DELAY = re.compile(r"\b(?:in|after|when) (?:about |around |like |just |exactly |roughly )?$", re.I)
_ELAPSED = re.compile(
    r"(?:'s?)? ?(?:from now|time|or so|(?:is|are) up|ha(?:s|ve) (?:passed|gone by))\b", re.I
)
_VAGUE = re.compile(
    r"\b(?:later(?: on)?|soon|in a (?:little )?(?:bit|while)|some ?time|at some point|on the (?:hour|dot))\b",
    re.I,
)
_THEIRS = re.compile(
    r"\b(?:the|my|our|an?|his|her|their|for|about|of|from|is|are|was|due|\w+'s|starts?) $", re.I
)


def read(text: str, now: datetime, embed: Embed | None = None) -> Reminder:
    """What a request for a reminder, a timer or a check-in asks for. `at` is None if that is unclear."""
    span = _SPAN.search(text[:_MOST_READ]) if _REPEAT.search(text[:_MOST_READ]) else None
    if span and (end := until(span[0], now)):
        bounded = _read(text[: span.start()] + text[span.end() :], now)
        if bounded.every and bounded.at and bounded.at < end:
            return replace(bounded, until=end)
    return _read(text, now)


def _read(text: str, now: datetime) -> Reminder:
    said, rest = _split(text)
    return _timed(described(_VAGUE.sub(GAP, rest)), said, rest, now)


def answered(reminder: Reminder, earlier_text: str, text: str, now: datetime) -> Reminder | None:
    """The reminder with the answer to "When?", or None if this is no answer. `at` may still be None."""
    earlier, subject = _split(earlier_text)
    text = re.sub(
        r"(?i)\b(?:let'?s (?:say|do)|make it|how about|say|maybe|i guess|is (?:fine|good)|works)\b",
        "",
        text[:200],
    )
    bare = re.fullmatch(
        r"(?:about |around )?((\d{1,4})(?:[ .]\d\d)?)", FILLER.sub("", numbers(text)).strip(" ,.!?")
    )
    if bare:
        minutes = reminder.kind == "timer" or (12 < int(bare[2]) < 100 and not earlier)
        text = f"in {bare[1]} minutes" if minutes else f"at {bare[1]}"
    said, rest = _split(f"remind me {text}")
    if not said or set(terms(ASK.sub("", FILLER.sub("", rest)))) - set(terms(earlier_text)):
        return None
    if "length" in said or re.search(_UNHELD, earlier.get("repeat", "")):
        earlier = {}
    if "shift" in said:
        earlier |= _split(f"{earlier_text}, remind me {text}")[0]
    if "day" in said and "repeat" not in said and "repeat" not in earlier:
        earlier.pop("length", None)
    return _timed(reminder, earlier | said, subject, now)


def following(reminder: Reminder, now: datetime) -> datetime | None:
    """The first time after `now` that a repeating reminder is due."""
    first = reminder.at
    if first is None or not (reminder.every or reminder.days):
        return None
    elapsed = now.timestamp() - first.timestamp()
    if elapsed < 0 or reminder.every:
        rounds = 0 if elapsed < 0 else elapsed // reminder.every + 1
        due = later(now, rounds * reminder.every - elapsed)
        return None if reminder.until and due > later(reminder.until, 1) else due
    return _next(reminder.days, first.hour + first.minute / 60, now, now)


def repeats(reminder: Reminder) -> str:
    """How often, as in "every weekday"; empty if only once."""
    if reminder.every:
        unit = next((unit for unit, seconds in _UNITS.items() if not reminder.every % seconds), "second")
        count = reminder.every / _UNITS[unit]
        return f"every {unit}" if count == 1 else f"every {count:g} {unit}s"
    days = tuple(sorted(reminder.days))
    names = [name for name, group in _GROUPS.items() if group == days] or [_DAYS[day] for day in days]
    return f"every {' and '.join(filter(None, (', '.join(names[:-1]), names[-1])))}" if days else ""


def _split(text: str) -> tuple[_Said, str]:
    """The words of the request's own time, and the text with gaps where they were."""
    ask = asking(text) if len(text) > _MOST_READ else None
    start = max(0, ask.start() - _MOST_READ // 2) if ask else 0
    text = " ".join(text[start : start + _MOST_READ].replace("’", "'").split())
    text = _STRIKES.sub("at ", text)
    text = _WARNING.sub(r"remind me \1 before", text)
    repeat = _REPEAT.search(text)
    said = {"repeat": repeat[0].lower()} if repeat else {}
    rest = _cut(text, *repeat.span()) if repeat else text
    ask = asking(text)
    left, right = ask.span() if ask else (0, 0)
    timer = bool(ask and ask["timer"])
    spans = _spans(text, ask, repeat)
    bare = rest
    for _, start, end in spans:
        bare = _cut(bare, start, end)

    def rank(span: tuple[str, int, int]) -> tuple[int, int]:
        """0 just after the words that ask, 1 just before, 2 loose, 3 in a statement, 4 part of a name."""
        kind, start, end = span
        if end > left and not re.sub(
            rf"{GAP}|\b(?:for|on|at|starting|from)\b|\W", "", FILLER.sub("", bare[right:start])
        ):
            return 0, start
        before = bare[:start].rstrip(f"{GAP} ") + " "
        lead = re.match(r"(?i)(?:at|by|on|in|around|this|tonight)\b", text[start:end])
        stated = re.search(r"(?i)(?:\b(?:is|are|was|due|starts?|leaves|closes|opens)|'s) $", before)
        twice = any(other == kind and last == start - 1 for other, _, last in spans)  # "is at 6 at 5"
        if twice or kind in ("length", "shift") or (end <= left and not terms(FILLER.sub("", before))):
            return 1, start
        if stated or (end <= left and re.search(r"(?i)\b(?:is|are|have(?! to)|got(?! to))\b|'s", before)):
            return 3, -start
        named = text[start:end].endswith("'s") or re.match(
            r"(?i)(?:for|from|to|until|till) ", text[start:end]
        )
        return (4 if named or (not lead and _THEIRS.search(before)) else 2), -start

    ranked = sorted((rank(span), *span) for span in spans)
    shifted = any(kind == "shift" for kind, _, _ in spans)
    for (place, _), kind, start, end in ranked:
        settled = (
            any(near < 2 and kind in ("clock", "part") for (near, _), kind, _, _ in ranked) and place > 1
        )
        told = re.search(r"(?i)\b(?:about|that|for)\b", text[right:start])
        if kind in said or (kind == "length" and place and "clock" in said):
            continue
        if "length" in said and (duration(said["length"]) or 1) % _UNITS["day"]:
            break
        if not shifted and (place == 4 or (settled and (told or (place == 3 and kind == "clock")))):
            continue
        if place > 1 and "part" in said and kind == "clock" and re.search("(?i)[ap]\\.?m", text[start:end]):
            continue
        said[kind] = text[start:end].lower()
        if place < 2 or (place == 2 and not shifted):
            rest = _cut(rest, start, end)
    minutes = re.search(r"\bfor (\d{1,3})\W*$|pomodoro", numbers(text), re.I)
    if timer and minutes and not said.keys() & {"length", "clock"}:
        said["length"] = f"{minutes[1] or _POMODORO} minutes"
        rest = re.sub(r"(?i)\bfor [\w-]+(?: [\w-]+)?\W*$", "", rest) if minutes[1] else rest
    return said, rest


def _spans(text: str, ask: re.Match[str] | None, repeat: re.Match[str] | None) -> list[tuple[str, int, int]]:
    """The words that could say when. A length can be a delay, a shift ("an hour before"), or neither."""
    right, timer = (ask.end(), ask["timer"]) if ask else (0, None)
    spans = []
    for kind, start, end in mentions(text):
        end = start + len(text[start:end].rstrip())
        if repeat and start < repeat.end() and repeat.start() < end:
            continue
        if kind == "length":
            lead, tail, shift = (
                _DELAY.search(text[:start]),
                _ELAPSED.match(text, end),
                _SHIFT.match(text, end),
            )
            alone = start == 0 or not text[right:start].strip(" ,") or (timer and not lead)
            if shift and not lead and not text[:start].endswith("for "):
                kind, end = "shift", shift.end()
            elif lead or tail or alone or not (terms(text[end:]) or _THEIRS.search(text[:start])):
                start, end = lead.start() if lead else start, tail.end() if tail else end
            elif not (ask and ask["noun"] and text[right:start] == " for "):
                continue
        spans.append((kind, start, end))
    return spans


def _cut(text: str, start: int, end: int) -> str:
    return text[:start] + GAP * (end - start) + text[end:]


def _timed(reminder: Reminder, said: _Said, rest: str, now: datetime) -> Reminder:
    repeat = said.get("repeat", "")
    every, days = _cycle(repeat, now)
    unclear = replace(reminder, at=None, every=every, days=days)
    if repeat and (not (every or days) or re.search(_ENDING, numbers(f"{rest} {said.get('clock')}").lower())):
        return replace(unclear, every=0.0, days=())
    part = said.get("part", "") or "".join(f"in the {word}" for word in re.findall(_PART, repeat)[:1])
    clock = re.sub(r"^(?:(?:at|for|by|before|after|from) )?", "at ", said["clock"]) if "clock" in said else ""
    seconds = duration(said.get("length", "")) or duration(f"{said.get('length')} minutes")
    length = f"in {seconds:.0f} seconds" if seconds else ""
    hint = " ".join(
        re.findall(r"wake|get up|alarm|breakfast|dinner|supper|bed\b", rest.lower().replace(" me ", " "))
    )
    words = f"{length} {said.get('day', '')} {part.replace('in the lunch', 'lunch')} {clock}, {hint}"
    shift = duration(said.get("shift", "")) or 0
    if days:
        calm = datetime(2000, 1, 1, tzinfo=UTC)  # no clock changes here, so 2:30 is 2:30
        when = moment(f"tomorrow {part} {clock}, {hint}", calm) if part or clock else None
        if when is None:
            return unclear
        time = when.time - timedelta(seconds=shift)  # midnight on Friday falls on Saturday
        days = tuple(sorted((day + time.day - 2) % 7 for day in days))
        begins = moment(said.get("day", ""), now)
        after = max(now, later(begins.time.replace(hour=0, minute=0), -1)) if begins else now
        due = _next(days, time.hour + time.minute / 60, after, now)
        # If the clocks skip that time, this offset keeps both the instant and the face of the clock.
        face = due.replace(hour=time.hour, minute=time.minute, tzinfo=UTC)
        at = due if due.hour == time.hour else face.replace(tzinfo=timezone(face - due))
        return replace(unclear, at=at, days=days)
    if every and not said.keys() - {"repeat"}:
        return replace(unclear, at=later(now, every))
    when = moment(words, now)
    if when is None or not (when.exact or (part and not shift)):
        return unclear
    at = later(when.time, -shift)
    return replace(unclear, at=at) if at.timestamp() > now.timestamp() else unclear


def _cycle(repeat: str, now: datetime) -> tuple[float, tuple[int, ...]]:
    """The seconds between repeats, or their weekdays; neither if a Reminder cannot hold them."""
    if not repeat or re.search(_UNHELD, repeat):
        return 0.0, ()
    wanted, _, unwanted = re.sub(r"\bbut\b", "except", repeat).partition("except")
    if not _weekdays(wanted):
        words = re.sub(r"half.hour", "half an hour", wanted.replace("other", "2")).replace("ly", "")
        seconds = duration(words) or duration(f"1 {words.split()[-1]}") or 0.0
        if seconds == _UNITS["week"]:
            return 0.0, (now.weekday(),)
        if seconds and (seconds != _UNITS["day"] or "hour" in words):
            return (seconds if seconds >= _SHORTEST else 0.0), ()
    return 0.0, tuple(sorted((_weekdays(wanted) or set(range(7))) - _weekdays(unwanted)))


def _weekdays(words: str) -> set[int]:
    days: list[int] = []
    for through, name in re.findall(rf"(to |through |-)?\b({_DAY})s?\b", words):
        if name.startswith(("week", "work")):
            days += _GROUPS["weekend" if name == "weekend" else "weekday"]
        else:
            day = [each[:3].lower() for each in _DAYS].index(name[:3])
            days += (
                [(days[-1] + n) % 7 for n in range((day - days[-1]) % 7 + 1)] if through and days else [day]
            )
    return set(days)


def _next(days: tuple[int, ...], hours: float, after: datetime, now: datetime) -> datetime:
    """When the clock in `now`'s zone next shows this on such a day. A repeated hour counts once."""
    dates = (after.date() + timedelta(n) for n in range(8))
    times = (wall(date, hours, now.replace(fold=0)) for date in dates if date.weekday() in days)
    return next(time for time in times if time.timestamp() > after.timestamp())
