"""The routes of the inspection page's Witness tab. They only read, on the request's own thread."""

import threading
from collections.abc import Callable

from flask import Blueprint, abort, request

from assistant.lab.index.measures import vitality
from assistant.lab.index.report import report
from assistant.life.controls import Controls, Fields
from assistant.record.entry import LAYERS
from assistant.record.timeline import page, timeline
from assistant.web.room import Room

_PERIODS = {"hour": 3600, "day": 86_400, "week": 604_800}  # seconds


def add_witnessing(routes: Blueprint, room: Room, controls: Callable[[], Controls]) -> None:
    measuring = threading.Lock()
    kept: dict[int, list[Fields]] = {}  # the latest report, by how many examinations came before it

    @routes.route("/index", methods=["GET", "POST"])
    def index() -> Fields:
        """A POST measures again. A GET does only after an examination, so that polling costs nothing."""
        owner, view = controls(), room.view() or {}
        examination = view.get("examination")
        finished = examination["finished"] if examination else 0
        with measuring:
            if request.method == "POST" or finished not in kept:
                kept.clear()
                kept[finished] = report(owner.home, owner.memory, owner.wall())
            *measures, budget = kept[finished]
        if "vitality" in view:
            budget = vitality(view["vitality"], owner.wall().isoformat(timespec="seconds"), "")
        return {"measures": [*measures, budget], "examination": examination}

    @routes.get("/entries")
    def entries() -> Fields:
        layer, before = request.args.get("layer") or None, request.args.get("before", "")
        if layer not in (None, *LAYERS):
            abort(400, f"There is no such layer. Choose from {', '.join(LAYERS)}.")
        if before and not (before.isdecimal() and len(before) < 17 and int(before)):
            abort(400, "Give `before` the number of an entry.")
        return page(controls().home, layer, int(before) if before else None)

    @routes.get("/timeline")
    def states() -> Fields:
        if not (seconds := _PERIODS.get(request.args.get("period", "day"))):
            abort(400, f"There is no such period. Choose from {', '.join(_PERIODS)}.")
        return timeline(controls().home, controls().wall(), seconds)
