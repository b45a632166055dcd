"""Whisper on a short window, which is several times quicker than its usual 30 seconds."""

from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray
from tokenizers import Tokenizer

from perception.loudness import raised
from perception.percepts import Samples
from perception.vad import RATE
from perception.words import words

_Encoded = NDArray[np.float32]  # one row for each 20 ms

_ROW = 320  # samples
_FULL_WINDOW = 30.0  # seconds
_MOST_THREADS = 4
_TOKENS_A_SECOND = 8  # more than anyone says in English, so a reading this long is a loop

# Mean log-probabilities below which a reading is taken to be made up.
_LEAST_SCORE, _LEAST_SCORE_IN_DOUBT = -1.6, -0.75
_NOT_SPEECH = 0.5  # Whisper's own probability of that, which is a doubt like the detector's


class _Care(NamedTuple):
    least_window: float  # seconds
    padding: float  # seconds of real silence after the speech
    thinning: int  # of the stored silence after that
    beams: int


_CAREFUL = _Care(8.0, 2.0, 2, 3)  # about as accurate as the full window
_ROUGH = _Care(6.0, 2.0, 2, 1)  # a quarter quicker, for words that will be read again


class Transcriber:
    def __init__(self, model: Path, language: str, threads: int) -> None:
        self._tokenizer = tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        start = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        self._prompt: list[Any] = [tokenizer.token_to_id(token) for token in start]
        if None in self._prompt:
            raise ValueError(
                f"Whisper does not know the language {language!r}. Give a code such as en or de."
            )
        threads = min(threads, _MOST_THREADS)
        self._whisper = ctranslate2.models.Whisper(str(model), compute_type="int8", intra_threads=threads)
        if not self._whisper.is_multilingual:
            del self._prompt[1:3]
        self._english = language == "en"
        self._features = FeatureExtractor(self._whisper.n_mels)
        hiss = np.random.default_rng(0).normal(0, 0.02, RATE).astype(np.float32)
        self._silence = self._encode(hiss, _FULL_WINDOW)

    def read(self, audio: Samples, in_doubt: bool, rough: bool = False) -> str:
        """The words in up to 30 s of audio, or "". `in_doubt`: the detector was not sure of a voice."""
        audio = raised(audio)
        seconds, care = len(audio) / RATE, _ROUGH if rough else _CAREFUL
        encoded = self._encode(audio, min(max(care.least_window, seconds + care.padding), _FULL_WINDOW))
        limit = 8 + int(seconds * _TOKENS_A_SECOND * (1 if self._english else 3))
        text, result = self._decode(self._padded(encoded, care.thinning), limit, care.beams)
        if len(result.sequences_ids[0]) >= limit - 1 or _repeats_itself(text):
            if rough:
                return ""
            text, result = self._decode(self._padded(encoded, 1), limit, care.beams)
        in_doubt |= result.no_speech_prob > _NOT_SPEECH
        count = len(result.sequences_ids[0])
        score = result.scores[0] * count / (count + 1)  # the sum includes the end mark, so the mean should
        return text if score >= (_LEAST_SCORE_IN_DOUBT if in_doubt else _LEAST_SCORE) else ""

    def _encode(self, audio: Samples, window: float) -> _Encoded:
        size = int(window * RATE) // _ROW * _ROW
        features = self._features(np.pad(audio[:size], (0, max(0, size - len(audio)))), padding=0)
        encoded: _Encoded = np.array(self._whisper.encode(_view(features), to_cpu=True))[0]
        return encoded

    def _padded(self, encoded: _Encoded, thinning: int) -> _Encoded:
        """Without the long silence it was trained to find after speech, the decoder starts over and loops.

        Silence always encodes much alike, so a stored one will do, and every other row of it is enough.
        """
        return np.concatenate([encoded, self._silence[len(encoded) :: thinning]])

    def _decode(self, encoded: _Encoded, limit: int, beams: int) -> tuple[str, Any]:
        result = self._whisper.generate(
            _view(encoded),
            [self._prompt],
            beam_size=beams,
            max_length=min(max(2 * limit, len(self._prompt) + limit), 448),  # it writes half of this at most
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        return self._tokenizer.decode(result.sequences_ids[0]).strip(), result


def _repeats_itself(text: str) -> bool:
    said = words(text)
    runs = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    return len(set(runs)) < len(runs) or (1 < len(said) < 8 and len(set(said)) <= len(said) / 2)


def _view(array: NDArray[np.float32]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array[None]))
