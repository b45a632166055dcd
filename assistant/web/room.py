"""The connected pages: who is there, who holds the voice, and what each of them is told."""

import json
import secrets
import threading
from collections.abc import Callable, Iterable
from typing import Any

from assistant.messages import Audience, Done, Event, Panel, Played, Problem, Steer, Touched, Typing
from assistant.web.allowance import Allowance
from assistant.web.client import Client
from assistant.web.devices import Devices, Senses
from assistant.web.receipts import Receipts
from assistant.web.steering import Steering
from assistant.web.transcript import Transcript
from perception.percepts import Clock, Post, Turn

__all__ = ["Room", "Senses"]

MAX_CLIENTS = 32  # each costs three threads, and nobody talks through more tabs
_STANDING = ("presence", "manner", "agenda", "health")  # a page that joins is told the latest of each
_FIRST_STATUS: Event = {
    "ready": False,
    "model": None,
    "name": "Pipeup",
    "audio": "off",
    "camera": "off",
    "voice": None,
    "voices": [],
    "paused": False,
    "by_name": False,
    "silent": False,
    "off_record": False,
    "notices": [],
    "lost": [],  # those of the system's microphone and camera that do not work
    "trouble": None,
}


class Room:
    """Safe to call from any thread. The app uses `emit`, `set_status`, `restore` and `close`."""

    def __init__(self, clock: Clock, post: Post, senses: Senses, view: Callable[[], Event | None]) -> None:
        self.clock = clock
        self.senses = senses
        self.devices = Devices(clock, senses)
        self.view = view  # of the mind; None while the app is starting
        self.erasure = secrets.token_hex(8)  # changes with each, for the pages that have no socket
        self._post = post
        self._allowance = Allowance(clock)
        self._lock = threading.RLock()
        self._clients: list[Client] = []  # the first holds the voice
        self._panels: set[Client] = set()
        self._transcript = Transcript()
        self._receipts = Receipts()
        self._status = _FIRST_STATUS
        self._latest: dict[str, Event] = {}
        self._returning = 0  # switches back on the record that the loop has yet to reach
        self._closed = False

    def emit(self, event: Event) -> None:
        """Never blocks."""
        with self._lock:
            event = self._dated(event)
            kind = event["type"]
            if kind == "heard":
                event = self._receipts.stamp(event)
            if kind in _STANDING or (kind in ("progress", "error") and not self._status["ready"]):
                self._latest[kind] = event
            if self._status["off_record"] or self._returning:
                self._transcript.pass_over(event)
            else:
                self._transcript.add(event, seen=bool(self._clients))
            line = json.dumps(event)
            for client in self._clients[:1] if kind == "audio" else self._clients:
                client.send(line)

    def set_status(self, **fields: Any) -> None:
        with self._lock:
            status = {**self._status, **fields}
            if status["ready"]:
                self._latest.pop("progress", None)
                self._latest.pop("error", None)
            if self._status["off_record"] and not status["off_record"]:
                # The status runs ahead of the loop, which may still be answering what was said off it.
                self._returning += 1
                self._post(Done(self.clock(), self._returned))
            if status != self._status:
                self._status = status
                self.emit({"type": "status", **status})

    def restore(self, events: Iterable[Event]) -> None:
        """Replaces the kept talk and thoughts, here and on every page, and drops the agenda."""
        with self._lock:
            self._latest.pop("agenda", None)  # it may hold forgotten words
            self.erasure = secrets.token_hex(8)
            self._transcript.replace(map(self._dated, events))
            for client in self._clients:
                self.tell(client, {"type": "history", "events": self._transcript.events()})

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for client in self._clients:
                client.close()

    def overview(self) -> Event:
        """What the opening screen shows before it connects."""
        with self._lock:
            return {**self._status, **{kind: self._latest.get(kind) for kind in ("progress", "error")}}

    @property
    def paused(self) -> bool:
        return bool(self._status["paused"])

    def join(self, client: Client) -> None:
        with self._lock:
            if self._closed:
                raise Problem("Pipeup is closing.")
            if len(self._clients) >= MAX_CLIENTS:
                raise Problem(f"{MAX_CLIENTS} pages are already connected; close one.")
            self._clients.append(client)
            self.tell(client, {"type": "history", "events": self._transcript.events()})
            self.tell(client, {"type": "status", **self._status})
            self.tell(client, {"type": "voice", "held": len(self._clients) == 1})
            for kind in ("progress", *_STANDING):
                if kind in self._latest:
                    self.tell(client, self._latest[kind])
            if len(self._clients) == 1:
                self._post(Audience(self.clock(), True))

    def leave(self, client: Client) -> None:
        with self._lock:
            self.show_panel(client, False)
            held_voice = self._clients[0] is client
            self._clients.remove(client)
            if not self._clients:
                self._post(Audience(self.clock(), False))
            elif held_voice:
                self.tell(self._clients[0], {"type": "voice", "held": True})
        self.devices.mute(client)
        self.devices.blind(client)

    def tell(self, client: Client, event: Event) -> None:
        client.send(json.dumps(self._dated(event)))

    def give_voice(self, client: Client) -> None:
        with self._lock:
            if self._clients[0] is not client:
                self.tell(self._clients[0], {"type": "voice", "held": False})
                self.tell(client, {"type": "voice", "held": True})
                self._clients.remove(client)
                self._clients.insert(0, client)

    def typed(self, client: Client, text: str, message_id: str | None) -> None:
        with self._lock:
            self.give_voice(client)
            if message_id is None or self._receipts.admit(message_id, text):
                self._post(Turn(self.clock(), text))
            elif not self._receipts.awaits(message_id):  # the history may no longer hold its `heard`
                self.tell(client, {"type": "received", "id": message_id})

    def typing(self) -> None:
        self._post(Typing(self.clock()))

    def touched(self) -> None:
        self._post(Touched(self.clock()))

    def steer(self, steering: Steering) -> None:
        with self._lock:
            self._allowance.spend("steer")
            self._post(Steer(self.clock(), steering.name, steering.value))

    def played(self, client: Client, utterance: int, seconds: float) -> None:
        with self._lock:
            if self._clients[0] is client:
                self._post(Played(self.clock(), utterance, seconds))

    def show_panel(self, client: Client, shown: bool) -> None:
        with self._lock:
            before = bool(self._panels)
            self._panels = self._panels | {client} if shown else self._panels - {client}
            if bool(self._panels) != before:
                self._post(Panel(self.clock(), not before))

    def _returned(self) -> None:
        with self._lock:
            self._returning -= 1

    def _dated(self, event: Event) -> Event:
        return {"type": event["type"], "at": round(self.clock(), 3), **event}
