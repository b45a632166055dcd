"""What answers a turn: the deeds that it asks for and their read-back, the model's words, or both."""

from dataclasses import dataclass, replace

from assistant.conversation.addressing import Addressing
from assistant.conversation.briefing import Briefing
from assistant.conversation.floor import Floor, State
from assistant.conversation.owed import LateAnswers, Owed
from assistant.conversation.talk import Talk
from assistant.conversation.utterance import Utterance
from assistant.initiative import plans, tact
from assistant.initiative.mind import Considered, Mind
from assistant.initiative.reasons import Reasons
from assistant.models.queue import ModelQueue
from assistant.requests.doing import Doer
from assistant.requests.leads import Lead, Leads
from assistant.requests.reading import Reader
from assistant.requests.sifting import safest, tell_of_harm
from assistant.requests.table import Call
from assistant.requests.topics import ONLY_BY_TOPIC
from assistant.text.wording import asks, sentences
from assistant.times import phrases
from assistant.work.jobs import Jobs

_OPENER = 3  # words, such as "Sure thing!", that may come before a call or a claim
_IN_VIEW = ("either", "again")  # readings that see the conversation, and may act or talk
_PLAINLY_TALK, _SURELY_TALK = -0.2, -0.45  # leads of the shortlist, which gives the first when it cannot tell
_ECHO_WITHIN = 120.0  # seconds in which a claim may be about the reminder that was just set
_MOST_READ = 60  # of their latest words, for a second time
_OFF_RECORD = Call("record", {"switch": "off"})
# A time in such a turn is no plan to ask about.
_SET_A_TIME = ("remind", "move", "calculate", "agenda", "goal", "ponder", "crisis", "rehearsal")


@dataclass
class _Unread:
    """A turn of which it is not yet known whether it asks for an action."""

    turn: Considered
    spoken: bool
    noticed: bool = False  # the mind has already taken it as talk


def _only_opened(line: Utterance) -> bool:
    """After a real answer, a call or a claim is the model's own idea, and not a reading of the turn."""
    return len(line.worded.removesuffix(tact.NOT_DONE).split()) <= _OPENER


def _may_hold_a_plan(said: str, events: set[str]) -> bool:
    """Beside a reminder's own time there may be another: "the vet's at three, so poke me at two"."""
    if events == {"remind"}:
        return sum(map(phrases.mentions_time, phrases.times_in(said.split()[-_MOST_READ:]))) > 1
    return events.isdisjoint(_SET_A_TIME)


class Answering:
    def __init__(
        self,
        floor: Floor,
        talk: Talk,
        late: LateAnswers,
        addressing: Addressing,
        briefing: Briefing,
        model: ModelQueue,
        mind: Mind,
        reasons: Reasons,
        reader: Reader,
        doer: Doer,
        jobs: Jobs,
    ) -> None:
        self._floor, self._talk, self._late, self._addressing = floor, talk, late.waiting, addressing
        self._briefing, self._model, self._mind, self._reasons = briefing, model, mind, reasons
        self._reader, self._doer, self._jobs, self._state = reader, doer, jobs, mind.state
        self._last_made_at = 0.0
        self.clear()

    def clear(self) -> None:
        self._unread: list[_Unread] = []
        self._taken_as_talk: list[_Unread] = []  # the latest turns, in case they were only the first part
        self._said = ""  # the turns that the current answer is for
        self._last_made: list[Call] = []
        self._leads = Leads([])
        self._claimed_in: str | None = None  # the moment of a turn that is being read for plans

    def needs_model(self, text: str) -> bool:
        return not self._reader.at_once(text, self._doer.question)

    def begin(self, turn: Considered, spoken: bool, drafted: bool) -> None:
        talk, now = self._talk, self._state.now
        # None of it was heard, or it came too soon, or too little was heard of a line that must be.
        unpaid = talk.owed if talk.owes else None
        earlier = (self._unread or self._taken_as_talk * self._addressing.went_on) if unpaid else []
        self._taken_as_talk = []
        self._reader.hear(turn.text)
        self._doer.hear(turn.text)
        self._jobs.new_turn()
        made = self._reader.at_once(turn.text, self._doer.question)
        crisis = bool(made) and made[0].name == "crisis"
        if unpaid and unpaid.must_be_heard and not crisis:
            self._unread, talk.owed = [], Owed(now, unpaid.line, more=False)
            self._floor.end_line()
            return
        line, question = (unpaid.line, unpaid.asks) if unpaid and not (unpaid.outside or crisis) else ("", "")
        talk.owed = Owed(now, line, reads="either", asks=question)
        # A turn that was cut short by this one is read together with it, unless that cannot wait.
        if made and (crisis or not earlier or self._model.failing or _OFF_RECORD in made):
            self._take_up([_Unread(turn, spoken)])
            self._carry_out(made)
            if earlier and not crisis and not self._forgot:
                self._take_up(earlier)
                owed = replace(talk.owed or Owed(now), more=True, reads="alone", question=self._said)
                talk.owed = self._with_leads(owed)
            return
        self._take_up([*earlier, _Unread(turn, spoken)])
        talk.owed = self._with_leads(talk.owed)
        if drafted and not (line or earlier):
            talk.release_draft()
        elif not self._cutting_in:
            talk.answer()

    def follow(self) -> None:
        """Acts as soon as the model's reply shows what the turn was, and before any of that is spoken."""
        talk, current = self._talk, self._floor.spoken_line
        if not (current and current.reason == "reply"):
            if self._unread and self._model.failing:
                self._as_talk(for_good=False)
        elif current.calls and not current.writing and (current.native or _only_opened(current)):
            self._called(current)
        elif current.agreed:
            self._read_again("" if self._reader.chatter else "again")
        elif current.pretended and _only_opened(current) and not self._told and (lead := self._last_lead()):
            self._read_again("deeds", lead)
        elif current.pretended and self._may_read_again(current):
            self._read_again("deeds")
        else:
            if self._unread and current.talks:
                self._as_talk(for_good=True)
            if current.denies and current is self._floor.spoken_line:
                self._spare_the_denial(current)
            elif current.worded == tact.NOT_DONE and not (current.announced or current.fixed) and self._told:
                self._say_only(tact.HEARD)
        if self._claimed_in and not self._mind.plans.reading:
            noted = self._mind.plans.read_back(self._claimed_in, self._mind.time)
            if noted or not self._told:
                self._late.append(Owed(self._state.now, noted or tact.NOT_DONE, more=False))
            self._claimed_in = None
        if self._late and not talk.owes:
            talk.owed = self._late.popleft()

    @property
    def _cutting_in(self) -> bool:
        return self._floor.state is State.CUTTING_IN

    @property
    def _told(self) -> bool:
        """They only told it something, so a denial of having acted would come out of nowhere."""
        return self._briefing.by_topics and self._reader.only_tells

    @property
    def _forgot(self) -> bool:
        """The deed that was just done cleared what was in mind, as going back on the record does."""
        return not self._said

    @property
    def _unsaid(self) -> str:
        """The read-back that is owed from an earlier turn, unless the current line has given it."""
        current, owed = self._floor.line, self._talk.owed
        given = current and current.reason == "reply" and current.announced
        return owed.line if owed and not given else ""

    def _take_up(self, unread: list[_Unread]) -> None:
        self._unread, self._said = unread, " ".join(each.turn.text for each in unread)
        self._reader.take_up(self._said)

    def _with_leads(self, owed: Owed) -> Owed:
        self._leads = self._briefing.leads()
        return replace(owed, lead=next(iter(self._leads.waiting), None))

    def _last_lead(self) -> Lead | None:
        """Once: a model that claims a deed, or calls what is not on its menu, has seen a request."""
        owed = self._talk.owed
        if not (self._briefing.by_topics and owed and owed.reads == "either"):
            return None
        self._leads = self._reader.last_leads(self._leads)
        return next(iter(self._leads.waiting), None)

    def _may_read_again(self, current: Utterance) -> bool:
        """Once: a model that claims a deed, at once or after a likely request, has shown what was asked."""
        owed, reader = self._talk.owed, self._reader
        told_a_plan = reader.lead < _PLAINLY_TALK and bool(plans.timed(self._said))
        if self._briefing.by_topics and not any(row.tools or row.plugin for row in self._briefing.rows):
            return False  # its menu has nothing that it could do
        shown = not (reader.chatter or told_a_plan) if _only_opened(current) else reader.lead > 0
        return bool(shown and owed and owed.reads in _IN_VIEW and self._briefing.has_menu)

    def _spare_the_denial(self, current: Utterance) -> None:
        """A claim is never spoken. Whether it must also be denied depends on what they asked for."""
        if self._mind.plans.reading and plans.timed(self._said):  # it may yet be true that it is noted
            self._claimed_in = self._mind.life.turn
            current.drop_denial()
        elif self._told or self._reader.lead < (_SURELY_TALK if _only_opened(current) else _PLAINLY_TALK):
            current.drop_denial()

    def _read_again(self, reads: str, lead: Lead | None = None) -> None:
        assert self._talk.owed
        question, line = self._said if reads else "", self._unsaid
        self._talk.owed = replace(
            self._talk.owed, line=line, reads=reads, lead=lead, question=question, retried=False
        )
        self._talk.answer()

    def _called(self, current: Utterance) -> None:
        owed = self._talk.owed
        written, current.calls = current.calls, ""
        if not (owed and owed.reads):
            return None  # it was asked only for words
        if not self._briefing.has_menu:
            return self._read_again("")
        if owed.lead:
            return self._follow_the_leads(self._reader.from_topic(written, owed.lead))
        if current.native:
            made, tool = self._reader.from_native(written)
        else:
            made, tool = self._reader.from_reply(written, pushed=owed.reads == "again"), None
        if self._briefing.by_topics:  # it may copy a call from the history that is not on its menu
            made = [call for call in made if call.name not in ONLY_BY_TOPIC]
        if made and self._briefing.tainted and owed.reads in _IN_VIEW:
            return self._read_again("alone")  # outside content was in view, so that reading cannot count
        if tool and (
            why := self._jobs.errand(tool["tool"], self._said, tool["arguments"], self._briefing.tainted)
        ):
            owed.line = f"{owed.line} {why}".strip()
        if owed.reads == "deeds" and made and all(map(self._just_set, made)):
            made = [Call("agenda")]  # what it claimed was so, and must not be done twice
        if made or tool:
            return self._carry_out(made)
        if owed.reads == "deeds":  # it pretended, and then found nothing on the menu to do
            return self._say_only(tact.NOT_DONE if self._reader.ruled_out(written) else tact.CANNOT)
        lead = self._last_lead()
        return self._read_again("either" if lead else "", lead)

    def _follow_the_leads(self, found: list[Call]) -> None:
        leads, pretended = self._leads, self._talk.owed and self._talk.owed.reads == "deeds"
        leads.take(found)
        # A question with no deed beside it is talk, for which the conversation has the calculator and memory.
        acts = any(pretended or call.name != "answer" for call in leads.made)
        if acts:
            self._reader.read_on(leads)
        if acts and not leads.waiting:
            self._carry_out(leads.made)
        elif leads.waiting:
            self._read_again("deeds" if pretended else "either", leads.waiting[0])
        elif pretended:
            self._say_only(tact.NOT_DONE)
        else:
            self._read_again("" if leads.last_resort else "either")

    def _just_set(self, call: Call) -> bool:
        recent = self._state.now - self._last_made_at < _ECHO_WITHIN
        return (
            recent and call in self._last_made and self._reader.table[call.name].event in ("remind", "move")
        )

    def _say_only(self, line: str) -> None:
        line = f"{self._unsaid} {line}".strip()
        self._reader.answered([])
        self._unread, self._talk.owed = [], Owed(self._state.now, line, more=False)
        self._floor.end_line()

    def _as_talk(self, for_good: bool) -> None:
        talk, mind = self._talk, self._mind
        if made := self._reader.overlooked(self._said):
            rest = [e for e in sentences(self._said) if asks(e) and not self._reader.overlooked(e)]
            return self._carry_out([*made, *(Call("answer", {"question": each}) for each in rest[-1:])])
        fresh = [each for each in self._unread if not each.noticed]
        for each in fresh:
            each.noticed = True
            mind.take_as_talk(each.turn, each.spoken)
        if for_good:
            self._unread, self._taken_as_talk = [], self._unread
            self._reader.answered([])
            if not (talk.owed and talk.owed.asks):  # else they have yet to hear the question
                self._doer.move_on()
        if fresh and (verdict := self._reasons.to_cut_in()):
            talk.remark(verdict)
        return None

    def _carry_out(self, made: list[Call]) -> None:
        talk, unread, said, table = self._talk, self._unread, self._said, self._reader.table
        if self._mind.confiding.on and tell_of_harm(made):  # whichever reply it gets, the turn is private
            self._mind.confiding.go_on(said)
        made = safest(made)
        line = self._unsaid.replace(talk.owed.asks, "") if talk.owed else ""
        if not self._cutting_in:
            self._floor.end_line()
        self._unread, talk.owed = [], None
        self._reader.answered(made)
        self._last_made, self._last_made_at = made, self._state.now
        reply = self._doer.apply(table, made, said, self._addressing.last_line, self._addressing.asked)
        self._addressing.asked = False
        if self._forgot:
            line = ""
        elif not self._state.rehearsing and _may_hold_a_plan(said, {table[call.name].event for call in made}):
            for each in unread:
                if not each.noticed:
                    self._mind.notice_plans(each.turn.text)
        if self._late and not reply.part:  # an errand was over at once
            reply.more = False
        if reply.lines or not reply.more:
            self._briefing.did([] if self._forgot else made)
        lines = " ".join([line, *reply.lines]).strip()
        lines = lines.replace(". Okay, I", ". I").replace(". Okay, your", ". Your")
        if lines or reply.more:
            owed = Owed(self._state.now, lines, reply.more, must_be_heard=reply.must_be_heard)
            talk.owed = replace(
                owed,
                outside=reply.outside,
                question=reply.part,
                hint=reply.hint,
                asks=reply.asks,
                sources=reply.sources,
            )
