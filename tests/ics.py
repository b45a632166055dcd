"""Writes small calendars."""


def event(title, start, end, *more):
    lines = [f"UID:{title}", f"SUMMARY:{title}", f"DTSTART{start}", f"DTEND{end}", *more]
    return "\r\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"])


def calendar(*events):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:tests", *events, "END:VCALENDAR", ""])
