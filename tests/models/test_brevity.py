"""A reply ends after so many sentences, however it is cut into pieces."""

import pytest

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
