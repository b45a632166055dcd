"""Sentences as vectors: MiniLM in ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from assistant.messages import Problem
from assistant.models.downloads import Progress, fetch

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # stored vectors are this model's: another needs a new schema version
_WEIGHTS = "onnx/model_quantized.onnx"
_MOST_TOKENS = 128  # the length it was trained on
_MOST_CHARACTERS = 2000  # more than those tokens can hold, so that a long text is not tokenised for nothing
_DIMENSIONS = 384


class Embedder:
    """Call it with texts for one unit vector each. Calls may come from several threads."""

    def __init__(self, progress: Progress) -> None:
        folder = fetch(_REPOSITORY, [_WEIGHTS, "tokenizer.json"], progress)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                str(folder / _WEIGHTS), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # both libraries raise bare exceptions
            raise Problem(f"Could not load the memory's model. Delete {folder} to fetch it again.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One at a time: a batch is quantised as a whole, which would make a vector depend on its company.
        return np.array([self._one(text) for text in texts], np.float32).reshape(-1, _DIMENSIONS)

    def _one(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)
