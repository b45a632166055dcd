"""Choosing a voice by name and language, and fetching it."""

import json
import re
from pathlib import Path
from typing import Any, Protocol

from assistant.messages import Problem
from assistant.models.downloads import Progress, fetch
from assistant.voice.speakable import family

GTTS_NOTICE = "The gtts voice sends everything the companion says to Google, and needs the internet."

_REPOSITORY = "rhasspy/piper-voices"
_VOICE_ID = re.compile(r"(?P<locale>(?P<family>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")
# The first of each is the default. Any other language takes its default from the hub's catalogue.
_SUGGESTED = {
    "en": ["en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium", "en_GB-cori-medium"],
    "de": ["de_DE-thorsten-medium", "de_DE-kerstin-medium"],
    "es": ["es_ES-davefx-medium", "es_MX-ald-medium"],
    "fr": ["fr_FR-siwis-medium", "fr_FR-tom-medium"],
    "it": ["it_IT-paola-medium", "it_IT-serena-medium"],
    "pt": ["pt_BR-faber-medium", "pt_PT-tugão-medium"],
    "zh": ["zh_CN-huayan-medium"],  # the others need a phonemiser that Piper does not install
}
LANGUAGES = (*_SUGGESTED, "nl", "pl", "ru", "sv", "tr", "uk")  # on the page; --language takes any
_QUALITIES = ["medium", "low", "high", "x_low"]  # best first: "high" is too slow for conversation


class Voice(Protocol):
    name: str

    def speak(self, text: str, pace: float = 1.0) -> tuple[bytes, int]:
        """16-bit mono PCM and its rate. It is empty if there is nothing to say; failure is a Problem.

        A `pace` above 1 is faster, in a voice that can vary it.
        """


def load_voice(name: str | None, language: str, progress: Progress) -> Voice:
    """A warm voice: the language's default, a Piper voice id, the path of an .onnx file, or "gtts"."""
    if name == "gtts":
        from assistant.voice.google import GoogleVoice

        return GoogleVoice(language)

    from assistant.voice.piper import PiperVoice

    name = name or _default(language, progress)
    if name.endswith(".onnx"):
        return PiperVoice(name, Path(name).expanduser())
    parts = _VOICE_ID.fullmatch(name)
    if not parts:
        raise Problem(f"There is no voice {name!r}: use an id like en_US-john-medium, an .onnx file or gtts.")
    model = "/".join([*parts.group("family", "locale", "speaker", "quality"), f"{name}.onnx"])
    return PiperVoice(name, fetch(_REPOSITORY, [f"{model}.json", model], progress) / model)


def voice_names(language: str) -> list[str]:
    """A few local voices to offer, the default first. Whoever shows them adds the one in use."""
    return list(_SUGGESTED.get(family(language), []))


def speaks(voice: str | None, language: str) -> bool:
    """Only a Piper id tells its language; any other voice is taken on trust."""
    parts = _VOICE_ID.fullmatch(voice or "")
    return not parts or parts["family"] == family(language)


def _default(language: str, progress: Progress) -> str:
    if suggested := voice_names(language):
        return suggested[0]
    path = fetch(_REPOSITORY, ["voices.json"], progress) / "voices.json"
    catalogue: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    fitting = [
        (voice["num_speakers"] > 1, _QUALITIES.index(voice["quality"]), name)
        for name, voice in catalogue.items()
        if voice["language"]["family"] == family(language) and voice["quality"] in _QUALITIES
    ]
    if not fitting:
        raise Problem(f"Piper has no voice for {language!r}: give --voice an .onnx file, or gtts.")
    return min(fitting)[-1]
