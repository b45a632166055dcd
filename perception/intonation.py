"""Smart Turn, which judges from the sound of a voice whether it has finished. It also hears an "um"."""

from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor

from perception.percepts import Samples
from perception.vad import RATE

WINDOW = 8 * RATE  # samples, the only length that the model takes
_BANDS = 80


class Intonation:
    def __init__(self, model: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 2
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # it would starve the model
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._features = FeatureExtractor(_BANDS)

    def __call__(self, audio: Samples) -> float:
        """The probability that the turn is over at the end of this audio."""
        audio = np.pad(audio[-WINDOW:], (max(0, WINDOW - len(audio)), 0))
        levelled = (audio - audio.mean()) / np.sqrt(audio.var() + 1e-7)
        features = self._features(levelled, padding=0)[None].astype(np.float32)
        return float(self._session.run(None, {"input_features": features})[0].item())
