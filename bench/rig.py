"""What the benchmarks share: recordings, a running app, and a caller on its socket."""

import base64
import csv
import json
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import soundfile
from faster_whisper.vad import VadOptions, get_speech_timestamps
from simple_websocket import Client, ConnectionClosed

from perception.camera import frames
from perception.percepts import Samples

ROOT = Path(__file__).resolve().parents[1]
RATE = 16_000
STEP = 320  # samples in a microphone frame: 20 ms
FRAME_EVERY, _FRAME_WIDTH = 0.7, 480  # seconds and pixels, as the page sends its pictures


def rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as file:
        return [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row[0] != "file"]


def recording(path: Path, peak: float | None = None) -> Samples:
    """With `peak`, at that level: the meeting recordings are far quieter than someone at a desk."""
    audio: Samples = soundfile.read(path, dtype="float32")[0]
    return audio if peak is None else audio * np.float32(peak / np.abs(audio).max())


def camera_frames(video: Path) -> list[str]:
    """As the socket takes them."""
    jpegs = []
    for _, frame in frames(video):
        scale = _FRAME_WIDTH / frame.shape[1]
        jpeg = cv2.imencode(".jpg", cv2.resize(frame, None, fx=scale, fy=scale))[1]
        jpegs.append(base64.b64encode(jpeg.tobytes()).decode())
    return jpegs


def speech_span(audio: Samples) -> tuple[float, float]:
    """Seconds to the first and last 10 ms that are within 25 dB of the loudest, inside what Silero marks."""
    found = get_speech_timestamps(audio, VadOptions(threshold=0.3, speech_pad_ms=100))
    first, last = (found[0]["start"], found[-1]["end"]) if found else (0, len(audio))
    power = np.square(audio[first : last - (last - first) % 160]).reshape(-1, 160).mean(axis=1)
    loud = np.flatnonzero(power > power.max() * 10**-2.5)
    return (first + 160 * loud[0]) / RATE, (first + 160 * (loud[-1] + 1)) / RATE


@contextmanager
def running(command: Sequence[object], given: str = "") -> Iterator[tuple[subprocess.Popen[str], str]]:
    """A program that prints `Ready: URL`, with that URL."""
    arguments = [str(part) for part in command]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdin
            assert process.stdout
            print(given, file=process.stdin, flush=True)
            line = process.stdout.readline()
            if not line.startswith("Ready: "):
                sys.exit(f"{arguments[1]} did not start.")
            yield process, line.split()[1]
        finally:
            process.kill()


@contextmanager
def pipeup(*flags: object) -> Iterator[tuple[subprocess.Popen[str], str]]:
    with TemporaryDirectory() as home:
        fixed = ["--runner", "embedded", "--no-browser", "--port", 0, "--home", home]
        with running([sys.executable, ROOT / "app.py", *fixed, *flags]) as app:
            yield app


@contextmanager
def instant_model(reply: str) -> Iterator[str]:
    """The address of a stand-in that gives this reply at once, whatever it is asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            chunk = {"choices": [{"index": 0, "delta": {"content": reply}, "finish_reason": "stop"}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    """As when another program is hard at work."""
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for other in others:
            other.kill()


class Caller:
    """Streams a microphone in real time, and notes when each event arrives. It reports no playback."""

    def __init__(self, url: str) -> None:
        self.answering = False  # more of an answer is to come, though it may be slow
        self.events: list[dict[str, Any]] = []
        self.sounding_until = 0.0
        self._socket = Client.connect(f"{url.replace('http', 'ws', 1)}ws")
        self._lock = threading.Lock()
        self._waiting = np.zeros(0, np.float32)
        self._next_frame_at = time.monotonic()
        self.send(type="listen", rate=RATE)
        for job in (self._stream, self._receive):
            threading.Thread(target=self._until_closed, args=[job], daemon=True).start()

    def send(self, **message: object) -> None:
        with self._lock:
            self._socket.send(json.dumps(message))

    def close(self) -> None:
        """Without a goodbye, as when a tab crashes."""
        with self._lock, suppress(OSError):
            self._socket.sock.shutdown(socket.SHUT_RDWR)

    def say(self, audio: Samples) -> float:
        """Starts a recording into the microphone, and returns the time of its first sample."""
        with self._lock:
            self._waiting = audio
            return self._next_frame_at - STEP / RATE

    def since(self, start: float, *kinds: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["got"] >= start and event["type"] in kinds]

    def wait(self, start: float, *kinds: str, seconds: float = 20) -> dict[str, Any] | None:
        while not self.since(start, *kinds) and time.monotonic() < start + seconds:
            time.sleep(0.05)
        return next(iter(self.since(start, *kinds)), None)

    def wait_for_quiet(self, seconds: float) -> None:
        while len(self._waiting) or self.answering or time.monotonic() < self.sounding_until + seconds:
            time.sleep(0.05)

    def _until_closed(self, job: Callable[[], None]) -> None:
        with suppress(ConnectionClosed, OSError):
            while True:
                job()

    def _stream(self) -> None:
        time.sleep(max(0.0, self._next_frame_at - time.monotonic()))
        with self._lock:
            frame, self._waiting = self._waiting[:STEP], self._waiting[STEP:]
            self._socket.send((np.pad(frame, (0, STEP - len(frame))) * 32767).astype("<i2").tobytes())
            self._next_frame_at += STEP / RATE

    def _receive(self) -> None:
        event = json.loads(self._socket.receive())
        now = event["got"] = time.monotonic()
        if event["type"] == "audio":
            event["sounds"] = max(now, self.sounding_until)
            event["seconds"] = len(base64.b64decode(event.pop("pcm"))) / 2 / event["rate"]
            self.sounding_until = event["sounds"] + event["seconds"]
        elif event["type"] in ("sound", "cut"):
            self.sounding_until = now
        elif event["type"] == "presence":
            self.answering = event["presence"] in ("thinking", "speaking")
        self.events.append(event)
