"""Reads a time zone from a row of words."""

from datetime import timedelta, timezone, tzinfo
from functools import cache
from itertools import product
from zoneinfo import ZoneInfo, available_timezones

from assistant.times.words import Words, whole

# People say "EST" all year round, so these name places and not offsets. "IST" is left out: three countries
# use it.
_ABBREVIATED = {
    "America/Los_Angeles": "pacific, pt, pst, pdt",
    "America/Denver": "mt, mst, mdt",
    "America/Chicago": "central, ct, cst, cdt",
    "America/New_York": "eastern, et, est, edt",
    "Europe/London": "bst",
    "Europe/Berlin": "cet, cest, central european",
    "Europe/Athens": "eet, eest, eastern european",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest, aedt",
    "UTC": "utc, gmt, zulu, greenwich mean",
}
_PLACES = {  # besides the cities that the zones are named after
    "America/Los_Angeles": "california, west coast, san francisco, seattle, la",
    "America/Denver": "mountain",
    "America/New_York": "east coast, boston, ny, nyc",
    "Pacific/Honolulu": "hawaii",
    "America/Anchorage": "alaska",
    "Europe/London": "uk, british, england",
    "Europe/Dublin": "irish, ireland",
    "Europe/Berlin": "german, germany",
    "Europe/Paris": "french, france",
    "Europe/Madrid": "spanish, spain",
    "Asia/Kolkata": "india, indian, delhi, mumbai",
    "Asia/Shanghai": "china, beijing",
    "Asia/Tokyo": "japan, japanese",
    "Asia/Seoul": "korea, korean",
    "Pacific/Auckland": "new zealand",
}
_CONTINENTS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def read_zone(words: Words) -> tzinfo | None:
    """A place counts only with "time": "at 3 in London" may just say where."""
    if words.peek() in ("utc", "gmt") and words.peek(1) in ("+", "-", "plus", "minus"):
        return _offset(words)
    start = words.place
    led = words.take("h", "hour") and words.take("of")  # "heure de Paris", "hora de Madrid"
    if not led:
        words.place = start
    for size in (3, 2, 1):
        name = " ".join(words.peek(ahead) for ahead in range(size))
        after = {words.peek(size), words.peek(size + 1)}
        if key := _names(named_as_time=bool(led) or "time" in after).get(name):
            words.place += size
            words.take("standard", "daylight", "summer")
            words.take("time")
            return ZoneInfo(key)
    words.place = start
    return None


def _offset(words: Words) -> tzinfo | None:
    hours, _, minutes = words.peek(2).partition(":")
    if whole(hours, 0, 14) is None or whole(minutes or "0", 0, 59) is None:
        return None
    sign = 1 if words.peek(1) in ("+", "plus") else -1
    words.place += 3
    return timezone(sign * timedelta(hours=int(hours), minutes=int(minutes or 0)))


@cache
def _names(*, named_as_time: bool) -> dict[str, str]:
    names = {}
    if named_as_time:
        cities = sorted(key for key in available_timezones() if key.partition("/")[0] in _CONTINENTS)
        names = {key.rpartition("/")[2].replace("_", " ").lower(): key for key in cities}
    for table in (_PLACES, _ABBREVIATED) if named_as_time else (_ABBREVIATED,):
        names |= {name: key for key, listed in table.items() for name in listed.split(", ")}
    return names


def place_in(row: list[str]) -> tuple[str, tzinfo] | None:
    """The place in "in Tokyo" or "Tokyo time", with its zone."""
    names = _names(named_as_time=True)
    for at, size in product(range(len(row)), (3, 2, 1)):
        name = " ".join(row[at : at + size])
        led = row[:at][-1:] == ["in"] or row[:at][-2:] in (["in", "the"], ["on", "the"])
        if name in names and (led or row[at + size :][:1] == ["time"]):
            return name.title() if len(name) > 3 else name.upper(), ZoneInfo(names[name])
    return None
