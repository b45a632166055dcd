"""The computer's own microphone and speaker, through PortAudio."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Literal

Kind = Literal["input", "output"]

_NOUNS = {"input": "microphone", "output": "speaker"}
_USUAL_RATES = (48000, 44100, 16000)  # Hz, tried when a device refuses the rate it claims to prefer
_BLOCK_SECONDS = 0.032  # short enough to cut in on, long enough to cost little
_BUFFER_SECONDS = 0.096  # rides out a busy processor; a pause takes this long to be heard


def open_stream(kind: Kind, callback: Callable[..., None]) -> Any:
    """A running 16-bit mono stream on the default device, at a rate that it takes. Or OSError."""
    sounddevice = _sounddevice()
    make = sounddevice.RawInputStream if kind == "input" else sounddevice.RawOutputStream
    refusal = None
    for rate in dict.fromkeys([round(_default(kind)["default_samplerate"]), *_USUAL_RATES]):
        block = round(rate * _BLOCK_SECONDS)
        try:
            with ExitStack() as undo:
                stream = make(
                    rate, block, channels=1, dtype="int16", latency=_BUFFER_SECONDS, callback=callback
                )
                undo.callback(stream.close)
                stream.start()
                undo.pop_all()
                return stream
        except sounddevice.PortAudioError as error:
            refusal = refusal or error
    raise OSError(
        f"The {_NOUNS[kind]} would not open ({refusal}): close other programs that use it, "
        "and check this one's permission in the system's settings."
    )


def describe(kind: Kind) -> str:
    """The default device's name and rate, having opened it once. OSError says what is wrong."""
    stream = open_stream(kind, _hush)
    rate = stream.samplerate
    stream.close()
    return f"{_default(kind)['name']}, {rate:.0f} Hz"


def _hush(data: Any, *_: object) -> None:
    data[:] = bytes(len(data))


def _default(kind: Kind) -> Any:
    sounddevice = _sounddevice()
    try:
        return sounddevice.query_devices(kind=kind)
    except (sounddevice.PortAudioError, ValueError) as error:
        raise OSError(
            f"No {_NOUNS[kind]} was found: connect one and start again, or leave out --audio system."
        ) from error


def _sounddevice() -> Any:
    try:
        import sounddevice  # here, since the import itself fails without PortAudio
    except Exception as error:  # OSError, or sounddevice's own error, which cannot be imported either
        raise OSError(
            f"PortAudio did not load ({error}): install it (apt install libportaudio2), "
            "or leave out --audio system."
        ) from error
    return sounddevice
