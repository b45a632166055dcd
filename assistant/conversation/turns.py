"""The user's side of the talk: from the first sound of their voice to the end of the turn."""

from collections.abc import Callable

from assistant.conversation.answering import Answering
from assistant.conversation.display import Display
from assistant.conversation.floor import Floor, is_echo, names
from assistant.conversation.prompt import Prompt
from assistant.conversation.talk import Talk
from assistant.initiative.mind import Mind

_QUESTION_TAIL = 1.0  # seconds before the end of its question from which "yeah" is the answer
_ECHO_TAIL = 0.5  # seconds for which a room still carries a line that has ended


class Turns:
    def __init__(
        self,
        talk: Talk,
        answering: Answering,
        mind: Mind,
        prompt: Prompt,
        floor: Floor,
        display: Display,
        stir: Callable[[str, bool], None],
        drafts: bool,
        reads_ahead: bool,
    ) -> None:
        """`stir` wakes it, given why and whether there is something new to dream about."""
        self._talk, self._answering, self._mind, self._state = talk, answering, mind, mind.state
        self._prompt, self._floor, self._display = prompt, floor, display
        self._stir, self._drafts, self._reads_ahead = stir, drafts, reads_ahead

    def voice_began(self) -> None:
        floor, talk, current = self._floor, self._talk, self._talk.current
        if not self._state.talking:
            self._state.voice(True)
            floor.began, floor.answering, floor.over = self._state.now, False, None
            self._prompt.notice()
            if current and current.released:
                floor.over = current.text
                left = current.playback.length - current.playback.position(self._state.now)
                floor.answering = not current.writing and current.text.endswith("?") and left < _QUESTION_TAIL
            elif self._state.now - floor.line_ended < _ECHO_TAIL:
                floor.over, floor.answering = floor.last_line, True
        if talk.firm:
            return
        if current and current.released:
            current.pause(True, self._state.now)  # until the words show whether this is an interruption
        else:
            talk.drop()
            self.read_ahead(self._display.showing["partial"])

    def words_so_far(self, text: str, paused: bool) -> None:
        talk, over = self._talk, self._floor.over
        meant = text and self._floor.meant_for_it(text, whole=paused)
        if meant or not (over and (talk.current or is_echo(text, over))):  # a rule needs no name
            self._mind.overhear(text)
        if not meant:
            if paused and talk.current:
                talk.current.pause(False, self._state.now)
            return
        self._stir("you spoke", False)
        self._display.show("partial", text)
        if talk.firm:
            return
        talk.cut()
        if paused and self._drafts and not self._mind.limits and self._answering.needs_model(text):
            talk.draft(text)
        else:
            self.read_ahead(text)

    def voice_ended(self) -> None:
        self._state.voice(False)
        self._mind.end_turn()
        self._display.show("partial", "")
        if (current := self._talk.current) and current.released:
            current.pause(False, self._state.now)
        else:
            self._talk.drop()

    def take(self, text: str, spoken: bool) -> None:
        floor, mind, talk = self._floor, self._mind, self._talk
        if spoken and not floor.meant_for_it(text):
            self.voice_ended()
            return
        draft = talk.current if spoken and talk.draft_of == text else None
        if not (draft or talk.cutting_in):
            talk.cut()
        if not self._state.talking:
            self._prompt.notice()
        self._stir("you spoke", True)
        turn = mind.consider(text)  # before the memory has it, and takes it for a correction
        time, stored = mind.life.wall(), mind.life.heard(text, spoken)
        self._display.send("heard", text=text, **({} if stored else {"stored": False}))
        self._prompt.heard(text, time)
        mind.hear(turn, spoken)
        if spoken:
            self._state.voice(False)
            floor.over, self._display.showing["partial"] = None, ""
            floor.unnamed = 0 if names(text, floor.name) else floor.unnamed + 1
        self._display.showing["error"] = ""
        self._answering.begin(turn, spoken, draft)

    def read_ahead(self, words: str) -> None:
        if self._reads_ahead:
            self._talk.ask(self._prompt.read_ahead(words))
