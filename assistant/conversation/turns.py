"""The user's side of the talk: from the first sound of their voice to the end of the turn."""

from assistant.conversation.addressing import Addressing
from assistant.conversation.answering import Answering
from assistant.conversation.briefing import Briefing
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor, Move, State
from assistant.conversation.talk import Talk
from assistant.initiative.mind import Mind
from assistant.initiative.sleep import Sleep


class Turns:
    def __init__(
        self,
        floor: Floor,
        talk: Talk,
        answering: Answering,
        addressing: Addressing,
        briefing: Briefing,
        mind: Mind,
        sleep: Sleep,
        display: Display,
        drafts: bool,
    ) -> None:
        self._floor, self._talk, self._answering, self._addressing = floor, talk, answering, addressing
        self._briefing, self._mind, self._sleep, self._display = briefing, mind, sleep, display
        self._state, self._life, self._drafts = mind.state, mind.life, drafts

    def voice_began(self) -> None:
        self._state.sound(True)
        if not self._state.talking:
            self._addressing.voice_began(self._floor.spoken_line, self._state.now)
            self._briefing.notice()
        self._floor.hear(Move.VOICE)
        if self._floor.state is State.LISTENING:
            self._briefing.read_ahead(self._display.showing["partial"])

    def words_so_far(self, text: str, paused: bool) -> None:
        floor, addressing = self._floor, self._addressing
        if paused:
            self._state.sound(False)
        meant = text and addressing.meant_for_it(text, whole=paused)
        if meant or not addressing.may_be_its_own(text, speaking=bool(floor.line)):  # a rule needs no name
            self._mind.overhear(text)
        if not meant:
            if paused:
                floor.hear(Move.BACKCHANNEL)
                addressing.went_on = False
            return
        self._sleep.note_activity("you spoke")
        self._display.show("partial", text)
        if floor.state is State.CUTTING_IN:
            return
        self._talk.cut()
        may_draft = paused and self._drafts and floor.may(Move.DRAFT) and not self._mind.limits
        if may_draft and self._answering.needs_model(text):
            self._talk.draft(text)
        else:
            self._briefing.read_ahead(text)

    def voice_ended(self) -> None:
        self._floor.hear(Move.NO_TURN)
        self._addressing.went_on = False
        self._mind.end_turn()
        self._display.show("partial", "")

    def take(self, text: str, spoken: bool) -> None:
        if spoken and not self._addressing.meant_for_it(text):
            self.voice_ended()
            return
        drafted = spoken and self._talk.draft_of == text
        if not (drafted or self._floor.state is State.CUTTING_IN):
            self._talk.cut()
        if not self._state.talking:
            self._briefing.notice()
        self._sleep.note_activity("you spoke", news=True)
        turn = self._mind.consider(text)  # before the memory has it, and takes it for a correction
        time, stored = self._life.wall(), self._life.heard(text, spoken)
        self._display.heard(text, spoken, stored)
        self._briefing.heard(text, time)
        self._mind.hear(turn, spoken)
        if spoken:
            self._floor.hear(Move.TURN)
            self._addressing.turn_ended(text, self._state.now)
        self._answering.begin(turn, spoken, drafted)
        self._addressing.went_on = False
