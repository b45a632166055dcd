import pytest

from assistant.memory.rewording import rewording
from assistant.remembering import correcting, grounding


def test_a_number_that_was_put_right_is_left_out_of_both_turns():
    mended = correcting.mended("sorry dave lands at six not four", "dave lands at four on sunday")
    assert mended == "dave lands at on sunday. sorry dave lands at 6"


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("the doctor told mum not to drive", "mum likes to drive"),
        ("the office is probably not far", "the office is far"),
        ("dave lands at six not four", "the bus is number four"),
    ],
)
def test_a_plain_denial_or_another_subject_is_no_correction(later, earlier):
    assert not correcting.corrects(later, earlier)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("anna likes tea not coffee", "anna bought me a coffee machine"),
        ("dave lands at six not four", "dave lands at four at terminal four"),
    ],
)
def test_a_word_that_may_mean_something_else_is_never_cut_out(later, earlier):
    assert correcting.corrects(later, earlier)
    assert not correcting.mended(later, earlier)


@pytest.mark.parametrize(
    ("turn", "states"),
    [
        ("new locker at the depot number 217 right beside the toilets", True),
        ("the chimney sweep comes on thursday at ten", True),
        ("that was priya she does the books for me on fridays", True),
        ("tell me the thing about priya and the books on fridays", False),
        ("that herb i hate", False),
        ("the locker they gave me at the depot which one was it", False),
    ],
)
def test_a_statement_is_told_from_a_loose_question(turn, states):
    assert grounding.only_states(turn) == states


def test_a_question_with_an_empty_it_does_not_lean_on_the_turn_before():
    assert not grounding.leans_back("who is it i rent off")
    assert grounding.leans_back("and where is it")


def test_words_that_a_correction_cuts_leave_what_it_set():
    reword = rewording(
        "remind me to call the clinic about the biopsy at five", "remind me to call the clinic at five"
    )
    assert reword("call the clinic about the biopsy") == "call the clinic"
