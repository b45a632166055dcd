"""When a rest's heartbeats fall due: soon at first, to show a short rest, then seldom, to spare the disk."""

FIRST, LONGEST = 5.0, 300.0  # seconds; releases before the gap grew kept to the first


def after(gap: float) -> float:
    """The gap that follows this one."""
    return min(2 * gap, LONGEST)


def due(rested: float) -> int:
    """How many fall within a rest of so many seconds."""
    count, gap = 0, FIRST
    while gap < LONGEST and rested >= gap:
        count, rested, gap = count + 1, rested - gap, after(gap)
    return count + int(rested // LONGEST)
