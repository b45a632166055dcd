"""What holds for the floor's state machine after any run of moves."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.conversation.floor import MOVES, Floor, Move, State
from assistant.conversation.utterance import Utterance
from assistant.initiative.situation import Situation

USERS = (Move.VOICE, Move.BACKCHANNEL, Move.NO_TURN, Move.TURN)


def line(number, stopped):
    return Utterance(number, "reply", lambda event: None, None, "en", lambda: stopped.append(number))


@given(st.lists(st.sampled_from([*Move, "end"]), max_size=30))
def test_there_is_one_line_at_most_and_a_voice_always_gets_through(moves):
    floor, given_out, stopped = Floor(situation := Situation()), [], []
    for number, move in enumerate(moves):
        before = floor.state
        if move == "end":
            floor.end_line()
        elif move in USERS:
            floor.hear(move)
        elif floor.may(move):
            floor.give(move, line(number, stopped))
            given_out.append(number)
        else:
            with pytest.raises(ValueError, match="not allowed"):
                floor.give(move, line(number, stopped))
            assert floor.state is before

        assert stopped == (given_out[:-1] if floor.line else given_out)
        assert (floor.line is None) == (floor.state in (State.FREE, State.LISTENING))
        assert floor.line or situation.talking == (floor.state is State.LISTENING)
        assert not floor.line or floor.line.playback.paused == (floor.state is State.PAUSED)
        if move is Move.VOICE:
            assert floor.state in (State.LISTENING, State.PAUSED) or before is State.CUTTING_IN
        if before is State.CUTTING_IN and move != "end":
            assert floor.state is State.CUTTING_IN


def test_the_architecture_page_draws_every_move():
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    drawn = [row.split() for row in page.splitlines() if " --> " in row]
    moves = {(a, name.strip(","), b.strip(":")) for a, _, b, *names in drawn for name in names}
    assert moves == {(a.name, move.name, b.name) for a, row in MOVES.items() for move, b in row.items()}
