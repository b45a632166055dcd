"""Moonshine, which hears English several times quicker than Whisper, since it has no fixed window."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from perception.loudness import raised
from perception.percepts import Samples
from perception.vad import RATE

REPOSITORY = "onnx-community/moonshine-base-ONNX"
FILES = ["onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx", "tokenizer.json"]

_Array = NDArray[np.float32]

_START, _END = 1, 2  # tokens
_MOST_THREADS = 4
_TOKENS_A_SECOND = 8  # more than anyone says, so a reading this long is a loop
_PADDING = RATE * 2 // 5  # samples of silence after the speech, without which it says a short turn twice
# Mean log-probabilities below which a reading is taken to be made up.
_LEAST_SCORE, _LEAST_SCORE_IN_DOUBT = -1.6, -0.75
_NOT_SPEECH = 0.5  # its own probability of that, which is a doubt like the detector's
# A token of the last reading stays if it is within this of the best, in log-probability. Words that keep
# changing would have to be read again by the language model.
_GOOD_ENOUGH = 0.7
_UNSETTLED = 3  # tokens at the end of a reading, which may have been cut off in the middle of a word


class Moonshine:
    def __init__(self, model: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(threads, _MOST_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # it would starve the model
        options.add_session_config_entry("session.disable_quant_qdq", "1")  # or each token unpacks a table
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # no two readings are one length
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(str(model / name), options, ["CPUExecutionProvider"])
            for name in FILES[:2]
        )
        self._tokenizer = Tokenizer.from_file(str(model / FILES[2]))
        self._nothing_yet = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if each.name.startswith("past")
        }
        self._last: list[int] = []
        self._last_length = 0

    def read(self, audio: Samples, in_doubt: bool, rough: bool = False) -> str:
        """The words in up to 30 s of audio, or "". `in_doubt`: the detector was not sure of a voice."""
        guess = self._last[:-_UNSETTLED] if len(audio) > self._last_length else []
        self._last_length = len(audio)
        audio = raised(audio)
        audio = np.pad(audio, (0, _PADDING))
        encoded = self._encoder.run(None, {"input_values": audio[None]})[0]
        limit = 8 + len(audio) * _TOKENS_A_SECOND // RATE
        self._last, score, wordless = self._decode(encoded, guess, limit)
        if len(self._last) >= limit:
            self._last = _without_loop(self._last)
        least = _LEAST_SCORE_IN_DOUBT if in_doubt or wordless > _NOT_SPEECH else _LEAST_SCORE
        return self._tokenizer.decode(self._last).strip() if score >= least else ""

    def _decode(self, encoded: _Array, guess: list[int], limit: int) -> tuple[list[int], float, float]:
        """The tokens, their mean score, and the probability that there were none.

        The guess is checked in one step, so only what is new takes time.
        """
        rows, past = self._step(encoded, [_START, *guess], self._nothing_yet)
        wordless = float(np.exp(rows[0, _END]))
        rows[0, _END] = -np.inf  # it sometimes gives up on clear speech, so its best try is scored instead
        tokens: list[int] = []
        scores: list[float] = []
        for token, row in zip(guess, rows, strict=False):
            if row[token] < row.max() - _GOOD_ENOUGH:
                break
            tokens.append(token)
            scores.append(row[token])
        past = {
            name: kept[:, :, : len(tokens) + 1] if "decoder" in name else kept for name, kept in past.items()
        }
        row = rows[len(tokens)]
        while (token := int(row.argmax())) != _END and len(tokens) < limit:
            tokens.append(token)
            scores.append(row[token])
            (row,), past = self._step(encoded, [token], past)
        return tokens, float(np.mean([*scores, row[_END]])), wordless

    def _step(
        self, encoded: _Array, tokens: list[int], past: dict[str, _Array]
    ) -> tuple[_Array, dict[str, _Array]]:
        """The log-probabilities of what follows each token, and the decoder's state after them."""
        begun = past is not self._nothing_yet
        given = {"input_ids": [tokens], "encoder_hidden_states": encoded, "use_cache_branch": [begun]}
        logits, *states = self._decoder.run(None, given | past)
        shifted = logits[0] - logits[0].max(axis=1, keepdims=True)
        rows = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        # What it has worked out about the sound is only given back by the first step.
        new = zip(past, states, strict=True)
        return rows, {name: past[name] if begun and "encoder" in name else state for name, state in new}


def _without_loop(tokens: list[int]) -> list[int]:
    """Up to where its last few tokens first came."""
    tail = tokens[-_UNSETTLED:]
    return tokens[: next(at for at in range(len(tokens)) if tokens[at : at + len(tail)] == tail) + 1]
