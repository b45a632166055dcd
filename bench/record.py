"""Starting on a long record, verifying in constant memory, and what an idle day adds to the home.

python -m bench.record [--entries 1000000]
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from assistant.record import head
from assistant.record.files import RECORD, private
from assistant.record.home import Home
from assistant.record.record import Record
from bench.kills import command
from bench.rig import ROOT, running

HEARTBEAT = 5  # seconds
TALK_EVERY = 50  # entries
STARTS = 3  # the quickest counts, as the first one fills the system's caches
VERIFY = (
    "import sys, pathlib, assistant.record.verify as v; print(v.verify(pathlib.Path(sys.argv[1])).message)"
)


def build(path: Path, count: int) -> None:
    """Heartbeats and some talk. For such plain values sorted JSON is RFC 8785, as verifying then confirms."""
    encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
    began, hashed = datetime.now().astimezone() - timedelta(seconds=HEARTBEAT * count), head.Mark().hash
    with Home(path), open(path / RECORD, "w", encoding="ascii", newline="", opener=private) as file:
        for seq in range(1, count + 1):
            salt = os.urandom(16).hex()
            state, layer, kind, content = (
                "rest",
                "vitality",
                "heartbeat",
                encode({"level": 100, "salt": salt}),
            )
            if seq % TALK_EVERY == 0:
                said = {"text": f"Parcel {seq} should come on Friday.", "spoken": False, "salt": salt}
                state, layer, kind, content = "awake", "perception", "heard", encode(said)
            t = (began + timedelta(seconds=HEARTBEAT * seq)).isoformat(timespec="milliseconds")
            rest = (
                f'"kind":"{kind}","layer":"{layer}","mode":"witnessing","momentId":"m{seq}",'
                f'"prevHash":"{hashed}","seq":{seq},"state":"{state}","t":"{t}"}}'
            )
            hashed = hashlib.sha256(f'{{"content":{content},{rest}'.encode()).hexdigest()
            file.write(f'{{"content":{content},"hash":"{hashed}",{rest}\n')
        file.flush()
        os.fsync(file.fileno())
        head.write(path, head.Mark(count, hashed), head.Mark(count, hashed), durable=True)


def opening(path: Path) -> float:
    began = time.perf_counter()
    with Home(path), Record(path, datetime.now):
        return time.perf_counter() - began


def starting(path: Path) -> float:
    began = time.perf_counter()
    with running(command(path)):
        return time.perf_counter() - began


def verifying(path: Path) -> int:
    """The peak resident bytes of a process that does nothing else."""
    began, peak = time.perf_counter(), 0
    with subprocess.Popen([sys.executable, "-c", VERIFY, path], cwd=ROOT, stdout=subprocess.PIPE) as process:
        watched = psutil.Process(process.pid)
        with suppress(psutil.NoSuchProcess):
            while process.poll() is None:
                peak = max(peak, watched.memory_info().rss)
                time.sleep(0.02)
        message = process.communicate()[0].decode().strip()
    print(f"{message} {time.perf_counter() - began:.1f} s, peak {peak / 1e6:.1f} MB")
    if not message.startswith("The record verifies"):
        sys.exit(1)
    return peak


def idle_day(path: Path) -> int:
    with Home(path), Record(path, datetime.now) as record:
        before = sum(file.stat().st_size for file in path.iterdir())
        for _ in range(86_400 // HEARTBEAT):
            record.append("vitality", "heartbeat", {"level": 100}, state="rest", mode="witnessing")
    return sum(file.stat().st_size for file in path.iterdir()) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    count = parser.parse_args().entries
    with TemporaryDirectory() as folder:
        empty, short, long = (Path(folder, name) for name in ("empty", "short", "long"))
        build(short, count // 20)
        build(long, count)
        growth = -verifying(short) + verifying(long)
        opens = [min(opening(home) for _ in range(STARTS)) for home in (empty, long)]
        starts = [min(starting(home) for _ in range(STARTS)) for home in (empty, long)]
        day = idle_day(long)
    print(
        f"Opening the record: {opens[0] * 1e3:.1f} ms empty, {opens[1] * 1e3:.1f} ms with {count:,} entries"
    )
    print(f"Start to Ready: {starts[0]:.2f} s empty, {starts[1]:.2f} s with them (target: at most 1 s more)")
    print(f"An idle day adds {day / 1e6:.1f} MB (target: under 10)")
    sys.exit(not (starts[1] - starts[0] <= 1 and growth < 5e6 and day < 10e6))


if __name__ == "__main__":
    main()
