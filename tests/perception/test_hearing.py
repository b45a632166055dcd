"""Hearing on the virtual clock: its logic with scripted parts, then real Silero and Whisper hearing Piper."""

import tracemalloc
from itertools import groupby

import numpy as np
import onnxruntime
import pytest
import soxr
from story import Story

from assistant.models import listening
from assistant.runtime.senses import Senses
from assistant.voice.voices import load_voice
from perception.ears import Ears, samples
from perception.hearing import Hearing
from perception.lane import at_once
from perception.percepts import NoWords, Partial, Speaking, Turn
from perception.vad import FRAME, RATE, Vad

WORD = 10  # frames that a scripted word lasts
REPLY = "Maybe we could take a short walk, and then look at it again in the afternoon."


class Listener:
    """Ears, fed in 32 ms blocks, and the loop behind them."""

    def __init__(self, vad, reader, finished, *replies):
        self.story, self.percepts = Story(*replies, off=frozenset({"initiative"})), []
        self.stage = self.story.stage
        hearing = Hearing(vad, reader, self.stage.clock, self._post, finished)
        self.ears = Ears(hearing, self.stage.clock, at_once)

    def _post(self, percept):
        self.percepts.append(percept)
        self.stage.post(percept)

    def hears(self, *sounds, rate=RATE):
        for sound in sounds:
            for start in range(0, len(sound), size := FRAME * rate // RATE):
                block = sound[start : start + size]
                self.waits(len(block) / rate)
                self.ears.hear(pcm(block), rate)
        self.waits(0)

    def waits(self, seconds):
        self.stage.run(self.stage.now + seconds)
        self.ears.tick()

    def of(self, kind):
        return [percept for percept in self.percepts if isinstance(percept, kind)]

    @property
    def turns(self):
        return [turn.text for turn in self.of(Turn)]


def pcm(sound):
    return np.round(sound.clip(-1, 0.999) * 32768).astype("<i2").tobytes()


def silence(seconds, rate=RATE):
    return np.zeros(round(seconds * rate), np.float32)


class Levels:
    """A made-up language in which each word is a steady level, so that what is read depends on the audio."""

    def __init__(self):
        self.words, self.longest, self.sounds_finished = [], 0.0, 0.5

    def say(self, text):
        first, self.words = len(self.words), self.words + text.split()
        return np.repeat(np.arange(first, len(self.words)) + 1000, WORD * FRAME) / 32768

    def vad(self, frame):
        return float(frame.any())

    def read(self, audio, in_doubt, rough):
        self.longest = max(self.longest, len(audio) / RATE)
        levels = np.round(audio[::FRAME] * 32768).astype(int)
        # A word that was split belongs to the side with more of it.
        whole = [level for level, run in groupby(levels) if level and len(list(run)) > WORD / 2]
        return " ".join(self.words[level - 1000] for level in whole)

    def finished(self, audio):
        return self.sounds_finished


@pytest.fixture
def voice():
    return Levels()


@pytest.fixture
def scripted(voice):
    return Listener(voice.vad, voice, voice.finished)


@pytest.mark.parametrize(("closely", "gap"), [(True, 0.5), (False, 1.0)])
def test_partials_come_twice_as_often_while_a_rule_waits_for_a_word(scripted, voice, closely, gap):
    senses = Senses(scripted.stage.clock, print, print)
    senses.ears = scripted.ears
    senses.emit({"type": "attend", "closely": True})
    senses.emit({"type": "attend", "closely": closely})
    scripted.hears(voice.say(REPLY))
    assert np.diff([partial.at for partial in scripted.of(Partial)]).mean() == pytest.approx(gap, abs=0.05)


@pytest.mark.parametrize(
    ("text", "sounds_finished", "least", "most"),
    [
        ("What time is it?", 0.9, 0.55, 0.7),
        ("What time is it?", 0.5, 0.75, 0.95),
        ("I went home.", 0.9, 0.7, 0.85),
        ("I went home.", 0.5, 1.05, 1.25),
        ("I went home.", 0.01, 2.2, 2.8),
        ("I went home", 0.5, 1.4, 1.8),
        ("I'd like a, um...", 0.5, 2.2, 2.8),
        ("I'd like the.", 0.9, 2.2, 2.8),
    ],
)
def test_how_long_it_waits_depends_on_words_and_sound(scripted, voice, text, sounds_finished, least, most):
    voice.sounds_finished = sounds_finished
    scripted.hears(voice.say(text), silence(least))
    assert scripted.turns == []
    scripted.hears(silence(most - least))
    assert scripted.turns == [text]


def test_an_um_that_the_transcript_left_out_still_buys_time(scripted, voice):
    voice.sounds_finished = 0.01
    scripted.hears(voice.say("I would like tea."), silence(2.016))
    voice.sounds_finished = 0.9
    scripted.hears(voice.say("And cake?"), silence(1))
    assert scripted.turns == ["I would like tea. And cake?"]


def test_no_silence_ends_the_turn_while_the_key_is_held(scripted, voice):
    scripted.ears.hold(True)
    scripted.hears(voice.say("Is it Friday?"), silence(8), voice.say("Or is it"))
    assert scripted.turns == []
    scripted.ears.hold(False)
    assert scripted.turns == ["Is it Friday? Or is it"]


def test_frames_that_stop_mid_sentence_close_the_turn_and_it_is_answered(scripted, voice):
    scripted.hears(voice.say("I was about to"))
    scripted.waits(1.25)
    scripted.waits(1)
    assert scripted.turns == ["I was about to"]
    assert scripted.story.texts("say", reason="reply") == ["Noted."]


def test_after_a_mumble_there_is_no_turn_and_thinking_resumes(scripted, voice):
    scripted.hears(voice.say("Uh, ahh."), silence(1))
    scripted.waits(60)
    assert (scripted.turns, len(scripted.of(NoWords))) == ([], 1)
    assert scripted.story.of("thought")


@pytest.mark.parametrize("breath", [0, 0.32], ids=["breathless", "with pauses"])
def test_a_ten_minute_monologue_loses_no_words_and_keeps_little_audio(scripted, voice, breath):
    for clause in range(125):
        scripted.hears(voice.say(" ".join(f"w{clause}x{n}" for n in range(15))), silence(breath))
    scripted.hears(silence(3))
    assert " ".join(scripted.turns).split() == voice.words
    assert voice.longest < 15
    assert len(scripted.of(Partial)) > 300


@pytest.mark.parametrize("held", [False, True])
def test_a_stream_of_silence_does_not_grow_memory(voice, held):
    posted = []
    ears = Ears(Hearing(voice.vad, voice, lambda: 0.0, posted.append), lambda: 0.0, at_once)
    ears.hold(held)
    ears.hear(pcm(voice.say("Hello there.")), RATE)
    tracemalloc.start()
    for _ in range(300):
        ears.hear(pcm(silence(1)), RATE)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    ears.hold(False)
    assert kept < 1_000_000  # five minutes of it are 19 MB
    assert [turn.text for turn in posted if isinstance(turn, Turn)] == ["Hello there."]


# From here on the detector, the transcribers and the voice are real.


@pytest.fixture(scope="module", params=[None, "base"], ids=["Moonshine", "Whisper"])
def models(request):
    quietly = lambda *_: None, pytest.fail
    return listening.reader(request.param, "en", *quietly), listening.intonation(*quietly)


@pytest.fixture(scope="module")
def lines():
    """Piper says a line differently each time, so all are made at once from one seed."""
    onnxruntime.set_seed(1)
    piper = load_voice(None, "en", lambda *_: None)
    texts = ["No.", "Stop!", "Thank you.", "Book a table", "for Friday.", "What is the weather like?", REPLY]
    spoken = {text: piper.speak(text) for text in texts}
    return {text: trimmed(soxr.resample(samples(data), rate, RATE)) for text, (data, rate) in spoken.items()}


def trimmed(sound):
    loud = np.flatnonzero(np.abs(sound) > 0.03 * np.abs(sound).max())
    return sound[loud[0] : loud[-1]]


@pytest.fixture
def real(models):
    return Listener(Vad(), *models, f"say: {REPLY}")


def plain(texts):
    return ["".join(c for c in text.lower() if c.isalpha() or c == " ") for text in texts]


def shaped(sound, gain):
    """`gain` maps frequencies in Hz to how much of each is kept."""
    sound = np.fft.irfft(np.fft.rfft(sound) * gain(np.fft.rfftfreq(len(sound), 1 / RATE)), len(sound))
    return (sound / np.abs(sound).max()).astype(np.float32)


def hiss(seconds):
    return np.random.default_rng(0).normal(size=round(seconds * RATE))


def fan(seconds):
    hum = np.sin(2 * np.pi * 120 * np.arange(seconds * RATE) / RATE)
    return 0.1 * shaped(hiss(seconds), lambda hz: 1 / (100 + hz)) + 0.01 * hum


def typing(seconds):
    keys = np.zeros(seconds * RATE)
    keys[np.random.default_rng(0).integers(len(keys), size=6 * seconds)] = 1
    return 0.15 * np.convolve(keys, hiss(0.03) * np.exp(-np.arange(480) / 80), "same")


def breathy_vowel(seconds, pitches, formants, breath):
    """A falling voice with air in it, through an open mouth."""
    time = np.linspace(0, 1, round(seconds * RATE))
    cycles = np.cumsum(np.interp(time, np.linspace(0, 1, len(pitches)), pitches)) / RATE
    source = (cycles % 1 - 0.5) * (1 - time) + breath * hiss(seconds)
    vowel = shaped(source, lambda hz: sum(1 / (1 + ((hz - formant) / 90) ** 2) for formant in formants))
    return 0.3 * vowel * np.sin(np.pi * time**0.6)


def over_its_reply(listener, reply, user):
    """It answers aloud, and the microphone gets that at -15 dB and 120 ms late, with the user's sound."""
    listener.hears(silence(1))
    listener.story.types(listener.stage.now, "What now?")
    listener.ears.playing(pcm(reply), RATE)
    room = np.concatenate([silence(0.12), reply * 10 ** (-15 / 20), silence(2)])
    room[: len(user)] += user
    listener.hears(room + 0.0005 * hiss(len(room) / RATE))


def test_its_own_voice_is_no_turn_and_no_barge_in(real, lines):
    over_its_reply(real, lines[REPLY], silence(0))
    assert real.story.texts("say", reason="reply")
    assert real.of(Speaking) == []


def test_a_microphone_that_opens_in_the_middle_of_a_line_does_not_hear_it_either(real, lines):
    real.ears.playing(pcm(lines[REPLY]), RATE)
    real.waits(0.5)
    room = np.concatenate([lines[REPLY][round((0.5 - 0.12) * RATE) :] * 10 ** (-15 / 20), silence(3)])
    real.hears(room + 0.0005 * hiss(len(room) / RATE))
    assert real.turns == []


def test_a_real_stop_over_its_own_voice_cuts_the_reply(real, lines):
    over_its_reply(real, lines[REPLY], np.concatenate([silence(2), lines["Stop!"]]))
    assert plain(real.turns) == ["stop"]
    assert real.story.texts("cut")[0].startswith("Maybe we could")


def test_only_the_thank_you_after_zeros_a_fan_and_typing_is_a_turn(real, lines):
    real.hears(silence(12), fan(12), typing(12), lines["Thank you."], silence(3))
    assert plain(real.turns) == ["thank you"]


@pytest.mark.parametrize(
    "sound",
    [
        (0.9, [210, 150], [750, 1200, 2600], 0.1),
        (1.2, [130, 85], [620, 1100, 2400], 0.3),
        (2.2, [220, 330, 260, 140], [800, 1150, 2800], 0.05),
        (1.8, [120, 190, 90], [500, 850, 2500], 0.03),
    ],
    ids=["a high sigh", "a low sigh", "a high yawn", "a low yawn"],
)
def test_a_sigh_or_a_yawn_is_not_a_turn(real, sound):
    real.hears(silence(0.5), breathy_vowel(*sound), silence(3))
    assert real.turns == []


def shortened(sound, seconds):
    """The same word said faster at the same pitch, by overlapping grains where they match best."""
    hop, window = 160, np.hanning(320)
    out, source, at = silence(seconds + 0.02), np.pad(sound, (0, 800)), 0
    for start in range(0, len(out) - 2 * hop, hop):
        near = max(0, round(start * len(sound) / len(out)) - 60)
        at = near + np.correlate(source[near : near + 440], source[at + hop : at + 3 * hop]).argmax()
        out[start : start + 2 * hop] += source[at : at + 2 * hop] * window
    return out


@pytest.mark.parametrize("level", [1, 0.2])
def test_a_150_ms_no_is_a_turn(real, lines, level):
    real.hears(silence(1), level * shortened(lines["No."], 0.15), silence(3))
    assert plain(real.turns) == ["no"]


def test_a_soft_voice_is_heard_over_hum_and_an_offset(real, lines):
    sound = np.concatenate([silence(3), 0.1 * lines["What is the weather like?"], silence(3)])
    real.hears(sound + 0.1 + 0.05 * np.sin(2 * np.pi * 50 * np.arange(len(sound)) / RATE))
    assert plain(real.turns) == ["what is the weather like"]


def test_damaged_models_are_named_and_hearing_goes_on_without_them(tmp_path, monkeypatch):
    monkeypatch.setattr(listening, "fetch", lambda *_: tmp_path)
    monkeypatch.setattr(listening, "unpacked", lambda *_: tmp_path / "cut.onnx")
    notices = []
    assert isinstance(listening.reader(None, "en", lambda *_: None, notices.append), listening.Transcriber)
    assert listening.intonation(lambda *_: None, notices.append) is None
    assert [f"{tmp_path}" in notice for notice in notices] == [True, True]


def test_a_700_ms_pause_in_a_sentence_gets_one_reply_to_the_whole(real, lines):
    real.hears(silence(0.5), lines["Book a table"], silence(0.7), lines["for Friday."], silence(3))
    assert [turn.endswith(" table for friday") for turn in plain(real.turns)] == [True]
    assert len({say["utterance"] for say in real.story.of("say", reason="reply")}) == 1


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_a_microphone_at_another_rate_gives_the_same_words_and_length(real, lines, rate):
    question = lines["What is the weather like?"]
    real.hears(silence(1, rate), soxr.resample(question, RATE, rate), silence(2, rate), rate=rate)
    assert plain(real.turns) == ["what is the weather like"]
    assert real.of(Turn)[0].at == pytest.approx(1 + len(question) / RATE + 0.75, abs=0.25)


def test_the_detector_is_as_keen_after_a_long_quiet_as_at_the_start(lines):
    def keenness(quiet):
        vad, sound = Vad(), np.concatenate([silence(quiet), 0.2 * lines["No."], silence(0.2)])
        sound = (sound + 0.001 * hiss(len(sound) / RATE)).astype(np.float32)
        return sum(vad(frame) for frame in sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME)[-20:])

    assert keenness(64) > 0.8 * keenness(0.512)


def test_a_steady_background_seldom_reaches_the_detectors_model(monkeypatch):
    vad, judged = Vad(), []
    monkeypatch.setattr(vad, "_judge", lambda frame: judged.append(frame) or 0.0)
    for frame in (0.01 * hiss(320 * FRAME / RATE)).astype(np.float32).reshape(-1, FRAME):
        vad(frame)
    assert len(judged) < 40
    judged.clear()
    vad(hiss(FRAME / RATE).astype(np.float32))
    assert len(judged) == 8  # a sound comes with its run-up


def test_a_sound_that_adds_no_word_is_taken_for_a_hesitation(scripted, voice):
    sentence, sound = voice.say("I would like tea."), voice.say("um")
    voice.words[-1] = ""  # the reader leaves it out
    scripted.hears(sentence, silence(0.512), sound, silence(2))
    assert scripted.turns == []
    scripted.hears(silence(1))
    assert scripted.turns == ["I would like tea."]
