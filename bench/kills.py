"""Kills the app at seeded random moments. No acknowledged message may be lost, and the record must verify.

python -m bench.kills [--count 200] [--seed 0]
"""

import argparse
import json
import random
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from simple_websocket import Client, ConnectionClosed

from assistant.record.reading import entries
from assistant.record.verify import Verdict, verify
from bench.rig import ROOT, running

MOST_MESSAGES = 40  # in a round: within what a client may send at once
LONGEST_LIFE = 0.15  # seconds from the first acknowledgement to the kill
PATIENCE = 20  # seconds to wait for the first acknowledgement


@dataclass(frozen=True)
class Outcome:
    kills: int
    sent: int
    acknowledged: int
    lost: list[str]
    verdict: Verdict

    @property
    def ok(self) -> bool:
        return self.acknowledged >= self.kills and not self.lost and self.verdict.ok


def command(home: Path) -> list[object]:
    return [
        sys.executable,
        ROOT / "app.py",
        "--mock",
        "--text-only",
        "--no-browser",
        "--port",
        0,
        "--home",
        home,
    ]


def kill_many(home: Path, count: int = 200, seed: int = 0) -> Outcome:
    """Verifies after every kill, before a restart can mend anything, and stops at the first failure."""
    chance, acknowledged, sent, kills = random.Random(seed), set[str](), 0, 0
    while True:
        kills += 1
        texts = [f"Round {kills} note {n}{' and more' * chance.randrange(60)}" for n in range(MOST_MESSAGES)]
        now_sent, heard = _round(home, texts, chance.uniform(0, LONGEST_LIFE), chance.uniform(0, 0.01))
        sent += now_sent
        acknowledged |= heard
        kept = {entry["content"].get("text") for entry in entries(home) if entry["kind"] == "heard"}
        outcome = Outcome(kills, sent, len(acknowledged), sorted(acknowledged - kept), verify(home))
        if kills >= count or not outcome.ok:
            return outcome


def _round(home: Path, texts: list[str], life: float, gap: float) -> tuple[int, set[str]]:
    """Sends a message every `gap` seconds until the kill. Gives the number sent, and those acknowledged."""
    heard, sent = set[str](), 0
    answered, killed = threading.Event(), threading.Event()
    with running(command(home)) as (process, url):
        socket = Client.connect(f"{url.replace('http', 'ws', 1)}ws")

        def send() -> None:
            nonlocal sent
            with suppress(ConnectionClosed, OSError):
                while sent < len(texts) and not killed.wait(gap):
                    socket.send(json.dumps({"type": "text", "text": texts[sent]}))
                    sent += 1

        def receive() -> None:
            with suppress(ConnectionClosed, OSError):
                while (data := socket.receive(timeout=0.1)) or not killed.is_set():
                    if data and (event := json.loads(data))["type"] == "heard":
                        heard.add(event["text"])
                        answered.set()

        threads = [threading.Thread(target=job) for job in (send, receive)]
        for thread in threads:
            thread.start()
        answered.wait(PATIENCE)
        time.sleep(life)
        process.kill()
        process.wait()
        killed.set()
        for thread in threads:
            thread.join()
        socket.sock.close()
    return sent, heard


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        outcome = kill_many(Path(home), arguments.count, arguments.seed)
    print(f"{outcome.kills} kills, {outcome.sent} messages sent, {outcome.acknowledged} acknowledged")
    print(f"Acknowledged and lost: {len(outcome.lost)} (target 0)")
    print(outcome.verdict.message)
    sys.exit(not outcome.ok)


if __name__ == "__main__":
    main()
