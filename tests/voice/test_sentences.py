import random

import pytest

from assistant.voice.sentences import Sentences

SPLITS = [
    ["Dr. Lee paid $3.14 in 1980.", "It was cheap.", "Bye."],
    ["Meet at 3 p.m. Friday.", "Or at 4 p.m.", "Bring tea, e.g. Assam."],
    ["J. A. Smith left the U.S. Navy.", "So did I.", "Then we met on St. Mark's Square."],
    ["No.", "It is No. 5, I said no.", "Really?!", "Yes."],
    ["Steps: 1. Sit 2. Breathe.", "3. Rest."],
    ["See https://a.test/b.c?d=e.", "Then rest."],
    ["Well... maybe…", "Fine."],
    ['"Why?" she asked.', '"Because."', "(It was late.)", "**Go!**", "Now."],
    ["Read [Stop. Think! Go](https://a.test/x) first.", "*nods. smiles* Run `a. b` now."],
    ["你好。", "他说「好！」", "再见"],
    ["Try:", "```py\na = 1. \n\nb = 2\n```", "Done."],
    ["2 * 3 is 6.", "Use snake_case.", "Good."],
]


def split(*chunks):
    stream = Sentences()
    return [piece for chunk in chunks for piece in stream.feed(chunk)] + stream.flush()


@pytest.mark.parametrize("sentences", SPLITS, ids=lambda sentences: sentences[0])
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert split(text) == split(*text) == sentences


def test_each_line_is_a_sentence():
    assert split("Buy:\r\n- eggs\n\n- milk etc.\nok") == ["Buy:", "- eggs", "- milk etc.", "ok"]


@pytest.mark.parametrize("text", ["Ready? ", "Go! ", "It works. ", "No. ", "It was 1980. "])
def test_a_plain_end_does_not_wait_for_the_next_word(text):
    assert Sentences().feed(text) == [text.strip()]


@pytest.mark.parametrize("unit", ["on and on ", "and so on, ", "很长", "[a b](https://a.test) "])
def test_a_run_on_is_broken_between_its_parts(unit):
    pieces = split(unit * 400)
    assert all(200 < len(piece) <= 325 for piece in pieces[:-1])
    assert len(pieces) > 1
    assert all(piece.count("[") == piece.count(")") for piece in pieces)


def test_no_chunking_or_phrase_loses_or_repeats_text():
    dice = random.Random(1)
    parts = [*" ".join(sum(SPLITS, [])).split(" "), "\n", "```", "*", "[", "~~~", "—"]  # noqa: RUF017
    for _ in range(200):
        chunks = [dice.choice(parts) + dice.choice(["", " ", " "]) for _ in range(dice.randrange(90))]
        assert split(*chunks) == split("".join(chunks))
        stream, pieces = Sentences(), []
        for chunk in chunks:
            pieces += [*stream.feed(chunk), stream.phrase(3) or ""]
        assert "".join("".join(pieces + stream.flush()).split()) == "".join("".join(chunks).split())


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Well,", None),
        ("Of course,", "Of course,"),
        ("Oh dear, poor you, that", "Oh dear, poor you,"),
        ("Good morning.", "Good morning."),
        ("You could walk to", "You could walk"),
        ("You could walk to the ", "You could walk"),
        ("You could walk ho", None),
        ("You could walk home no", "You could walk home"),
        ("You could walk home now bec", "You could walk home now"),
        ("You could really try your ", "You could really try"),
        ("It costs 1,", None),
        ("It costs 3.", None),
        ("It really should take 25 ", "It really should take"),
        ("You should ask Dr.", None),
        ("You should really ask Dr. Mary ", "You should really ask"),
        ("Please do read [the long, good guide to ", "Please do read"),
        ("**First of all, go to ", None),
        ("*smiles at you* Well,", None),
        ("Go see https:", None),
        ("Go see https://a.", None),
        ("```\nfor a, b in c: ", None),
        ("好的没问题，我", "好的没问题，"),
    ],
)
def test_a_phrase_ends_at_a_natural_break(text, phrase):
    stream = Sentences()
    assert stream.feed(text) == []
    assert stream.phrase(3) == phrase


def test_the_sentence_goes_on_after_a_phrase():
    stream = Sentences()
    stream.feed("Of course, ")
    assert stream.phrase(3) == "Of course,"
    assert stream.phrase(3) is None
    assert stream.feed("12. Next") == ["12."]
    assert stream.flush() == ["Next"]
    assert stream.flush() == []
