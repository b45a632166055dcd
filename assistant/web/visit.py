"""One client's messages, checked and handed to the room."""

from assistant.messages import Problem
from assistant.web import incoming
from assistant.web.allowance import Allowance, TooFast
from assistant.web.client import Client
from assistant.web.room import Room

_SHORTEST_FRAME_SECONDS = 0.002  # what a frame of sound costs at least, so empty ones are not free
_COMPLAIN_EVERY_SECONDS = 5.0  # a faulty stream has the same fault fifty times a second


class Visit:
    def __init__(self, room: Room, client: Client) -> None:
        self._room = room
        self._client = client
        self._allowance = Allowance(room.clock)
        self._rate: int | None = None
        self._complained: dict[str, float] = {}

    def take(self, raw: str | bytes) -> None:
        try:
            if isinstance(raw, bytes):
                self._hear(raw)
            else:
                self._allowance.spend("any")
                self._act(incoming.parse(raw))
        except Problem as problem:
            streaming = isinstance(raw, bytes) or isinstance(problem, TooFast)
            if not streaming or self._is_news(str(problem)):
                self._room.tell(self._client, {"type": "error", "text": str(problem)})

    def _hear(self, pcm: bytes) -> None:
        seconds = len(pcm) / 2 / self._rate if self._rate else 0
        self._allowance.spend("sound", max(seconds, _SHORTEST_FRAME_SECONDS))
        if self._rate is None:
            raise Problem('Sound came before "listen"; send {"type":"listen","rate":48000} first.')
        if len(pcm) % 2:
            raise Problem("A frame of sound had an odd number of bytes; send whole 16-bit samples.")
        if pcm and not self._room.paused:
            self._room.devices.hear(self._client, pcm, self._rate)

    def _act(self, message: incoming.Incoming) -> None:
        room, client = self._room, self._client
        match message:
            case incoming.Text():
                self._allowance.spend("text")
                room.typed(client, message.text, message.id)
            case incoming.Listen():
                self._rate = message.rate
                room.give_voice(client)
                room.devices.listen(client)
            case incoming.Frame():
                self._allowance.spend("frame")
                if not room.paused:
                    room.devices.see(client, message.jpeg)
            case incoming.Progressed():
                room.played(client, message.utterance, message.seconds)
            case incoming.Hold():
                room.devices.hold(client, message.held)
            case incoming.ShowPanel():
                room.show_panel(client, message.open)
            case incoming.Choose():
                room.senses.choose(message.name, message.value)
            case incoming.Steered():
                room.steer(message)
            case incoming.Signal(type="mute"):
                self._rate = None
                room.devices.mute(client)
            case incoming.Signal(type="blind"):
                room.devices.blind(client)
            case incoming.Signal(type="typing"):
                room.typing()
            case incoming.Signal(type="here"):
                room.touched()

    def _is_news(self, complaint: str) -> bool:
        now, last = self._room.clock(), self._complained.get(complaint)
        if last is not None and now - last < _COMPLAIN_EVERY_SECONDS:
            return False
        self._complained[complaint] = now
        return True
