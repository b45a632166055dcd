"""Starting on a long record, verifying in constant memory, and what an idle year adds to the home.

python -m bench.record [--entries 1000000] [--idle-only]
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

from assistant.lab.stage import Stage
from assistant.loop import Options
from assistant.models.mock import Mock
from assistant.record import head
from assistant.record.files import RECORD, private
from assistant.record.home import Home
from assistant.record.record import Record
from bench.kills import command
from bench.rig import ROOT, running
from perception.percepts import Turn

HEARTBEAT = 5  # seconds, as in the records of older releases, which are the longest
DAY = 86_400
MOST_A_YEAR = 100e6  # bytes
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
                text = f"Parcel {seq} should come on Friday."
                said = {"text": text, "spoken": False, "remember": True, "salt": salt}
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


def idle_year(path: Path) -> int:
    """The bytes of 365 days like the one after a turn, through the real loop with a page open."""

    def size() -> int:
        return sum(file.stat().st_size for file in path.iterdir())

    began = datetime(2027, 1, 4, 9).astimezone()
    with Home(path) as home:
        stage = Stage(Mock(), lambda _: None, lambda at: began + timedelta(seconds=at), Options(), home)
        stage.post(Turn(0, "I keep ferrets."))
        stage.run(10)
        before = size()
        stage.run(10 + DAY)
        day = size() - before
        stage.close()
    print(f"An idle day adds {day / 1e6:.2f} MB, so a year adds {365 * day / 1e6:.0f} MB (target: under 100)")
    return 365 * day


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--idle-only", action="store_true", help="measure only the growth at rest")
    count = (chosen := parser.parse_args()).entries
    with TemporaryDirectory() as folder:
        year = idle_year(Path(folder, "idle"))
        if chosen.idle_only:
            sys.exit(year >= MOST_A_YEAR)
        empty, short, long = (Path(folder, name) for name in ("empty", "short", "long"))
        build(short, count // 20)
        build(long, count)
        growth = -verifying(short) + verifying(long)
        opens = [min(opening(home) for _ in range(STARTS)) for home in (empty, long)]
        starts = [min(starting(home) for _ in range(STARTS)) for home in (empty, long)]
    print(
        f"Opening the record: {opens[0] * 1e3:.1f} ms empty, {opens[1] * 1e3:.1f} ms with {count:,} entries"
    )
    print(f"Start to Ready: {starts[0]:.2f} s empty, {starts[1]:.2f} s with them (target: at most 1 s more)")
    sys.exit(not (starts[1] - starts[0] <= 1 and growth < 5e6 and year < MOST_A_YEAR))


if __name__ == "__main__":
    main()
