"""Whisper on a short window, which is several times quicker than its usual 30 seconds."""

from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray
from tokenizers import Tokenizer

from perception.percepts import Samples
from perception.vad import RATE
from perception.words import words

_Encoded = NDArray[np.float32]  # one row for each 20 ms

_ROW = 320  # samples
FULL_WINDOW = 30.0  # seconds
_PADDING = 3.0  # seconds of silence after the speech; with less, Whisper loses its place
_MOST_THREADS = 4
_TOKENS_A_SECOND = 8  # more than anyone says in English, so a reading this long is a loop
_PEAK, _MOST_GAIN = 0.5, 20.0  # quiet speech is raised to this peak, but hiss is not
# A reading is made up if Whisper doubts both that this is speech and the words it chose.
_NOT_SPEECH, _UNSURE, _GUESSING = 0.3, -0.8, -1.4


class Transcriber:
    def __init__(self, model: Path, language: str, threads: int, padding: float = _PADDING) -> None:
        self._tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        start = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        self._prompt = [self._tokenizer.token_to_id(token) for token in start]
        if None in self._prompt:
            raise ValueError(
                f"Whisper does not know the language {language!r}. Give a code such as en or de."
            )
        threads = min(threads, _MOST_THREADS)
        self._whisper = ctranslate2.models.Whisper(str(model), compute_type="int8", intra_threads=threads)
        if not self._whisper.is_multilingual:
            del self._prompt[1:3]
        self._features = FeatureExtractor(self._whisper.n_mels)
        self._padding = padding
        self._rate = _TOKENS_A_SECOND * (1 if language == "en" else 3)  # other scripts take more tokens
        hiss = np.random.default_rng(0).normal(0, 0.02, RATE).astype(np.float32)
        self._silence = self._encode(hiss, FULL_WINDOW)

    def __call__(self, audio: Samples) -> str:
        """The words in up to 30 s of audio, or "" if there are none."""
        audio = audio * np.float32(np.clip(_PEAK / (np.abs(audio).max() + 1e-9), 1, _MOST_GAIN))
        seconds = len(audio) / RATE
        encoded = self._encode(audio, min(seconds + self._padding, FULL_WINDOW))
        text, lost = self._decode(encoded, seconds)
        if lost and len(encoded) < len(self._silence):
            # The decoder knows the speech is over by the long silence that it was trained to find after it.
            # Silence always encodes much alike, so a stored one will do.
            text, _ = self._decode(np.concatenate([encoded, self._silence[len(encoded) :]]), seconds)
        return text

    def _encode(self, audio: Samples, window: float) -> _Encoded:
        size = int(window * RATE) // _ROW * _ROW
        features = self._features(np.pad(audio[:size], (0, max(0, size - len(audio)))), padding=0)
        return np.array(self._whisper.encode(_view(features), to_cpu=True))[0]  # type: ignore[no-any-return]

    def _decode(self, encoded: _Encoded, seconds: float) -> tuple[str, bool]:
        """The text, and whether it looks as if the decoder ran past the end and began again."""
        limit = min(8 + int(seconds * self._rate), 220)
        result = self._whisper.generate(
            _view(encoded),
            [self._prompt],
            beam_size=1,
            max_length=2 * limit,  # CTranslate2 keeps half of this for a prompt
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        tokens, score = result.sequences_ids[0], result.scores[0]
        text = self._tokenizer.decode(tokens).strip()
        self.debug = text, round(score, 2), round(result.no_speech_prob, 2)
        lost = len(tokens) >= limit - 1 or _repeats_itself(text)
        made_up = score < _GUESSING or (score < _UNSURE and result.no_speech_prob > _NOT_SPEECH)
        return "" if made_up else text, lost


def _repeats_itself(text: str) -> bool:
    said = words(text)
    runs = list(zip(said, said[1:], said[2:], strict=False))
    return len(set(runs)) < len(runs) or (1 < len(said) < 7 and len(set(said)) <= len(said) / 2)


def _view(array: NDArray[np.float32]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array[None]))
