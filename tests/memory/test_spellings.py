from itertools import permutations

import pytest

from assistant.memory.rewording import rewording
from assistant.memory.spellings import Fit, Wanted


@pytest.mark.parametrize(
    "spellings",
    [
        ("62k", "$62,000", "62000", "sixty-two thousand", "62 thousand", "62 grand", "£62K", "sixty two k"),
        ("1.5m", "1,500,000", "1.5 million"),
        ("4821", "four eight two one", "48 21", "4-8-2-1", "forty-eight twenty-one", "٤٨٢١"),
        ("07700 900123", "07700900123"),
        ("flat 12", "Flat twelve"),
        ("Zoë", "zoe"),
    ],
)
def test_each_spelling_finds_the_others(spellings):
    pairs = permutations(spellings, 2)
    assert [(a, b) for a, b in pairs if Wanted(a).fit(f"It was {b}, I think.") is not Fit.WHOLE] == []


@pytest.mark.parametrize(
    ("wanted", "text", "fit"),
    [
        ("Ben", "housing benefit", Fit.INSIDE),
        ("Ben", "The benefit is Ben's.", Fit.WHOLE),
        ("62k", "162k", Fit.INSIDE),
        ("62k", "162,000 or 62,000,000 or 62 or 62 kg", Fit.NONE),
        ("12", "one, two", Fit.NONE),
        ("C++", "vitamin C", Fit.NONE),
        ("花子", "娘は花子です", Fit.WHOLE),
        ("Ben", "私はBenです", Fit.WHOLE),
        ("राम", "रामायण", Fit.INSIDE),
        ("62k", "9" * 6000 + "k", Fit.NONE),
    ],
    ids=lambda each: ascii(each)[:20],
)
def test_whole_words_are_told_from_parts(wanted, text, fit):
    assert Wanted(wanted).fit(text) is fit


def test_a_correction_changes_whole_words_only():
    reword = rewording("Remind me to call Ben, the vet", "Remind me to call Bea, the vet.")
    assert reword("to call ben about the benefit") == "to call Bea about the benefit"
