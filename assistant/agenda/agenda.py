"""Takes on what a turn asks to have done, and brings each result back as an answer or an urge."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from assistant.agency import errands, goals, pondering, wording
from assistant.agency.steps import Fields, Means, Result
from assistant.agency.toolbox import Toolbox
from assistant.agenda import routing
from assistant.agenda.reminders import Reminders
from assistant.agenda.work import Piece, Use, Work
from assistant.memory.wording import asks, sentences
from assistant.messages import Steer
from assistant.mind import checks, requests, tact, urges
from assistant.mind.attention import Item
from assistant.mind.mind import Considered, Mind
from assistant.mind.standing import Kept, Pursuit
from assistant.mind.urges import Urge
from assistant.understanding.intents import Intent, Plain, Reminder, Task, Unremind
from assistant.understanding.plans import Plan

_MOST_LIVE = 8
_RECALLED = 200  # characters of memories for a job
_STILL_AN_ANSWER = 60.0  # seconds; a slower result is news
_OWN_RESULT_LASTS = 1800.0
_RESTLESS, _LULL = 0.8, 120.0  # the appetite for autonomy, and seconds of silence, for a goal of its own
_TAKEN_ON = {
    "goal": "Okay, I'll work on that and tell you when I have it.",
    "ponder": "Okay, I'll think it through and come back to you.",
}


class Agenda:
    def __init__(self, mind: Mind, toolbox: Toolbox, use: Use) -> None:
        self.reminders, self.work = Reminders(mind), Work(mind, toolbox, use, self._changed)
        self._mind, self._toolbox = mind, toolbox
        # Takes the words that answer the last turn, if any, and whether they rest on outside content.
        self.reply: Callable[[str, bool], None] = lambda line, outside: None
        self._answering: Piece | None = None  # the errand whose outcome is the answer to the last turn
        self._kept: dict[Piece, Kept[Pursuit]] = {}
        self._unannounced: set[str] = set()  # questions that it has still to mention aloud
        self._last_turn = self._last_errand = ""
        mind.sources += [self.reminders.urges, self._results]

    def take_up(self) -> None:
        """Goes on with the stored goals and ponders."""
        for kept in self._mind.standing.of(Pursuit):
            if not kept.value.outcome:
                self._pursue(kept)

    def clear(self) -> None:
        """Lets go of all the user's words. What is stored stays, to be taken up again."""
        self.work.pieces, self._kept, self._last_errand = [], {}, ""
        self._answering, self._last_turn, self.reminders.unclear = None, "", None

    def grant(self, turn: Considered) -> tuple[str, Piece | None]:
        """What to say about the turn's requests, and the errand to `run` for its answer."""
        self._answering, self._last_turn = None, turn.text
        if "tools" in self._mind.off:
            asked = any(isinstance(each, Reminder) for each in turn.reading.intents)
            return requests.cannot_promise("tools") if asked else "", None
        if line := self.reminders.answered(turn.text) if self._only_a_time(turn) else "":
            return line, None
        intents, tools = turn.reading.intents, self._toolbox.tools
        task = next((each.kind for each in intents if isinstance(each, Task)), None)
        lines = [self._grant(intent, turn.text) for intent in intents]
        tool = None
        if task and task not in _TAKEN_ON:
            tool = routing.added(turn.text, tools, self._mind.meaning) or routing.built_in(task)
        elif not intents and asks(turn.text):
            tool = routing.added(turn.text, tools, self._mind.meaning)
        if tool and tool not in tools:
            lines, tool = [*lines, self._toolbox.why_not(tool)], None
        return " ".join(filter(None, lines)), self._errand(tool, None) if tool else None

    def called(self, call: str, swayed: bool) -> None:
        """Takes a model's native call, made in place of an answer."""
        made = json.loads(call)
        if made["tool"] in self._toolbox.tools:
            piece = self._errand(made["tool"], made["arguments"])
            piece.swayed = swayed
            self.run(piece)
        else:
            self.reply("I reached for a tool that I don't have, so I've done nothing.", False)

    def run(self, errand: Piece) -> None:
        if len(self.work.live) >= _MOST_LIVE:
            self.reply("I have too much on to do that. Cancel something first.", False)
        else:
            self._answering = errand
            self.work.start(errand)

    @property
    def answering(self) -> bool:
        return self._answering is not None

    def tools(self) -> tuple[Fields, ...]:
        """As a model that calls them itself is told of them."""
        tools = self._toolbox.tools.values()
        return tuple({"name": t.name, "description": t.about, "parameters": t.parameters} for t in tools)

    def steer(self, change: Steer) -> None:
        if change.name in ("allow", "refuse"):
            self.work.decide(str(change.value), change.name == "allow")
        elif change.name == "web":
            self._toolbox.web = bool(change.value)
        for piece in self.work.live:
            if change.name == "cancel" and str(piece.id) == change.value:
                self.work.cancel(piece)

    def tick(self) -> None:
        self.work.tick()
        mind, state = self._mind, self._mind.state
        if (
            not (mind.standing.all and state.present and state.silence > _LULL)
            or self.work.live
            or mind.hushed
        ):
            return
        if (
            not mind.drives.on
            or mind.off & {"initiative", "tools"}
            or mind.drives.appetite("autonomy", state.now) < _RESTLESS
        ):
            return
        for plan in mind.standing.of(Plan):
            if plan.id > mind.manner.prepared and plan.value.starts > mind.time:
                mind.drives.sate("autonomy", state.now)
                if self.work.may_act_alone():
                    mind.manner.prepared = plan.id
                    mind.save()
                    words = f"Think of one practical tip for getting ready for {plan.value.subject}."
                    self._pursue(
                        mind.standing.add(
                            Pursuit("goal", None, goals.begin(words, own=True)), words, plan.moment
                        )
                    )
                return

    def shown(self) -> Fields:
        work = [
            {
                "id": str(each.id),
                **{
                    name: getattr(each, name)
                    for name in ("kind", "text", "own", "status", "outcome", "state")
                },
            }
            for each in self.work.pieces
        ]
        questions = [
            {"id": each.question_id, "text": each.question} for each in self.work.live if each.question
        ]
        folder = self._toolbox.folder and str(self._toolbox.folder)
        reminders = self.reminders.shown()
        return {
            "web": self._toolbox.web,
            "folder": folder,
            "reminders": reminders,
            "questions": questions,
            "work": work,
        }

    def _only_a_time(self, turn: Considered) -> bool:
        """A reminder with no subject may be the answer to its question. With one, it is a new request."""
        return all(isinstance(each, Reminder) and not each.subject for each in turn.reading.intents)

    def _grant(self, intent: Intent, said: str) -> str:
        mind, live = self._mind, [each for each in self.work.live if not each.own]
        match intent:
            case Reminder():
                return self.reminders.set(intent, said)
            case Unremind():
                return self.reminders.cancel(intent, said)
            case Plain(kind="list_reminders"):
                return self.reminders.listed()
            case Plain(kind="stop_work") if live:
                self.work.cancel(
                    piece := max(reversed(live), key=lambda p: mind.meaning.likeness(said, p.text))
                )
                return f"Okay, I've stopped work on “{piece.text:.120}”"
            case Plain(kind="progress") if live:
                wait = " It needs your yes on the page." * any(each.question for each in live)
                return f"I'm still working on “{live[-1].text:.120}”{wait}"
            case Plain(kind="stop_work" | "progress"):
                return "I'm not working on anything at the moment."
            case Task(kind="goal" | "ponder") if len(live) >= _MOST_LIVE:
                return "I have too much on to take that on. Cancel something first."
            case Task(kind="goal" | "ponder" as kind):
                state = goals.begin(said) if kind == "goal" else {}
                self._pursue(mind.standing.add(Pursuit(kind, mind.time.timestamp(), state), said))
                return _TAKEN_ON[kind]
        return ""

    def _errand(self, tool: str, arguments: Fields | None) -> Piece:
        words = wording.naming(self._last_turn, self._last_errand)
        mind, job, self._last_errand = (
            self._mind,
            errands.errand(tool, words, self._means(), arguments),
            words,
        )
        return Piece("errand", self._last_turn, job, mind.life.turn, mind.time.timestamp(), tool)

    def _pursue(self, kept: Kept[Pursuit]) -> None:
        pursuit, means = kept.value, self._means()
        job = (
            goals.pursue(pursuit.state, means)
            if pursuit.kind == "goal"
            else pondering.ponder(kept.said, means)
        )
        self._kept[piece := Piece(pursuit.kind, kept.said, job, kept.moment, pursuit.asked_at)] = kept
        self.work.start(piece)

    def _means(self) -> Means:
        mind = self._mind

        def recall(text: str) -> list[str]:
            return [each.text for each in mind.life.recall(text, None, _RECALLED) if each.trust == "user"]

        return Means(self._toolbox.tools, lambda: mind.state.now, recall, "reflection" not in mind.off)

    def _changed(self, piece: Piece, outcome: Result | None) -> None:
        mind, kept = self._mind, self._kept.get(piece)
        answers = piece is self._answering and mind.state.now - piece.since < _STILL_AN_ANSWER
        if piece is self._answering and (piece.question or not piece.live):
            self._answering = None
        if not piece.live:
            self._kept.pop(piece, None)
        if outcome:
            self._finished(piece, outcome, kept, answers)
        elif piece.question and answers:
            self.reply("I need your yes on the page for that.", False)
        elif piece.question:
            self._unannounced.add(piece.question_id)
        elif kept and not piece.live:
            mind.standing.remove(kept.id)
        elif kept and piece.kind == "goal":
            mind.standing.change(kept, replace(kept.value, state=piece.state))

    def _finished(self, piece: Piece, outcome: Result, kept: Kept[Pursuit] | None, answers: bool) -> None:
        mind = self._mind
        said = (tact.screened(each, acted=True) for each in sentences(outcome.text))
        line = " ".join(filter(None, said)) or "I have nothing to report."
        if outcome.ok and (piece.acted or not answers):
            mind.life.learnt(line, "outside" if outcome.outside else "inference", piece.moment)
        if outcome.ok and (piece.kind == "ponder" or (answers and outcome.outside)):  # the model's wording
            line = checks.mended(line, mind.limits) or line
        mind.workspace.add(Item("result", line, mind.state.now, urgency=0.5, told=True))
        mind.drives.sate("competence", mind.state.now, 0.5 * outcome.ok)
        untold = Pursuit(piece.kind, piece.asked_at, {}, line, outcome.outside)
        if answers and piece.tool == "calculate" and not (outcome.ok or piece.acted):
            self.reply("", False)  # it held no sum after all, so the model answers it
        elif answers:
            self.reply(line, outcome.outside)
        elif kept and piece.own and not outcome.ok:
            mind.standing.remove(kept.id)
        elif kept:
            mind.standing.change(kept, untold)
        else:
            mind.standing.add(untold, piece.text, piece.moment)

    def _results(self) -> Iterator[Urge]:
        """They are stored until told, so that a restart loses none."""
        mind = self._mind
        for kept in mind.standing.of(Pursuit):
            found = kept.value
            if not found.outcome:
                continue
            if found.asked_at is None and mind.time.timestamp() - kept.at > _OWN_RESULT_LASTS:
                mind.standing.remove(kept.id)
                continue
            urge = urges.result(mind.state, f"result {kept.id}", kept.said, found.outcome, found.asked_at)
            done = partial(mind.standing.remove, kept.id)
            yield replace(urge, outside=found.outside, moment=kept.moment, done=done)
        for piece in self.work.live:
            if piece.question and piece.question_id in self._unannounced:
                line, done = (
                    "I need your yes on the page to go on.",
                    partial(self._unannounced.discard, piece.question_id),
                )
                urge = urges.result(mind.state, f"yes {piece.question_id}", piece.text, line, piece.asked_at)
                yield replace(urge, moment=piece.moment, done=done)
