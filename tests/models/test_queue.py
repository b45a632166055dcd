import pytest

from assistant.messages import Finished, Wrote
from assistant.models.queue import ModelQueue, Priority
from assistant.models.request import Request


class Desk:
    """A queue, with a writer that only notes what it is told."""

    def __init__(self):
        self.writing, self.number, self.replies, self.complaints = None, 0, [], []
        self.queue = ModelQueue(self, self.complaints.append)

    def write(self, number, request):
        assert self.writing is None
        self.writing, self.number = request.opening, number

    def stop_writing(self):
        self.writing = None

    def ask(self, name, priority, **more):
        then = lambda reply: self.replies.append((name, reply.error or reply.text))  # noqa: E731
        return self.queue.ask(Request([], 1, opening=name), priority, then, **more)

    def serve(self, least=Priority.EXAM, now=0.0):
        self.queue.serve(least, now, may_start_background=True)
        return self.writing

    def finish(self, text="", error=None):
        self.writing = None
        self.queue.take(Wrote(0, self.number, text), 0)
        self.queue.take(Finished(0, self.number, error), 0)


@pytest.fixture
def desk():
    return Desk()


def test_calls_are_served_by_priority_and_then_by_rank(desk):
    desk.ask("dream", Priority.DREAM)
    desk.ask("small job", Priority.JOB, rank=(0,))
    desk.ask("big job", Priority.JOB, rank=(1,))
    desk.ask("answer", Priority.LINE)
    while desk.serve():
        desk.finish()
    assert [name for name, _ in desk.replies] == ["answer", "big job", "small job", "dream"]


def test_a_job_that_gives_way_starts_again_and_keeps_nothing_of_its_first_try(desk):
    desk.ask("job", Priority.JOB)
    desk.serve()
    desk.queue.take(stale := Wrote(0, desk.number, "half"), 0)
    assert desk.serve(least=Priority.READ_AHEAD) is None
    assert desk.serve() == "job"
    desk.queue.take(stale, 0)
    desk.finish("whole")
    assert desk.replies == [("job", "whole")]


def test_a_newer_call_about_the_present_replaces_an_older_one(desk):
    desk.ask("reading", Priority.READ_AHEAD)
    desk.serve()
    desk.ask("draft", Priority.DRAFT)
    assert desk.serve() == "draft"
    desk.finish()
    assert desk.queue.idle


def test_nothing_is_heard_of_a_cancelled_call(desk):
    call = desk.ask("answer", Priority.LINE)
    desk.serve()
    desk.queue.cancel(call)
    assert desk.writing is None
    desk.finish("too late")
    assert desk.replies == []


def test_after_a_failure_work_waits_but_an_answer_does_not(desk):
    desk.ask("first", Priority.JOB)
    desk.ask("second", Priority.JOB)
    desk.serve()
    desk.finish(error="It is down.")
    assert desk.complaints == ["It is down."]
    assert desk.serve(now=0.5) is None
    desk.ask("answer", Priority.LINE)
    assert desk.serve(now=0.5) == "answer"
    desk.finish()
    assert desk.serve(now=2) == "second"
