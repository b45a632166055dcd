"""Who is speaking, who is about to, and what may happen next. docs/architecture.md draws it."""

from enum import Enum, auto

from assistant.conversation.utterance import Utterance
from assistant.initiative.situation import Situation


class State(Enum):
    FREE = auto()
    LISTENING = auto()  # the user is talking
    DRAFTING = auto()  # they have paused, and an answer is being prepared in case they have finished
    CONSIDERING = auto()  # a thought or a remark is being written, and may never be spoken
    SPEAKING = auto()
    PAUSED = auto()  # a voice began over the line, and its words will show whether that interrupts
    CUTTING_IN = auto()  # the line is spoken over the user, whose voice does not stop it


class Move(Enum):
    # The user's.
    VOICE = auto()
    BACKCHANNEL = auto()  # the words so far, such as "mm-hmm", are no turn
    NO_TURN = auto()  # the voice ended without one
    TURN = auto()
    # The companion's.
    DRAFT = auto()
    CONSIDER = auto()
    SPEAK = auto()
    CUT_IN = auto()


# A move of the user's that is not listed changes nothing. One of the companion's is refused.
# A line can also end in any state, which leaves the floor FREE, or LISTENING if the user is talking.
MOVES = {
    State.FREE: {Move.VOICE: State.LISTENING, Move.CONSIDER: State.CONSIDERING, Move.SPEAK: State.SPEAKING},
    State.LISTENING: {
        Move.NO_TURN: State.FREE,
        Move.TURN: State.FREE,
        Move.DRAFT: State.DRAFTING,
        Move.CONSIDER: State.CONSIDERING,
        Move.SPEAK: State.SPEAKING,  # the answer to a typed turn
        Move.CUT_IN: State.CUTTING_IN,
    },
    State.DRAFTING: {Move.VOICE: State.LISTENING, Move.NO_TURN: State.FREE, Move.SPEAK: State.SPEAKING},
    State.CONSIDERING: {
        Move.VOICE: State.LISTENING,
        Move.CONSIDER: State.CONSIDERING,
        Move.SPEAK: State.SPEAKING,
    },
    State.SPEAKING: {Move.VOICE: State.PAUSED, Move.SPEAK: State.SPEAKING},
    State.PAUSED: {
        Move.BACKCHANNEL: State.SPEAKING,
        Move.NO_TURN: State.SPEAKING,
        Move.SPEAK: State.PAUSED,
    },
    State.CUTTING_IN: {},
}
_WITHOUT_A_LINE = (State.FREE, State.LISTENING)
_ALOUD = (State.SPEAKING, State.PAUSED, State.CUTTING_IN)


class Floor:
    """It holds the companion's one line, and stops any line that loses the floor."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.state = State.FREE
        self.line: Utterance | None = None

    @property
    def spoken_line(self) -> Utterance | None:
        """The line, if it has leave to be heard."""
        return self.line if self.state in _ALOUD else None

    def may(self, move: Move) -> bool:
        return move in MOVES[self.state]

    def hear(self, move: Move) -> None:
        """Takes a move of the user's."""
        if move is not Move.BACKCHANNEL:
            self._situation.voice(move is Move.VOICE)
        state = MOVES[self.state].get(move, self.state)
        self._enter(state, None if state in _WITHOUT_A_LINE else self.line)

    def give(self, move: Move, line: Utterance) -> None:
        """Gives the floor to a line, which may be the one that is already waiting."""
        if not self.may(move):
            raise ValueError(f"{move.name} is not allowed while the floor is {self.state.name}")
        self._enter(MOVES[self.state][move], line)

    def end_line(self) -> None:
        self._enter(State.LISTENING if self._situation.talking else State.FREE, None)

    def _enter(self, state: State, line: Utterance | None) -> None:
        if self.line and self.line is not line:
            self.line.stop()
        self.state, self.line = state, line
        if line:
            line.pause(state is State.PAUSED, self._situation.now)
