"""Whether this computer is quick enough for a 4B model, by a test that takes a second and is done once.

Counting cores will not do, since a laptop's efficiency cores count as much as any.
"""

import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from assistant.messages import Problem
from assistant.models.downloads import once

# Two cores that score 145 GFLOPS read Granite 2B at 20 tokens a second. By proportion, a 4B model needs this
# to read 40; and its 2.5 GB must come from memory for each of the dozen tokens that it should write.
_LEAST_GFLOPS, _LEAST_GB_A_SECOND = 460, 30
_LEAST_MEMORY = 15e9  # bytes, a "16 GB" computer: the model takes a quarter of that
_SECONDS = 0.5  # for each half of the test


def suits_large() -> bool:
    if psutil.virtual_memory().total < _LEAST_MEMORY:
        return False

    def keep(path: Path) -> None:
        path.write_text(json.dumps(measure()), encoding="utf-8")

    kept = once("speed.json", keep)
    try:
        gflops, gb_a_second = json.loads(kept.read_bytes())
    except (ValueError, TypeError):
        raise Problem(f"{kept} is damaged. Delete it, and this computer's speed is tested again.") from None
    return bool(gflops >= _LEAST_GFLOPS and gb_a_second >= _LEAST_GB_A_SECOND)


def measure() -> tuple[float, float]:
    """Reading a prompt is bound by arithmetic, and writing by how fast the weights come from memory."""
    square, weights = np.ones((1024, 1024), np.float32), np.ones((65_536, 1024), np.float32)
    arithmetic = 2 * 1024**3 / _quickest(lambda: square @ square)
    memory = weights.nbytes / _quickest(lambda: weights @ square[0])
    return arithmetic / 1e9, memory / 1e9


def _quickest(work: Callable[[], object]) -> float:
    """In seconds. Other things are loading meanwhile, so the best try says the most."""
    times, end = [], time.perf_counter() + _SECONDS
    while (began := time.perf_counter()) < end:
        work()
        times.append(time.perf_counter() - began)
    return min(times)
