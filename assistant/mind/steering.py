"""Changes to the mind that the user can make on a page as well as in words."""

from datetime import datetime, timedelta
from typing import Any

from assistant.messages import Steer
from assistant.mind import checks, rules, will
from assistant.mind.commitments import Limit, Teach
from assistant.mind.mind import Mind
from assistant.mind.mood import PRESETS
from assistant.mind.standing import Kept, Subject
from assistant.times.moments import when
from assistant.understanding.plans import Plan

_NOT_NOW = timedelta(minutes=15)


def steer(mind: Mind, change: Steer) -> None:
    manner, value = mind.manner, change.value
    match change.name:
        case "initiative":
            manner.initiative = float(value)
        case "quiet_hours":
            manner.quiet_hours = str(value).replace(" ", "")
        case "not_now":
            brush_off(mind)
        case "resume":
            hush(mind, mind.time)
        case "mood" if value in ("", *PRESETS):
            manner.mood = str(value)
            mind.mood.choose(manner.mood)
        case "remove":
            remove(mind, [each for each in mind.standing.all if str(each.id) == value])
        case "unfocus":
            mind.workspace.redirect("", mind.state.now)
    mind.life.witness("world", "steered", {"name": change.name, "value": value})
    mind.save()


def hush(mind: Mind, until: datetime) -> None:
    mind.manner.quiet_from, mind.manner.quiet_until = mind.time.timestamp(), until.timestamp()
    mind.save()


def brush_off(mind: Mind) -> None:
    mind.will.taken(will.BRUSHED_OFF, mind.time)
    mind.mood.move(0.3, openness=0.1)
    if mind.manner.quiet_until < (mind.time + _NOT_NOW).timestamp():
        hush(mind, mind.time + _NOT_NOW)


def remove(mind: Mind, chosen: list[Kept[Any]]) -> None:
    mind.standing.remove(*(each.id for each in chosen))
    for urge in list(mind.will.pending):
        if any(urge.key.startswith(f"rule {each.id} ") for each in chosen):
            mind.will.pending.remove(urge)


def describe(kept: Kept[Any]) -> str:
    match kept.value:
        case Teach() as rule:
            return rules.describe(rule)
        case Limit() as limit:
            return checks.describe(limit)
        case Plan() as plan:
            return f"I'll ask how {plan.subject} went, after {when(plan.ask_from, None)}."
        case Subject(words=words) if words:
            return f"I won't bring up “{words}”."
    return "I won't remark on how you look."
