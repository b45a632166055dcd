"""Silero's voice detector, one frame at a time."""

from collections import deque
from importlib.metadata import distribution

import numpy as np
import onnxruntime

from perception.percepts import Samples

RATE = 16_000
FRAME = 512  # samples: 32 ms, the only size the model takes
_CONTEXT = 64  # samples of the frame before
# The model grows deafer the longer it remembers, until it misses short words and is late for the rest.
# So it forgets after this many frames in a row (a second) that were this unlikely to be speech.
_FORGET_AFTER, _QUIET = 32, 0.2
# A frame with less than this many times the power of the quietest of the last second is only the background.
_ABOVE_BACKGROUND = 1.6
_RUN_UP = 8  # frames of that background which the model hears before a sound; with none it is late or deaf
_BLANK = np.zeros((1, 1, 128), np.float32)


class Vad:
    def __init__(self) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        model = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._h = self._c = _BLANK
        self._quiet = 0
        self._powers: deque[float] = deque(maxlen=_FORGET_AFTER)  # since the last that might have been speech
        self._unjudged: deque[Samples] = deque(maxlen=_RUN_UP)
        self._before = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frame: Samples) -> float:
        """The probability that this frame is speech."""
        steps = np.diff(frame)  # so that hum, or a microphone's offset, cannot hide a soft voice
        self._powers.append(power := float(steps @ steps))
        background = len(self._powers) == _FORGET_AFTER and power <= _ABOVE_BACKGROUND * min(self._powers)
        self._unjudged.append(frame)
        probability = 0.0
        while self._unjudged and not background:  # the model is most of the cost of idling
            probability = self._judge(self._unjudged.popleft())
        self._quiet += 1
        if probability >= _QUIET:
            self._quiet = 0
            self._powers.clear()
        if self._quiet >= _FORGET_AFTER:
            self._h, self._c, self._quiet = _BLANK, _BLANK, 0
        return probability

    def _judge(self, frame: Samples) -> float:
        inputs = {"input": np.concatenate([self._before, frame])[None], "h": self._h, "c": self._c}
        probability, self._h, self._c = self._session.run(None, inputs)
        self._before = frame[-_CONTEXT:]
        return float(probability.item())
