"""Changes to the mind that the user can make on a page as well as in words."""

from datetime import datetime, timedelta
from typing import Any

from assistant.initiative import checks, chooser, rules
from assistant.initiative.commitment_kinds import Limit, Rule
from assistant.initiative.commitments import Kept, Subject
from assistant.initiative.mind import Mind
from assistant.initiative.mood import PRESETS
from assistant.initiative.plans import Plan
from assistant.messages import Steer
from assistant.times.moments import when

_NOT_NOW = timedelta(minutes=15)


def choose_at_start(mind: Mind, initiative: float | None, quiet_hours: str | None) -> None:
    """Settings that were given replace what was last chosen on the page."""
    if initiative is not None:
        mind.preferences.initiative = initiative
    if quiet_hours is not None:
        mind.preferences.quiet_hours = quiet_hours.replace(" ", "")


def steer(mind: Mind, change: Steer) -> None:
    preferences, value = mind.preferences, change.value
    match change.name:
        case "initiative":
            preferences.initiative = float(value)
        case "quiet_hours":
            preferences.quiet_hours = str(value).replace(" ", "")
        case "not_now":
            brush_off(mind)
        case "resume":
            hush(mind, mind.time)
        case "mood" if value in ("", *PRESETS):
            preferences.mood = str(value)
            mind.mood.choose(preferences.mood)
        case "remove":
            remove(mind, [each for each in mind.commitments.all if str(each.id) == value])
        case "unfocus":
            mind.workspace.redirect("", mind.state.now)
    mind.life.witness("world", "steered", {"name": change.name, "value": value})
    mind.save()


def hush(mind: Mind, until: datetime) -> None:
    mind.preferences.quiet_from, mind.preferences.quiet_until = mind.time.timestamp(), until.timestamp()
    mind.save()


def brush_off(mind: Mind) -> None:
    mind.chooser.taken(chooser.BRUSHED_OFF, mind.time)
    mind.mood.move(0.3, openness=0.1)
    if mind.preferences.quiet_until < (mind.time + _NOT_NOW).timestamp():
        hush(mind, mind.time + _NOT_NOW)


def remove(mind: Mind, chosen: list[Kept[Any]]) -> None:
    mind.commitments.remove(*(each.id for each in chosen))
    for urge in list(mind.chooser.pending):
        if any(urge.key.startswith(f"rule {each.id} ") for each in chosen):
            mind.chooser.pending.remove(urge)


def describe(kept: Kept[Any]) -> str:
    match kept.value:
        case Rule() as rule:
            return rules.describe(rule)
        case Limit() as limit:
            return checks.describe(limit)
        case Plan() as plan:
            return f"I'll ask how {plan.subject} went, after {when(plan.ask_from, None)}."
        case Subject(words=words) if words:
            return f"I won't bring up “{words}”."
    return "I won't remark on how you look."
