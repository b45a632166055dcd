"""Tells the loop a story on the virtual clock, with a model whose words and pace are scripted."""

from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.day import coaching, interviewing, listing, progress, role_play
from assistant.initiative import contradictions, plans, revising
from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.record.home import Home
from assistant.record.reading import entries
from assistant.remembering import answers, extracting, second_look, superseding
from perception.percepts import Expression, Turn


def _lettered(number):
    """A thought with a figure in it would be dropped as invented."""
    return " ".join(start + "".join(chr(ord("a") + int(digit)) for digit in str(number)) for start in "xz")


def planned(name, when, kind="an appointment"):
    """The model's line for a plan that it has found."""
    return f"{when} | {kind}: how {name} went | {when}"


class Script:
    """Gives the prepared replies in order, and then a new line every time it is asked."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []
        self.reads = {}  # for a turn with these words, the `do:` lines that it gives
        self.plans = {"My interview is at": lambda said: planned("your interview", said[16:-1])}
        self.revisions = {}  # these two: for a turn with these words, what it finds on a second look
        self.clashes = {}  # likewise, when it compares a turn with something said before
        self.facts = {}  # likewise: the facts in a turn, the subjects of two facts, an answer from memory
        self.subjects = {}
        self.recalls, self.second_looks = {}, {}
        self.tasks, self.progress = {}, {}  # likewise: the tasks in a turn, and whether one is done
        self.questions = {}  # likewise, in a rehearsal
        self.tone = "plain"  # of a turn that goes against something said before
        self.remark = lambda n: f"say: Remark{n} number{n}."
        self.thought = lambda n: f"thought: I wonder {_lettered(n)}."
        self.dream = lambda request: ""
        self.judge = lambda request: "No"
        self._count = count()

    def stream(self, request, cancel):
        self.requests.append(request)
        if not request.max_tokens:
            return
        looks = {plans.TASK: self.plans, revising.TASK: self.revisions, contradictions.TASK: self.clashes}
        looks |= {extracting.TASK: self.facts, superseding.TASK: self.subjects, answers.TASK: self.recalls}
        looks[second_look.TASK] = self.second_looks
        looks |= {listing.TASK: self.tasks, progress.TASK: self.progress, interviewing.TASK: self.questions}
        looks |= dict.fromkeys((role_play.TASK, role_play.CASTING, coaching.TASK), self.questions)
        if (known := looks.get(request.messages[0]["content"])) is not None:
            said = request.messages[-1]["content"]
            reply = next((found for words, found in known.items() if words in said), "other")
            reply = reply(said) if callable(reply) else reply
        elif request.messages[0]["content"] == contradictions.TONE_TASK:
            reply = self.tone
        elif "Yes" in request.choices:
            reply = self.judge(request)
        elif request.background and not (request.opening.startswith(("say:", "thought:")) or request.choices):
            reply = self.dream(request)
        elif request.background:
            reply = (self.remark if request.opening.startswith("say:") else self.thought)(next(self._count))
        else:
            said = request.messages[-1]["content"]
            read = next((calls for words, calls in self.reads.items() if words in said), None)
            read = read if request.grammar else None
            reply = read or (self.replies.pop(0) if self.replies else "say: Noted.")
        for piece in reply if isinstance(reply, list) else [reply]:
            if isinstance(piece, Exception):
                raise piece
            yield piece


class Story:
    def __init__(self, *replies, embed=None, toolbox=None, actions=(), **options):
        self.model = Script(*replies)
        self.events = []
        self.skew = 0  # seconds by which the wall clock has been moved
        self._folder = TemporaryDirectory()
        self.home = Path(self._folder.name)
        with Home(self.home) as home:
            self.stage = Stage(
                self.model, self.events.append, self._wall, Options(**options), home, embed, toolbox, actions
            )

    def _wall(self, at):
        return datetime(2027, 1, 4, 9, tzinfo=UTC) + timedelta(seconds=at + self.skew)

    def restarts(self, at, seconds):
        self.stage.at(at, self.stage.close)
        self.stage.at(at + seconds, self.stage.open)

    def recorded(self, *kinds):
        return [entry for entry in entries(self.home) if not kinds or entry["kind"] in kinds]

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
        talk = request.messages[len(request.prefix) :]
        if role == "system":  # all that comes before the talk
            return ["\n".join(message["content"] for message in request.messages[: len(request.prefix)])]
        return [message["content"] for message in talk if message["role"] == role]
