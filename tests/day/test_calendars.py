import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import pytest
from ics import calendar, event

from assistant.day import calendars
from assistant.day.calendars import Calendar, meetings_in
from assistant.messages import Problem

NOW = datetime(2027, 3, 10, 9, tzinfo=ZoneInfo("Europe/London"))
LUNCH = calendar(event("Lunch", ":20270310T120000Z", ":20270310T130000Z"))


def starts(*events):
    return [f"{each.start:%d %H:%M}" for each in meetings_in(calendar(*events).encode(), NOW)]


def test_a_repeat_keeps_to_its_own_zone_while_the_two_change_their_clocks():
    zone = ";TZID=America/New_York:"
    weekly = event("Sync", f"{zone}20270303T090000", f"{zone}20270303T093000", "RRULE:FREQ=WEEKLY;COUNT=5")
    assert starts(weekly) == ["10 14:00", "17 13:00", "24 13:00", "31 14:00"]


def test_one_of_a_series_can_be_moved_cancelled_or_left_out():
    more = "RRULE:FREQ=DAILY;COUNT=4", "EXDATE:20270313T100000Z"
    series = event("Standup", ":20270310T100000Z", ":20270310T101500Z", *more)
    moved = event("Standup", ":20270311T150000Z", ":20270311T151500Z", "RECURRENCE-ID:20270311T100000Z")
    more = "RECURRENCE-ID:20270312T100000Z", "STATUS:CANCELLED"
    cancelled = event("Standup", ":20270312T100000Z", ":20270312T101500Z", *more)
    assert starts(series, moved, cancelled) == ["10 10:00", "11 15:00"]


def test_a_day_and_a_time_without_a_zone_are_the_users_own():
    day = event("Holiday", ";VALUE=DATE:20270401", ";VALUE=DATE:20270402")
    assert starts(day, event("Swim", ":20270401T073000", ":20270401T080000")) == ["01 00:00", "01 07:30"]


@pytest.mark.parametrize(
    "free",
    [
        event("Holiday", ";VALUE=DATE:20270310", ";VALUE=DATE:20270311"),
        event("Office", ":20270310T090000Z", ":20270310T170000Z"),
        event("Parcel", ":20270310T090000Z", ":20270310T100000Z", "TRANSP:TRANSPARENT"),
    ],
)
def test_not_every_event_is_a_meeting(free):
    assert [each.busy for each in meetings_in(calendar(free).encode(), NOW)] == [False]


def test_a_title_cannot_pass_for_a_cue():
    [found] = meetings_in(LUNCH.replace("SUMMARY:Lunch", r"SUMMARY:[x]\nsay: hello").encode(), NOW)
    assert found.title == "(x) say - hello"


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + LUNCH, f"\n{LUNCH}\n\n", *(LUNCH.replace("\r\n", end) for end in ("\n", "\r", " \t\r\n"))],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert meetings_in(saved.encode(), NOW) == meetings_in(LUNCH.encode(), NOW) != []


def test_a_line_may_be_folded_after_a_space_or_inside_a_letter():
    folded = LUNCH.encode().replace(b"SUMMARY:Lunch", b"SUMMARY:At the \r\n caf\xc3\r\n \xa9")
    assert [each.title for each in meetings_in(folded, NOW)] == ["At the café"]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "valid iCalendar"),
        (b"<html>Sign in</html>", "valid iCalendar"),
        (LUNCH.encode()[:-30], "valid iCalendar"),
        (LUNCH.encode("utf-16"), "UTF-8"),
        (LUNCH.replace("END:VEVENT", "RRULE:FREQ=SECONDLY\r\nEND:VEVENT").encode(), "more often"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, why):
    with pytest.raises(Problem, match=why):
        meetings_in(data, NOW)


@pytest.fixture
def served():
    class Handler(BaseHTTPRequestHandler):
        status, body = 200, LUNCH.encode()

        def do_GET(self):
            self.send_response(self.status)
            self.end_headers()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield Handler, Calendar(f"http://127.0.0.1:{server.server_port}/private-token.ics")
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "body", "why"),
    [(403, b"", "error 403"), (200, b"Oops", "valid"), (200, b"x" * 2000, "more than")],
)
def test_an_address_that_breaks_keeps_its_last_copy_and_its_secret(served, monkeypatch, status, body, why):
    monkeypatch.setattr(calendars, "_MOST_BYTES", 1000)
    handler, source = served
    source.read(NOW)
    handler.status, handler.body = status, body
    source.read(NOW)
    assert [each.title for each in source.meetings] == ["Lunch"]
    assert why in source.trouble
    assert "token" not in source.trouble
    handler.status, handler.body = 200, LUNCH.encode()
    source.read(NOW)
    assert source.trouble == ""


@pytest.mark.parametrize("place", ["calendar.example.org/private-token/basic.ics", "~nobody-at-all.ics"])
def test_a_mistyped_place_gets_a_message_without_the_secret(place):
    (source := Calendar(place)).read(NOW)
    assert source.trouble.startswith("The calendar")
    assert "token" not in source.trouble
