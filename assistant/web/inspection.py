"""The routes of the inspection page. They are the only way from a browser to the owner's controls."""

import json
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from flask import Blueprint, Flask, Response, abort, jsonify, render_template, request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from assistant.life import browsing
from assistant.life.controls import Controls
from assistant.life.export import memory_bytes
from assistant.memory.paging import Shelf
from assistant.messages import Problem
from assistant.record.entry import LAYERS
from assistant.record.export import record_bytes, transcript
from assistant.record.verify import verify
from assistant.web.refusals import refuse_plainly
from assistant.web.room import Room
from assistant.web.steering import Steering
from assistant.web.witnessing import add_witnessing

_MOST_CHARACTERS = 20_000  # as in the longest note
_MOST_BYTES = 300_000  # that, with every character escaped
_MOST_KEPT = 100  # memories being corrected at once: more than a page holds


class _Body(BaseModel):
    model_config = ConfigDict(strict=True)


class _Words(_Body):
    text: str = Field(max_length=_MOST_CHARACTERS)


class _Which(_Body):
    id: int


class _Correction(_Words, _Which):
    pass


class _Forgetting(_Words):
    keys: list[str] | None = None


class _Browsing(_Body):
    text: str = Field("", max_length=_MOST_CHARACTERS)
    pages: dict[Shelf, Annotated[int, Field(ge=1)]] = {}
    keep: dict[Shelf, Annotated[list[int], Field(max_length=_MOST_KEPT)]] = {}


_B = TypeVar("_B", bound=BaseModel)


def add_inspection(app: Flask, room: Room, current: Callable[[], Controls | None]) -> None:
    routes = Blueprint("inspect", __name__, url_prefix="/inspect")

    def controls() -> Controls:
        return current() or abort(503, "Pipeup is still opening its memory. Try again in a moment.")

    def post(path: str, shape: type[_B], act: Callable[[Controls, _B], Any]) -> None:
        """Searches are posted too, which keeps their words out of addresses."""
        routes.add_url_rule(
            f"/{path}", path, lambda: jsonify(act(controls(), _read(shape))), methods=["POST"]
        )

    post("search", _Words, lambda owner, body: owner.search(body.text))
    post("browse", _Browsing, lambda owner, body: browsing.browse(owner, body.text, body.pages, body.keep))
    post("source", _Which, lambda owner, body: owner.source(body.id))
    post("correct", _Correction, lambda owner, body: owner.correct(body.id, body.text))
    post("delete", _Which, lambda owner, body: owner.delete(body.id))
    post("matching", _Words, lambda owner, body: owner.matching(body.text))
    post("forget", _Forgetting, lambda owner, body: owner.forget(body.text, keys=body.keys))
    routes.add_url_rule("", "page", lambda: render_template("inspect.html", layers=LAYERS))
    routes.add_url_rule("/life", "life", lambda: controls().overview())
    routes.add_url_rule("/graph", "graph", lambda: controls().graph())
    add_witnessing(routes, room, controls)

    @routes.get("/changes")
    def changes() -> dict[str, str]:
        return {"erasure": room.erasure, "memory": browsing.version(controls())}

    @routes.get("/mind")
    def mind() -> Response:
        if (view := room.view()) is None:
            abort(503, "Pipeup is still starting.")
        return Response(json.dumps(view), mimetype="application/json")  # jsonify would sort it

    @routes.post("/steer")
    def steer() -> dict[str, Any]:
        room.steer(_read(Steering))
        return {}

    @routes.get("/verify")
    def verdict() -> dict[str, Any]:
        found = verify(controls().home)
        return {"ok": found.ok, "message": found.message}

    @routes.get("/<any('record.jsonl', 'transcript.txt'):file>")
    def download(file: str) -> Response:
        home, name = controls().home, room.overview()["name"]
        parts = record_bytes(home) if file == "record.jsonl" else map(str.encode, transcript(home, name))
        headers = {"Content-Disposition": f"attachment; filename=pipeup-{file}"}
        return Response(parts, headers=headers, mimetype="text/plain")

    @routes.get("/memory.json")
    def download_memory() -> Response:
        headers = {"Content-Disposition": "attachment; filename=pipeup-memory.json"}
        return Response(memory_bytes(controls().memory), headers=headers, mimetype="application/json")

    refuse_plainly(routes)
    app.register_blueprint(routes)


def _read(shape: type[_B]) -> _B:
    if not request.is_json:
        abort(415, "Send JSON, with Content-Type: application/json.")
    request.max_content_length = _MOST_BYTES
    try:
        return shape.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = " ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
        raise Problem(f"That was refused: {cause}.") from None
