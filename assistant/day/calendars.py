"""Reads a calendar, from a file or an address, into the meetings of the coming weeks."""

import re
import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx

from assistant.messages import Problem
from assistant.safety.outside import defuse
from assistant.times.moments import later, wall

_MOST_MEGABYTES, _MOST_MEETINGS = 20, 5000
_MOST_BYTES = _MOST_MEGABYTES * 1_000_000
_FETCH_SECONDS = 30.0
DAYS_AHEAD = 35
_TITLE = 80  # characters
_LONGEST_MEETING = timedelta(hours=4)  # more is a block, such as "Office", and no reason to keep quiet


@dataclass(frozen=True, order=True)
class Meeting:
    start: datetime
    end: datetime
    title: str  # outside content
    all_day: bool
    busy: bool
    place: str = ""  # outside content too


class Calendar:
    """`read` is slow. An address opens the calendar to anyone who has it, so no message holds one."""

    def __init__(self, place: str) -> None:
        scheme, _, rest = place.partition("://")
        self.is_remote = scheme.lower() in ("http", "https", "webcal", "webcals")
        self._place = f"https://{rest}" if scheme.lower().startswith("webcal") else place
        # An address that lacks its "https://" is taken for a file, and is still a secret.
        self._name = "A calendar's address" if "://" in place else f"The calendar {Path(place).name:.20}"
        self._good = b""  # the last copy that could be read
        self._worked_out: object = None  # from which copy `meetings` are, and for which day
        self._refused = 0, ""  # the hash of the last copy that could not, and why
        self.meetings: list[Meeting] = []
        self.trouble = ""  # with the latest copy

    def read(self, now: datetime) -> None:
        try:
            self._take_up(_fetched(self._place) if self.is_remote else _from_disk(self._place), now)
            self.trouble = ""
        except Problem as problem:
            self.trouble = f"{self._name} {problem}"
            if self._good:
                self.trouble += " Its last good copy is still in use."
                self._take_up(self._good, now)

    def _take_up(self, data: bytes, now: datetime) -> None:
        """A large calendar takes seconds to work out, so that is done only when something has changed."""
        if self._refused[1] and self._refused[0] == hash(data):
            raise Problem(self._refused[1])
        if (version := (hash(data), now.date(), now.utcoffset())) != self._worked_out:
            try:
                self.meetings, self._good, self._worked_out = meetings_in(data, now), data, version
            except Problem as problem:
                self._refused = hash(data), str(problem)
                raise


def meetings_in(data: bytes, now: datetime) -> list[Meeting]:
    """From yesterday on, by the user's clock, and without those that were cancelled."""
    import icalendar
    import recurring_ical_events

    try:
        whole = icalendar.Calendar.from_ical(_unfolded(data))
        if whole.name != "VCALENDAR":
            raise ValueError
        if any(map(_too_frequent, whole.walk("VEVENT"))):
            raise Problem("has an event that repeats more often than four times an hour.")
        span = now.date() - timedelta(1), now.date() + timedelta(DAYS_AHEAD)
        events = recurring_ical_events.of(whole).between(*span)
        found = {_meeting(each, now) for each in events if str(each.get("STATUS")).upper() != "CANCELLED"}
    except Problem:
        raise
    except UnicodeDecodeError:
        raise Problem("is not UTF-8 text. Export it again as an .ics file.") from None
    except Exception:  # the libraries raise many kinds, and their messages quote the calendar
        raise Problem("does not hold a whole, valid iCalendar (.ics) file.") from None
    if len(found) > _MOST_MEETINGS:
        raise Problem(f"has more than {_MOST_MEETINGS:,} events in the next {DAYS_AHEAD} days.")
    return sorted(found)


def _unfolded(data: bytes) -> str:
    """Lines are joined as bytes, since some programs fold them in the middle of a letter."""
    lines = re.sub(rb"\n[ \t]", b"", b"\n".join(filter(None, data.splitlines()))).splitlines()
    return b"\n".join(line.rstrip() for line in lines).decode("utf-8-sig").strip() + "\n"


def _too_frequent(event: Any) -> bool:
    """Working such a rule out from its first day could take hours."""
    rules = event.get("RRULE", [])
    return any(
        {"SECONDLY", "MINUTELY"} & {*rule.get("FREQ", [])}
        or len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0])) > 4
        for rule in (rules if isinstance(rules, list) else [rules])
    )


def _meeting(event: Any, now: datetime) -> Meeting:
    first = event["DTSTART"].dt
    all_day, start, end = not isinstance(first, datetime), _local(first, now), _local(event["DTEND"].dt, now)
    title, place = _words(event.get("SUMMARY", "")) or "An untitled event", _words(event.get("LOCATION", ""))
    free = all_day or end - start > _LONGEST_MEETING or str(event.get("TRANSP")).upper() == "TRANSPARENT"
    return Meeting(start, max(end, wall(first, 24, now)) if all_day else end, title, all_day, not free, place)


def _words(field: object) -> str:
    return " ".join(defuse(str(field)[: 2 * _TITLE]).split())[:_TITLE]


def _local(moment: date, now: datetime) -> datetime:
    """A day, or a time without a zone, is the user's own."""
    if not isinstance(moment, datetime):
        return wall(moment, 0, now)
    if moment.tzinfo is None:
        return wall(moment.date(), moment.hour + moment.minute / 60, now)
    return later(now.replace(microsecond=0), moment.timestamp() - int(now.timestamp()))


def _from_disk(place: str) -> bytes:
    try:
        if (path := Path(place).expanduser()).stat().st_size > _MOST_BYTES:
            raise Problem(f"is larger than {_MOST_MEGABYTES} MB.")
        return path.read_bytes()
    except OSError as error:
        raise Problem(f"cannot be read: {error.strerror}.") from None
    except (RuntimeError, ValueError):
        raise Problem("is not the path of a file.") from None


def _fetched(address: str) -> bytes:
    deadline, data = time.monotonic() + _FETCH_SECONDS, bytearray()
    try:
        with httpx.stream("GET", address, timeout=_FETCH_SECONDS, follow_redirects=True) as reply:
            if not reply.is_success:
                raise Problem(f"answered with error {reply.status_code}.")
            for piece in reply.iter_bytes():
                data += piece
                if len(data) > _MOST_BYTES:
                    raise Problem(f"gave more than {_MOST_MEGABYTES} MB.")
                if time.monotonic() > deadline:
                    raise Problem(f"took more than {_FETCH_SECONDS:.0f} seconds.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise Problem("could not be reached.") from None
    return bytes(data)
