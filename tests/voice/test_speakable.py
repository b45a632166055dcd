import json
from pathlib import Path

import pytest

from assistant.voice.sentences import Sentences
from assistant.voice.speakable import readable, speakable

CASES = (Path(__file__).parents[1] / "cases/speakable.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES], ids=lambda case: case["text"])
def test_reported_faults_stay_mended(case):
    stream = Sentences()
    pieces = stream.feed(case["text"]) + stream.flush()
    for said in (speakable(case["text"]), " ".join(map(speakable, pieces))):
        assert all(kept in said for kept in case.get("keeps", []))
        assert not any(dropped in said for dropped in case.get("drops", []))
    assert len(pieces) == case.get("sentences", len(pieces))


@pytest.mark.parametrize(
    "prose",
    [
        "It's 3.5% of $20 (roughly) — isn't it?",
        "Well...  “maybe”, and/or C# at -5 °C; a < b > c.",
        "Ça va ? Très bien !",
        "1. Breathe in.",
        "Take a break (smiling helps).",
        "你好，世界。",
    ],
)
def test_ordinary_prose_is_untouched(prose):
    assert speakable(prose) == readable(prose) == prose


@pytest.mark.parametrize(
    ("text", "said", "shown"),
    [
        ("## A ***big*** _idea_", "A big idea", "A big idea"),
        ("**Half of a pair.", "Half of a pair.", "Half of a pair."),
        ("> * quoted\n---\n- [x] done", "quoted\ndone", "quoted\n\ndone"),
        ("*smiles warmly* Hello.", "Hello.", "Hello."),
        ("Right. *adjusts glasses* Go on (laughs).", "Right. Go on.", "Right. Go on."),
        ("*humming quietly* Good news.", "Good news.", "Good news."),
        ("She *smiles* a *lot*.", "She smiles a lot.", "She smiles a lot."),
        ("*Really*", "Really", "Really"),
        ("Good 👨‍👩‍👧👍🏽! :)", "Good!", "Good 👨‍👩‍👧👍🏽! :)"),
        ("2*3*4 or x * y", "2 times 3 times 4 or x times y", "2*3*4 or x * y"),
        ("**2 * 3** is 2 ** 3", "2 times 3 is 2 to the power of 3", "2 * 3 is 2 ** 3"),
        ("See [it](https://a.test/_b_(c)).", "See it.", "See it (https://a.test/_b_(c))."),
        ("Look (www.a.test/x_y), then rest.", "Look, then rest.", "Look (www.a.test/x_y), then rest."),
        ("Call `__init__` now", "Call init now", "Call __init__ now"),
        ("```py\n# a *b*\n  c\n```", "", "# a *b*\n  c"),
        ("```\nnever closed", "", "never closed"),
        ("<b>hi</b>", "hi", "<b>hi</b>"),
        ("| tea | 2 |\n|---|---|", "tea, 2", "tea, 2"),
        ("🎉 ...", "", "🎉 ..."),
    ],
)
def test_the_voice_gets_words_and_the_page_keeps_symbols(text, said, shown):
    assert (speakable(text), readable(text)) == (said, shown)


def test_multiplication_is_said_in_the_voices_language():
    assert speakable("2 * 3", "de_DE") == "2 mal 3"


@pytest.mark.parametrize("unit", ["*", "[", "[](", "`", "_ ", " ", "<", "(", "- ", "|", "\n", "👨\u200d"])
def test_a_flood_of_marks_says_nothing(unit):
    assert speakable(unit * 50_000) == ""
