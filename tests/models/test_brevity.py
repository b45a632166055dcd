"""A reply ends after so many sentences, however it is cut into pieces."""

import pytest
from story import Story

from assistant.models.brevity import at_most


@pytest.mark.parametrize("size", [1, 3, 500])
@pytest.mark.parametrize(
    ("kept", "rest"),
    [
        ("say: That's great! I hope it goes well. Tell me how it went.", " And bring a coat."),
        ("say: You should ask Dr. Lee about it. It costs 3.50 at St. Paul's today.", " Do go."),
        ("say: This is the only one.", ""),
    ],
)
def test_interjections_and_abbreviations_do_not_count(kept, rest, size):
    text = kept + rest
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    assert "".join(at_most(2, pieces)).strip() == kept


@pytest.mark.parametrize(
    ("turn", "most"),
    [
        ("I repainted the shed today.", 2),
        ("What's my sister's name?", 2),
        ("Draft an email to my boss.", None),
        ("I'd like a story.", None),
        ("What are the steps to reset my router?", None),
    ],
)
def test_only_a_turn_that_needs_little_gets_a_short_reply(turn, most):
    story = Story()
    story.types(0, turn)
    story.until(1)
    assert story.model.requests[0].sentences == most
