"""Moments on the clock: reckoning across its changes, and saying them."""

from datetime import UTC, date, datetime, time, timedelta, timezone

DAY = 86400  # seconds


def wall(day: date, hours: float, now: datetime) -> datetime:
    """The time at which the clock on the wall shows this."""
    naive = datetime.combine(day, time()) + timedelta(minutes=round(hours * 60))
    if _is_local(now):
        return naive.astimezone()
    return later(naive.replace(tzinfo=now.tzinfo, fold=now.fold if day == now.date() else 0), 0)


def later(now: datetime, seconds: float) -> datetime:
    """The time when this many seconds have passed, whatever the clocks do meanwhile."""
    return (now.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(
        None if _is_local(now) else now.tzinfo
    )


def _is_local(now: datetime) -> bool:
    """Whether this came from `astimezone()`, whose fixed offset knows nothing of the next clock change."""
    here = now.astimezone()
    return isinstance(now.tzinfo, timezone) and (now.tzname(), now.utcoffset()) == (
        here.tzname(),
        here.utcoffset(),
    )


def spoken(time: datetime) -> str:
    return f"{time.hour % 12 or 12}:{time:%M} {'am' if time.hour < 12 else 'pm'}"


def when(time: datetime, now: datetime | None) -> str:
    """As it would be said at `now`."""
    return f"{spoken(time)} {day_of(time, now)}".strip()


def day_of(time: datetime, now: datetime | None) -> str:
    """Empty for today."""
    days = (time.date() - now.date()).days if now else 2
    day = {-1: "yesterday", 0: "", 1: "tomorrow"}.get(days, f"on {time:%A}")
    date = f" {time.day} {time:%B}" if abs(days) > 6 else ""
    return day + date + (f" {time.year}" if days > 365 else "")  # as after a skipped birthday
