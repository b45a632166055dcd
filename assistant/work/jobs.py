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
from assistant.text.wording import folded, sentences
from assistant.work import planning, pondering, tasks
from assistant.work.arithmetic import UNSURE, holds_a_sum
from assistant.work.runner import Job, Runner
from assistant.work.steps import Fields, JobContext, Result, Tool
from assistant.work.toolbox import Toolbox

_MOST_LIVE = 8
_RECALLED = 200  # characters of memories for a job
_STILL_AN_ANSWER = 60.0  # seconds; a slower result is news
_OWN_RESULT_LASTS = 1800.0
_RESTLESS, _LULL = 0.8, 120.0  # the appetite for autonomy, and seconds of silence, for a goal of its own
_ADVISES_FROM = 0.7  # the slider's level, since a tip that nobody asked for is a nag to most people


class Jobs:
    def __init__(
        self,
        mind: Mind,
        toolbox: Toolbox,
        model: ModelQueue,
        elsewhere: Elsewhere,
        reply: Callable[[str, bool], None],
        name: str,
    ) -> None:
        """`reply` takes the words that answer the last turn, and whether they rest on outside content."""
        self.runner = Runner(mind, toolbox, model, elsewhere, self._changed)
        self._mind, self._toolbox, self._reply, self._name = mind, toolbox, reply, name
        self._answering: Job | None = None  # the errand whose outcome is the answer to the last turn
        self._kept: dict[Job, Kept[Pursuit]] = {}
        self._unannounced: set[str] = set()  # questions that it has still to mention aloud
        self._planned = ""  # the words of this turn, once a job has taken on the whole of them
        self._listed = "", ""  # the last outcome, and the whole of the list that it read out

    def reload(self) -> None:
        """Goes on with the stored goals and ponders."""
        for kept in self._mind.commitments.of(Pursuit):
            if not kept.value.outcome:
                self._pursue(kept)

    def clear(self) -> None:
        """Lets go of all the user's words. What is stored stays, to be taken up again."""
        self.runner.clear()
        self._kept, self._answering, self._planned, self._listed = {}, None, "", ("", "")

    def new_turn(self) -> None:
        """An errand that is still under way no longer answers the last turn, and will come back as news."""
        self._answering, self._planned = None, ""

    def errand(
        self, tool: str, words: str, arguments: Fields | None, swayed: bool = False, last_line: str = ""
    ) -> str:
        """Starts one, whose outcome will answer the turn, or else says why not."""
        if refusal := self._toolbox.why_not(tool) or self._too_busy(self.runner.live):
            return refusal
        whole = planning.reads_it_all(tool, words, arguments)
        if self.planned(words) and (whole or (tool == "calculate" and not arguments)):
            return ""
        self._planned = words if whole else self._planned
        mind, steps = self._mind, tasks.errand(tool, words, self._context(last_line), arguments)
        self._answering = Job("errand", words, steps, mind.life.turn, mind.time.timestamp(), tool, swayed)
        self.runner.start(self._answering)
        return ""

    def take_on(self, kind: str, words: str, last_line: str = "", plan: list[Fields] | None = None) -> str:
        """Starts a goal or a ponder, or else says why not."""
        if not (refusal := self._too_busy(self.asked_for)):
            self._planned = words if kind == "goal" else self._planned
            state = tasks.begin(words, plan=plan) if kind == "goal" else {}
            pursuit = Pursuit(kind, self._mind.time.timestamp(), state)
            self._pursue(self._mind.commitments.add(pursuit, words), last_line)
        return refusal

    def planned(self, words: str) -> bool:
        """A model may read one request as several calls. The first to plan from the words does all of it."""
        return words == self._planned

    @property
    def asked_for(self) -> list[Job]:
        """The live work that was not its own idea."""
        return [each for each in self.runner.live if not each.own]

    @property
    def answering(self) -> bool:
        return self._answering is not None

    @property
    def tools(self) -> dict[str, Tool]:
        return self._toolbox.tools

    def steer(self, change: Steer) -> None:
        if change.name in ("allow", "refuse"):
            self.runner.decide(str(change.value), change.name == "allow")
        elif change.name == "web":
            self._toolbox.web = bool(change.value)
            self._mind.changed("agenda")
        for job in self.runner.live:
            if change.name == "cancel" and str(job.id) == change.value:
                self.runner.cancel(job)

    def tick(self) -> None:
        self.runner.tick()
        mind, state = self._mind, self._mind.state
        if (
            not (mind.commitments.all and state.present and state.silence > _LULL)
            or self.runner.live
            or mind.hushed
        ):
            return
        if (
            not mind.drives.on
            or mind.off & {"initiative", "tools"}
            or mind.preferences.initiative < _ADVISES_FROM
            or mind.drives.appetite("autonomy", state.now) < _RESTLESS
        ):
            return
        for plan in mind.commitments.of(Plan):
            if plan.id > mind.preferences.prepared and plan.value.starts > mind.time:
                mind.drives.sate("autonomy", state.now)
                if self.runner.may_act_alone():
                    mind.preferences.prepared = plan.id
                    mind.save()
                    words = f"Think of one practical tip for getting ready for {plan.value.subject}."
                    self._pursue(
                        mind.commitments.add(
                            Pursuit("goal", None, tasks.begin(words, own=True)), words, plan.moment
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
            for each in self.runner.jobs
        ]
        questions = [
            {"id": each.question_id, "text": each.question} for each in self.runner.live if each.question
        ]
        folder = self._toolbox.folder and str(self._toolbox.folder)
        return {"web": self._toolbox.web, "folder": folder, "questions": questions, "work": work}

    def _too_busy(self, live: list[Job]) -> str:
        return "I have too much on to take that on. Cancel something first." * (len(live) >= _MOST_LIVE)

    def _pursue(self, kept: Kept[Pursuit], last_line: str = "") -> None:
        pursuit, context = kept.value, self._context(last_line)
        goal = pursuit.kind == "goal"
        steps = tasks.pursue(pursuit.state, context) if goal else pondering.ponder(kept.said, context)
        self._kept[job := Job(pursuit.kind, kept.said, steps, kept.moment, pursuit.asked_at)] = kept
        self.runner.start(job)

    def _context(self, last_line: str) -> JobContext:
        mind, (line, in_full) = self._mind, self._listed

        def recall(text: str) -> list[str]:
            return [each.text for each in mind.life.recall(text, None, _RECALLED) if each.trust == "user"]

        last_reply = in_full if in_full and folded(line) in folded(last_line) else last_line
        reflects = "reflection" not in mind.off
        return JobContext(
            self._toolbox.tools, lambda: mind.state.now, recall, reflects, last_reply, self._name
        )

    def _changed(self, job: Job, outcome: Result | None) -> None:
        mind, kept = self._mind, self._kept.get(job)
        down = job.live and job.down_since is not None
        answers = job is self._answering and mind.state.now - job.since < _STILL_AN_ANSWER
        if job is self._answering and (job.question or down or not job.live):
            self._answering = None
        if not job.live:
            self._kept.pop(job, None)
        if outcome:
            self._finished(job, outcome, kept, answers)
        elif job.question and answers:
            self._report(job, "asked", "Needs your yes")
            self._reply("I need your yes on the page for that.", False)
        elif job.question:
            self._unannounced.add(job.question_id)
        elif down and answers:
            self._reply("I can't reach the model just now. I'll do that when it's back.", False)
        elif kept and not job.live:
            mind.commitments.remove(kept.id)
        elif kept and job.kind == "goal" and not down:
            mind.commitments.change(kept, replace(kept.value, state=job.state))

    def _finished(self, job: Job, outcome: Result, kept: Kept[Pursuit] | None, answers: bool) -> None:
        mind = self._mind
        said = (tact.screened(each, acted=True) for each in sentences(outcome.text))
        line = " ".join(filter(None, said)) or "I have nothing to report."
        telling = not job.own and job.tool != "calculate"  # its own tip, or a bare sum, answers no question
        if outcome.ok and telling and (job.acted or not answers):
            mind.life.learnt(line, "outside" if outcome.outside else "inference", job.moment)
        if outcome.ok and (job.kind == "ponder" or (answers and outcome.outside)):  # the model's wording
            line = checks.mended(line, mind.limits) or line
        mind.workspace.add(Item("result", line, mind.state.now, urgency=0.5, told=True))
        mind.drives.sate("competence", mind.state.now, 0.5 * outcome.ok)
        self._listed = line, outcome.in_full
        untold = Pursuit(job.kind, job.asked_at, {}, line, outcome.outside)
        tried = outcome.ok or job.acted or outcome.text == UNSURE
        no_sum = job.tool == "calculate" and not (tried or holds_a_sum(job.text))
        if answers and no_sum:
            self._reply("", False)  # it held no sum after all, so the model answers it
            return
        if job.kind == "errand":
            tool = "calculator" if job.tool == "calculate" else f"{job.tool.replace('_', ' ')} tool"
            self._report(job, *(("done", f"Used the {tool}") if outcome.ok else ("failed", line)))
        if answers:
            self._reply(line, outcome.outside)
        elif kept and job.own and not outcome.ok:
            mind.commitments.remove(kept.id)
        elif kept:
            mind.commitments.change(kept, untold)
        else:
            mind.commitments.add(untold, job.text, job.moment)

    def _report(self, job: Job, outcome: str, text: str) -> None:
        self._mind.send("did", action=job.tool, outcome=outcome, text=text)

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
        for job in self.runner.live:
            if job.question and job.question_id in self._unannounced:
                line, done = (
                    "I need your yes on the page to go on.",
                    partial(self._unannounced.discard, job.question_id),
                )
                urge = urges.result(mind.state, f"yes {job.question_id}", job.text, line, job.asked_at)
                yield replace(urge, moment=job.moment, done=done)
