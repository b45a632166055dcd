"""The gTTS voice. gTTS words the requests; they are sent from here, since it turns TLS checks off."""

import base64
import io
import re

import httpx
import numpy as np
import soundfile
from gtts import gTTS
from gtts.lang import tts_langs

from assistant.messages import Problem
from assistant.voice.pieces import gap_after, has_words, piece

_ADDRESS = "https://translate.google.com/_/TranslateWebserverUi/data/batchexecute"
_TIMEOUT_SECONDS = 8.0  # any later, and the line no longer belongs to the conversation
_RATE = 24000  # Hz, of Google's MP3s
_AUDIO = re.compile(gTTS.GOOGLE_TTS_RPC + r'","\[\\"(.+?)\\"]')
_MEND = "or leave out --voice gtts to use the local voice."


class GoogleVoice:
    name = "gtts"

    def __init__(self, language: str, address: str = _ADDRESS, timeout: float = _TIMEOUT_SECONDS) -> None:
        known = {code.lower(): code for code in tts_langs()}
        tag = language.lower().replace("_", "-")
        self._language = known.get(tag) or known.get(tag.split("-")[0])
        if not self._language:
            raise Problem(f"gTTS does not speak {language!r}: choose another --language, {_MEND}")
        self._address = address
        self._client = httpx.Client(headers=gTTS.GOOGLE_TTS_HEADERS, timeout=timeout)

    def speak(self, text: str, pace: float = 1.0) -> tuple[bytes, int]:
        if not has_words(text):
            return b"", _RATE
        bodies = gTTS(text, lang=self._language, lang_check=False).get_bodies()
        try:
            parts = [soundfile.read(io.BytesIO(self._mp3(body)), dtype="float32") for body in bodies]
        except (ValueError, soundfile.SoundFileError) as error:
            raise Problem(f"Google sent no speech back: update gTTS, {_MEND}") from error
        rate = parts[0][1]
        return piece(np.concatenate([samples for samples, _ in parts]), rate, gap_after(text)), rate

    def _mp3(self, body: str) -> bytes:
        try:
            response = self._client.post(self._address, content=body)
        except httpx.HTTPError as error:
            raise Problem(
                f"Google's voice is out of reach ({error}): check the connection, {_MEND}"
            ) from error
        if not response.is_success:
            raise Problem(f"Google's voice answered {response.status_code}: try again later, {_MEND}")
        found = _AUDIO.search(response.text)
        return base64.b64decode(found[1]) if found else b""
