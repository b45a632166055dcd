"""What the two long runs share: what a process holds, and whether that or its pace has drifted."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import psutil

MOST_GROWTH = 0.10  # of resident memory, after warm-up
MOST_SLOWING = 0.25  # what two medians of the same work differ by on a shared computer


@dataclass(frozen=True)
class Held:
    resident: int
    threads: int
    descriptors: int  # files and sockets; on Windows, all handles


def held(process: psutil.Process) -> Held:
    descriptors = process.num_handles() if sys.platform == "win32" else process.num_fds()
    return Held(process.memory_info().rss, process.num_threads(), descriptors)


def flat(name: str, samples: Sequence[Held]) -> bool:
    """Compares the first quarter of the samples with the last."""
    quarter = max(1, len(samples) // 4)
    ends = samples[:quarter], samples[-quarter:]
    first, last = (median(each.resident for each in end) for end in ends)
    # A leak raises the least that is ever held. A call in flight does not.
    threads = [min(each.threads for each in end) for end in ends]
    descriptors = [min(each.descriptors for each in end) for end in ends]
    print(
        f"{name}: resident {first / 1e6:.0f} to {last / 1e6:.0f} MB ({last / first - 1:+.1%}, target "
        f"{MOST_GROWTH:.0%}; peak {max(each.resident for each in samples) / 1e6:.0f}), "
        f"threads {threads[0]} to {threads[1]}, descriptors {descriptors[0]} to {descriptors[1]}"
    )
    return last <= first * (1 + MOST_GROWTH) and threads[1] <= threads[0] and descriptors[1] <= descriptors[0]


def as_fast(name: str, first: Sequence[float], last: Sequence[float], *, most: float = MOST_SLOWING) -> bool:
    """Both are seconds taken over the same work."""
    before, after = median(first), median(last)
    print(
        f"{name}: median {1000 * before:.1f} ms over the first {len(first)}, {1000 * after:.1f} ms over the "
        f"last {len(last)} ({after / before - 1:+.0%}, target {most:.0%})"
    )
    return after <= before * (1 + most)
