"""Piper's voice comes back through synthetic rooms, and the real voice detector listens to what is left."""

import numpy as np
import onnxruntime
import pytest
import soxr

from assistant.voice.voices import load_voice
from bench.echo import FRAME, RATE, Place, Vad, fidelity, through
from perception.echo import Echo

START = 20  # the frame at which the companion begins
PLAIN, ROOM, HEADPHONES = Place(-15), Place(-15, 0.3), Place(None)


@pytest.fixture(scope="module")
def say():
    onnxruntime.set_seed(1)  # Piper never says a line the same way twice otherwise
    voice = load_voice(None, "en", lambda *_: None)

    def spoken(text, pitch=1.0):
        pcm, rate = voice.speak(text)
        return soxr.resample(np.frombuffer(pcm, "<i2").astype(np.float32) / 32768, rate * pitch, RATE)

    return spoken


@pytest.fixture(scope="module")
def line(say):
    return say("Maybe we could take a short walk, and then look at it again.")


@pytest.fixture(scope="module")
def stop(say):
    return say("Stop!", pitch=0.8) / 2


def at(frame, sound, late=0.0):
    """Eight seconds in which this sound begins `late` seconds after that frame."""
    track = np.zeros(250 * FRAME, np.float32)
    track[frame * FRAME + round(late * RATE) :][: len(sound)] = sound
    return track


def microphone(place, played):
    noise = np.random.default_rng(0).normal(0, 10 ** (place.noise_db / 20), len(played))
    return (through(place, 0, played)[: len(played)] + noise).astype(np.float32)


def listen(heard, *calls):
    """Each call is a frame, a method of Echo and its arguments."""
    echo, frames = Echo(), []
    for index, frame in enumerate(heard.reshape(-1, FRAME)):
        for _, method, *args in (call for call in calls if call[0] == index):
            method(echo, *args)
        frames.append(echo.clean(frame))
    return np.concatenate(frames)


@pytest.mark.parametrize(
    ("place", "late"),
    [(PLAIN, 0.12), (Place(-30), 0), (ROOM, 0.5), (Place(-5, 0.6, noise_db=-50, drift=5e-5), 0.3)],
)
def test_it_does_not_hear_itself_even_the_first_time(line, place, late):
    heard = microphone(place, at(START, line, late))
    pieces = [(START + i, Echo.play, piece) for i, piece in enumerate(np.array_split(line, 3))]
    assert Vad().trips(heard)
    assert not Vad().trips(listen(heard, *pieces))


@pytest.mark.parametrize("place", [PLAIN, ROOM])
@pytest.mark.parametrize("onset", [START + 25, START + 60])
def test_a_real_stop_is_heard_over_the_echo(line, stop, place, onset):
    user = at(onset, stop)
    left = listen(microphone(place, at(START, line, 0.12)) + user, (START, Echo.play, line))
    unhindered = Vad().trips(microphone(HEADPHONES, user) + user)[0]
    assert onset <= Vad().trips(left)[0] <= unhindered + 4
    assert fidelity(user, left) > 6


def test_it_finds_the_new_delay_after_a_pause(line):
    played = at(START, line[: 40 * FRAME], 0.12) + at(START + 70, line[40 * FRAME :], 0.4)
    calls = (START, Echo.play, line), (START + 40, Echo.pause), (START + 70, Echo.resume)
    assert not Vad().trips(listen(microphone(ROOM, played), *calls))


def test_the_end_of_a_cut_line_may_still_be_coming_when_the_next_begins(line):
    played = at(START, line[: 41 * FRAME], 0.4) + at(START + 45, line, 0.35)
    calls = (START, Echo.play, line), (START + 40, Echo.stop), (START + 45, Echo.play, line)
    assert not Vad().trips(listen(microphone(ROOM, played), *calls))


def test_with_headphones_quiet_speech_passes_untouched(line, stop):
    heard = microphone(HEADPHONES, at(0, line)) + at(START + 30, stop / 8)
    assert np.array_equal(listen(heard, (START, Echo.play, line)), heard)


def test_someone_already_talking_is_not_held_back_when_a_line_begins(line, say):
    heard = microphone(HEADPHONES, at(0, line)) + at(START - 8, say("All along one way", pitch=0.8))
    first = slice(START * FRAME, (START + 3) * FRAME)
    assert np.array_equal(listen(heard, (START, Echo.play, line))[first], heard[first])


def test_frames_are_handed_straight_back_once_all_is_quiet(line):
    echo, frame = Echo(), np.full(FRAME, 0.01, np.float32)
    assert echo.clean(frame) is frame
    echo.play(line)
    echo.stop()
    for _ in range(45):
        assert np.isfinite(echo.clean(np.zeros(FRAME, np.float32))).all()
    assert echo.clean(frame) is frame
