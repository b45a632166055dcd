"""How a turn feels, by VADER's English lexicon. It only nudges the mood, so a rough figure will do."""

from functools import cache

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

_MOST_READ = 600  # characters; its time grows as the square of the length
_STRONG = 0.5  # the strength of feeling from which words count as heated
_AN_EXCLAMATION = 0.3

_analyser = cache(SentimentIntensityAnalyzer)


def of(text: str) -> tuple[float, float]:
    """Its valence, from -1 to 1, and its arousal, from 0 to 1."""
    text = text[-_MOST_READ:]
    valence = float(_analyser().polarity_scores(text)["compound"])
    return valence, min(1.0, max(0.0, abs(valence) - _STRONG) + _AN_EXCLAMATION * text.count("!"))
