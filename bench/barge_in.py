"""Talking over a reply, through the socket in real time; and how soon background thinking gives way.

python -m bench.barge_in DATA [voice] [model]
"""

import argparse
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from assistant.models.cancel import Cancel
from assistant.models.chat import Chat
from assistant.models.embedded import Embedded
from assistant.models.request import Request
from assistant.text.terminal import Bars, warn
from bench.rig import RATE, Caller, instant_model, pipeup, recording, rows, speech_span
from perception.percepts import Samples

REPLY = "say: The path follows the river for a mile, and then it climbs up to the old mill."  # about 5 s
INTO_REPLY = 0.6  # seconds of it that sound before the user does
PEAK = 0.4  # of full scale: someone at a desk
TRIALS = 8


@contextmanager
def _call() -> Iterator[Caller]:
    with (
        instant_model(REPLY) as model,
        pipeup("--no-camera", "--model-url", model, "--model", "x") as (_, url),
    ):
        yield Caller(url)


def _talk_over(caller: Caller, clip: Samples) -> float:
    """Asks for a reply, says the clip into it, and returns when the speech began, once it is dealt with."""
    begins, asked = speech_span(clip)[0], time.monotonic()
    caller.send(type="text", text="Where does the path go?")
    caller.wait(asked, "audio")
    time.sleep(max(0.0, INTO_REPLY - begins))
    start = caller.say(clip)
    time.sleep(len(clip) / RATE)
    caller.wait(start, "heard", seconds=len(clip) / RATE + 3)  # past the longest wait for a turn to end
    return start + begins


def voice(data: Path) -> bool:
    backchannels = rows(data / "ami-backchannels/transcripts.tsv")
    turns = [row[0] for row in rows(data / "ami-turns/labels.tsv") if row[1] == "complete"]
    clips = sorted((recording(data / "ami-turns" / name, PEAK) for name in turns), key=len)[:TRIALS]
    finished, delays = 0, []
    with _call() as caller:
        for name, text in backchannels:
            began = _talk_over(caller, recording(data / "ami-backchannels" / name, PEAK))
            events = caller.since(began, "audio_pause", "audio_resume", "cut", "heard")
            kinds = [event["type"] for event in events]
            finished += "cut" not in kinds and kinds[-1:] != ["audio_pause"]
            told = (f"{e['type']} {e['got'] - began:.2f} s {e.get('text', '')}".strip() for e in events)
            warn(f"  {text} {', '.join(told) or 'not noticed'}")
        for clip in clips:
            began = _talk_over(caller, clip)
            firsts = [caller.since(began - 0.1, kind) for kind in ("audio_pause", "cut")]
            delays.append([1000 * (first[0]["got"] - began) if first else np.inf for first in firsts])
            warn(f"  {np.round(delays[-1])} ms {[event['text'] for event in caller.since(began, 'heard')]}")
    print(f"Replies that carried on after a backchannel: {finished} of {len(backchannels)} (target 10)")
    stops, cuts = np.transpose(delays)
    _report("From speech to the voice stopping (target 300 ms)", list(stops))
    _report("From speech to the reply being given up", list(cuts))
    return finished >= 10 and bool(np.median(stops) <= 300)


def model() -> None:
    """A cached request is late by as long as the cancelled call in the other slot holds the runner."""

    def seconds_for(request: Request, cancel: Cancel) -> float:
        start = time.monotonic()
        list(chat.stream(request, cancel))
        return time.monotonic() - start

    prefix = [{"role": "system", "content": "Be a good companion."}]
    probe = Request([*prefix, {"role": "user", "content": "Hello."}], 1, prefix=prefix)
    with closing(Embedded(None, Bars(), warn)) as embedded:
        chat = Chat(embedded.runner, prepare=embedded.prepare)
        for doing, text in ("reading", "It was quiet. " * 200), ("writing", "Tell a long story."):
            background, late = Request([*prefix, {"role": "user", "content": text}], 300), []
            if doing == "writing":
                seconds_for(replace(background, max_tokens=1), Cancel())
            for trial in range(TRIALS):
                free = float(np.median([seconds_for(probe, Cancel()) for _ in range(3)]))
                threading.Timer(after := 1.2 + trial * 0.037, (cancel := Cancel()).set).start()
                late.append(
                    1000 * (seconds_for(background, cancel) - after + seconds_for(probe, Cancel()) - free)
                )
            _report(f"From cancelling a call that is {doing} to the next starting (target 150 ms)", late)


def _report(what: str, delays: list[float]) -> None:
    print(f"{what}: median {np.median(delays):.0f} ms, worst {max(delays):.0f} ms of {len(delays)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["voice", "model"])
    arguments = parser.parse_args()
    met = "voice" not in arguments.parts or voice(arguments.data)
    if "model" in arguments.parts:
        model()
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
