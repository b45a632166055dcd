"""How long a focus session lasts and how often to check in, as in "for 40 minutes, poke me every 15"."""

from datetime import datetime, timedelta
from itertools import pairwise

from assistant.requests.calls import words_of
from assistant.text.wording import folded
from assistant.times import phrases
from assistant.times.moments import later
from assistant.times.phrases import spans
from assistant.times.said import read as read_phrase

_LONGEST = timedelta(hours=12)
_MOST_READ = 80  # of their latest words
_CORRECTING = {"no", "wait", "sorry", "actually", "hang", "on", "make", "it", "that", "i", "mean"}
_HALFWAY = ("halfway", "half way", "half-way", "midway", "middle", "half time")


def read(said: str, now: datetime) -> tuple[datetime, float] | None:
    """When it ends, and the seconds between check-ins or 0. It is None if the turn gives no end."""
    row = words_of(folded(said))[-_MOST_READ:]
    found = [*spans(row)]
    # In "an hour no fifty minutes", the second takes the place of the first.
    undone = {one for one, after in pairwise(found) if set() < {*row[one[1] : after[0]]} <= _CORRECTING}
    times = [" ".join(row[start:end]) for start, end in found if (start, end) not in undone]
    ends = [end for each in (*times, *{"pomodoro"} & {*row}) if (end := _end(each, now))]
    if not ends:
        return None
    lasts, *shorter = sorted(((end - now).total_seconds() for end in ends), reverse=True)
    halfway = [lasts / 2] * any(word in folded(said) for word in _HALFWAY)
    gaps = (_repeat(row, now), *halfway, *(each for each in shorter if each <= lasts / 2))
    return max(ends), next((60 * round(gap / 60) or gap for gap in gaps if 0 < gap < lasts), 0.0)


def _end(time: str, now: datetime) -> datetime | None:
    time = time.partition("every")[0]
    found = read_phrase(time, now.date())
    if not (found.until or found.length or found.lasting or "pomodoro" in time):
        return None  # "this morning" and "at three" say when, and "chapter two" is no time
    end = phrases.end(time, now) or later(now, phrases.length(time) or 0)
    return end if now < end <= now + _LONGEST else None


def _repeat(row: list[str], now: datetime) -> float:
    """The last one named, since people correct themselves. A bare number is minutes."""
    starts = [at + 1 for at, word in enumerate(row) if word in ("every", "each")]
    for rest in (row[start:] for start in reversed(starts)):
        if (first := next(spans(rest), None)) and first[0] == 0:
            words = " ".join(rest[: first[1]])
            cycle = read_phrase(f"every {words}", now.date()).cycle
            if seconds := (cycle and cycle.every) or phrases.length(words):
                return seconds
    return 0.0
