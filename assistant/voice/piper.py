"""The local voice: a Piper model, run so that it shares the processor with the language model."""

import ctypes
import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import piper
import psutil
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from assistant.messages import Problem
from assistant.voice.pieces import gap_after, has_words, piece
from perception.percepts import Samples

_MAX_THREADS = 4  # a phrase is too small a job to split further
_LOUDNESS = 0.1  # RMS. Piper's own scaling is by peak, which makes the level jump from piece to piece
_MAX_PEAK = 0.95  # of full scale, leaving room for resampling


class PiperVoice:
    def __init__(self, name: str, model: Path) -> None:
        self.name = name
        settings = model.with_name(f"{model.name}.json")
        for path in (model, settings):
            if not path.is_file():
                raise Problem(f"{path} is missing: a Piper voice is an .onnx file beside its .onnx.json.")
        phonemes = _phoneme_data()
        try:
            config = piper.PiperConfig.from_dict(json.loads(settings.read_text(encoding="utf-8")))
            self._piper = piper.PiperVoice(_session(model), config, phonemes)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise Problem(f"{model} is not a Piper voice: download it again, or choose another.") from error
        self.speak("1, 2")  # warms the phonemiser and the model, in any language

    def speak(self, text: str, pace: float = 1.0) -> tuple[bytes, int]:
        rate = self._piper.config.sample_rate
        if not has_words(text):
            return b"", rate
        gap = gap_after(text)
        # With no mark at all the pitch falls as if the sentence were over; a comma holds it level.
        marked = text if gap else f"{text.rstrip()},"
        marked = marked.replace("[[", " ").replace("\0", " ")  # to Piper, raw phonemes and the end of text
        how = piper.SynthesisConfig(
            length_scale=self._piper.config.length_scale / pace, normalize_audio=False
        )
        try:
            sentences = [chunk.audio_float_array for chunk in self._piper.synthesize(marked, how)]
        except Exception as error:
            raise Problem(
                f"The voice {self.name} failed ({error!r:.120}): choose another --voice."
            ) from error
        gaps = [gap_after(".")] * (len(sentences) - 1) + [gap]
        return b"".join(piece(_levelled(s), rate, g) for s, g in zip(sentences, gaps, strict=False)), rate


def _phoneme_data() -> Path:
    """On Windows, espeak-ng ends the whole process if this path has a letter outside ASCII."""
    path = str(ESPEAK_DATA_DIR)
    if sys.platform == "win32" and not path.isascii():
        short = ctypes.create_unicode_buffer(1024)
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
        if not (short.value and short.value.isascii()):  # a disk need not keep short names
            raise Problem(f"The voice cannot run from {path}. Move Pipeup to a folder such as C:\\Pipeup.")
        path = short.value
    return Path(path)


def _levelled(samples: Samples) -> Samples:
    peak = float(np.abs(samples).max(initial=0))
    loudness = float(samples.std())
    return samples * min(_LOUDNESS / loudness, _MAX_PEAK / peak) if loudness else samples


def _session(model: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_MAX_THREADS, psutil.cpu_count(logical=False) or 1)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # it would starve the model
    options.enable_cpu_mem_arena = False  # an arena keeps the memory of the longest sentence for good
    options.enable_mem_pattern = False  # every piece has a different length
    # The higher levels nearly double the time to load, and speak no faster.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.log_severity_level = 4  # failures arrive as one Problem instead
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
