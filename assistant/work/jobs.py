"""Takes on the work that a turn asks for, and brings each result back as an answer or an urge."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from assistant.initiative import checks, tact, urges
from assistant.initiative.attention import Item
from assistant.initiative.commitments import Kept, Pursuit
from assistant.initiative.mind import Mind
from assistant.initiative.plans import Plan
from assistant.initiative.urges import Urge
from assistant.messages import Elsewhere, Steer
from assistant.models.queue import ModelQueue
from assistant.text.wording import sentences
from assistant.work import errands, goals, pondering
from assistant.work.runner import Piece, Work
from assistant.work.steps import Fields, Means, Result, Tool
from assistant.work.toolbox import Toolbox

_MOST_LIVE = 8
_RECALLED = 200  # characters of memories for a job
_STILL_AN_ANSWER = 60.0  # seconds; a slower result is news
_OWN_RESULT_LASTS = 1800.0
_RESTLESS, _LULL = 0.8, 120.0  # the appetite for autonomy, and seconds of silence, for a goal of its own


class Jobs:
    def __init__(
        self,
        mind: Mind,
        toolbox: Toolbox,
        model: ModelQueue,
        elsewhere: Elsewhere,
        reply: Callable[[str, bool], None],
    ) -> None:
        """`reply` takes the words that answer the last turn, and whether they rest on outside content."""
        self.work = Work(mind, toolbox, model, elsewhere, self._changed)
        self._mind, self._toolbox, self._reply = mind, toolbox, reply
        self._answering: Piece | None = None  # the errand whose outcome is the answer to the last turn
        self._kept: dict[Piece, Kept[Pursuit]] = {}
        self._unannounced: set[str] = set()  # questions that it has still to mention aloud

    def reload(self) -> None:
        """Goes on with the stored goals and ponders."""
        for kept in self._mind.commitments.of(Pursuit):
            if not kept.value.outcome:
                self._pursue(kept)

    def clear(self) -> None:
        """Lets go of all the user's words. What is stored stays, to be taken up again."""
        self.work.clear()
        self._kept, self._answering = {}, None

    def new_turn(self) -> None:
        """An errand that is still under way no longer answers the last turn, and will come back as news."""
        self._answering = None

    def errand(self, tool: str, words: str, arguments: Fields | None, swayed: bool = False) -> str:
        """Starts one, whose outcome will answer the turn, or else says why not."""
        if refusal := self._toolbox.why_not(tool) or self._too_busy(self.work.live):
            return refusal
        mind, job = self._mind, errands.errand(tool, words, self._means(), arguments)
        self._answering = Piece("errand", words, job, mind.life.turn, mind.time.timestamp(), tool, swayed)
        self.work.start(self._answering)
        return ""

    def take_on(self, kind: str, words: str) -> str:
        """Starts a goal or a ponder, or else says why not."""
        if not (refusal := self._too_busy(self.asked_for)):
            state = goals.begin(words) if kind == "goal" else {}
            self._pursue(self._mind.commitments.add(Pursuit(kind, self._mind.time.timestamp(), state), words))
        return refusal

    @property
    def asked_for(self) -> list[Piece]:
        """The live work that was not its own idea."""
        return [each for each in self.work.live if not each.own]

    @property
    def answering(self) -> bool:
        return self._answering is not None

    @property
    def tools(self) -> dict[str, Tool]:
        return self._toolbox.tools

    def steer(self, change: Steer) -> None:
        if change.name in ("allow", "refuse"):
            self.work.decide(str(change.value), change.name == "allow")
        elif change.name == "web":
            self._toolbox.web = bool(change.value)
            self._mind.changed("agenda")
        for piece in self.work.live:
            if change.name == "cancel" and str(piece.id) == change.value:
                self.work.cancel(piece)

    def tick(self) -> None:
        self.work.tick()
        mind, state = self._mind, self._mind.state
        if (
            not (mind.commitments.all and state.present and state.silence > _LULL)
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
        for plan in mind.commitments.of(Plan):
            if plan.id > mind.preferences.prepared and plan.value.starts > mind.time:
                mind.drives.sate("autonomy", state.now)
                if self.work.may_act_alone():
                    mind.preferences.prepared = plan.id
                    mind.save()
                    words = f"Think of one practical tip for getting ready for {plan.value.subject}."
                    self._pursue(
                        mind.commitments.add(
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
        return {"web": self._toolbox.web, "folder": folder, "questions": questions, "work": work}

    def _too_busy(self, live: list[Piece]) -> str:
        return "I have too much on to take that on. Cancel something first." * (len(live) >= _MOST_LIVE)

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
            self._report(piece, "asked", "Needs your yes")
            self._reply("I need your yes on the page for that.", False)
        elif piece.question:
            self._unannounced.add(piece.question_id)
        elif kept and not piece.live:
            mind.commitments.remove(kept.id)
        elif kept and piece.kind == "goal":
            mind.commitments.change(kept, replace(kept.value, state=piece.state))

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
            self._reply("", False)  # it held no sum after all, so the model answers it
            return
        if piece.kind == "errand":
            tool = piece.tool.replace("_", " ").replace("calculate", "calculator")
            self._report(piece, *(("done", f"Used the {tool} tool") if outcome.ok else ("failed", line)))
        if answers:
            self._reply(line, outcome.outside)
        elif kept and piece.own and not outcome.ok:
            mind.commitments.remove(kept.id)
        elif kept:
            mind.commitments.change(kept, untold)
        else:
            mind.commitments.add(untold, piece.text, piece.moment)

    def _report(self, piece: Piece, outcome: str, text: str) -> None:
        self._mind.send("did", action=piece.tool, outcome=outcome, text=text)

    def results(self) -> Iterator[Urge]:
        """They are stored until told, so that a restart loses none."""
        mind = self._mind
        for kept in mind.commitments.of(Pursuit):
            found = kept.value
            if not found.outcome:
                continue
            if found.asked_at is None and mind.time.timestamp() - kept.at > _OWN_RESULT_LASTS:
                mind.commitments.remove(kept.id)
                continue
            urge = urges.result(mind.state, f"result {kept.id}", kept.said, found.outcome, found.asked_at)
            done = partial(mind.commitments.remove, kept.id)
            yield replace(urge, outside=found.outside, moment=kept.moment, done=done)
        for piece in self.work.live:
            if piece.question and piece.question_id in self._unannounced:
                line, done = (
                    "I need your yes on the page to go on.",
                    partial(self._unannounced.discard, piece.question_id),
                )
                urge = urges.result(mind.state, f"yes {piece.question_id}", piece.text, line, piece.asked_at)
                yield replace(urge, moment=piece.moment, done=done)
