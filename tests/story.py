"""Tells the loop a story on the virtual clock, with a model whose words and pace are scripted."""

from datetime import datetime, timedelta
from itertools import count

from assistant.evaluation.stage import Stage
from assistant.loop import Options
from perception.percepts import Expression, Turn


class Script:
    """Gives the prepared replies in order, and then a new line every time it is asked."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []
        self.remark = lambda n: f"say: Remark{n} number{n}."
        self.thought = lambda n: f"thought: Musing{n} number{n}."
        self._count = count()

    def stream(self, request, cancel):
        self.requests.append(request)
        if not request.max_tokens:
            return
        if request.background:
            reply = (self.remark if request.opening == "say:" else self.thought)(next(self._count))
        else:
            reply = self.replies.pop(0) if self.replies else "say: Noted."
        for piece in reply if isinstance(reply, list) else [reply]:
            if isinstance(piece, Exception):
                raise piece
            yield piece


class Story:
    def __init__(self, *replies, **options):
        self.model = Script(*replies)
        self.events = []
        start = datetime(2027, 1, 4, 9)
        self.stage = Stage(
            self.model, self.events.append, lambda at: start + timedelta(seconds=at), Options(**options)
        )

    def post(self, at, kind, *fields):
        self.stage.at(at, lambda: self.stage.post(kind(at, *fields)))

    def types(self, at, text):
        self.post(at, Turn, text)

    def says(self, at, text, seconds=None):
        self.stage.speak(at, text, seconds)

    def looks(self, at, label):
        self.post(at, Expression, label)

    def until(self, at):
        self.stage.run(at)

    def of(self, kind, **fields):
        return [event for event in self.events if event["type"] == kind and fields.items() <= event.items()]

    def texts(self, kind, **fields):
        return [event["text"] for event in self.of(kind, **fields)]

    def unprompted(self):
        """When each unprompted utterance began, and why."""
        first = {
            event["utterance"]: event for event in reversed(self.of("say")) if event["reason"] != "reply"
        }
        return sorted((event["at"], event["reason"]) for event in first.values())

    def prompt(self, role):
        """One side of the last request for an answer."""
        request = [request for request in self.model.requests if not request.background][-1]
        return [message["content"] for message in request.messages if message["role"] == role]
