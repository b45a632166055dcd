"""How soon a rule on a word cuts in, on the real app in real time, through the socket.

python -m bench.cut_in [FLAG...]    The flags go to the app.
"""

import sys
import time

import numpy as np
import soxr

from assistant.text.terminal import Bars
from assistant.voice.voices import Voice, load_voice
from bench.rig import RATE, Caller, pipeup, speech_span
from perception.ears import samples
from perception.percepts import Samples

TARGET = 1.5  # seconds
LEADS = (  # each ends on its word
    "The plan for the spring is basically",
    "We waited for the bus and it was literally",
    "I think that the second design is actually",
    "When we get to the station on Friday we will obviously",
    "The last report was honestly",
    "They told us that the roof was apparently",
    "After all of those long meetings the answer is essentially",
    "Our new office is totally",
)
REST = "the same as it was last year and we can go through the details when the others get here after lunch"


def _speech(voice: Voice, lead: str) -> tuple[Samples, float]:
    """One sentence, and when its word ends. It is joined there, with no pause to prompt a reading."""
    halves = []
    for text in (lead, REST):
        pcm, rate = voice.speak(text)
        audio = soxr.resample(samples(pcm), rate, RATE)
        first, last = speech_span(audio)
        halves.append(audio[round(first * RATE) : round(last * RATE)] / 2)
    return np.concatenate(halves), len(halves[0]) / RATE


def _trial(caller: Caller, word: str, audio: Samples, word_ends: float) -> tuple[float, bool]:
    """The delay, and whether the line was left to sound whole."""
    asked = time.monotonic()
    caller.send(type="text", text=f"Interrupt me whenever I say {word}.")
    caller.wait(asked, "audio_end", seconds=60)
    caller.wait_for_quiet(2)
    start = caller.say(audio)
    heard = caller.wait(start, "heard", seconds=60)
    caller.wait(heard["got"] if heard else start, "audio_end")  # of the reply to the turn
    caller.wait_for_quiet(1)
    line = next((event for event in caller.since(start, "say") if event["reason"] == "rule"), {})
    events = caller.since(start, "audio", "audio_pause", "cut")
    own = [event for event in events if event["utterance"] == line.get("utterance")]
    delay = min(
        (event["got"] - start - word_ends for event in own if event["type"] == "audio"), default=np.inf
    )
    whole = {event["type"] for event in own} == {"audio"}
    print(f"  {word}: {delay:.2f} s, whole: {whole}", line.get("text"), heard and heard["text"], sep=" | ")
    return delay, whole


def main() -> None:
    voice = load_voice(None, "en", Bars())
    trials = [(lead.split()[-1], *_speech(voice, lead)) for lead in LEADS]
    with pipeup("--no-camera", *sys.argv[1:]) as (_, url):
        connected, caller = time.monotonic(), Caller(url)
        caller.wait(connected, "audio_end")  # the greeting
        caller.wait_for_quiet(1)
        delays, whole = np.transpose([_trial(caller, *trial) for trial in trials])
    print(
        f"From the end of the word to the line's first audio: median {np.median(delays):.2f} s, "
        f"worst {max(delays):.2f} s; {sum(delays <= TARGET)} of {len(delays)} within {TARGET} s; "
        f"{sum(whole):.0f} neither paused nor cut"
    )
    raise SystemExit(not (np.median(delays) <= TARGET and all(whole)))


if __name__ == "__main__":
    main()
