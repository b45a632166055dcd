"""The mind as the pages show it."""

from dataclasses import asdict
from datetime import datetime

from assistant.initiative import attention, mood, patterns
from assistant.initiative.mind import Mind
from assistant.initiative.reasons import Reasons
from assistant.initiative.steering import describe


def preferences(mind: Mind) -> dict[str, object]:
    until, time = mind.preferences.quiet_until, mind.time
    end = datetime.fromtimestamp(until, time.tzinfo).isoformat() if until > time.timestamp() else None
    return {
        "initiative": mind.preferences.initiative,
        "quiet_hours": mind.preferences.quiet_hours,
        "quiet_until": end,
    }


def listening(mind: Mind) -> dict[str, object]:
    """Hearing gives words sooner while a rule waits for one."""
    return {"closely": bool(mind.rules.conditions("says"))}


def whole(mind: Mind, reasons: Reasons) -> dict[str, object]:
    now = mind.state.now
    entries = mind.workspace.contest(now)
    return {
        "off": sorted(mind.off),
        "focus": mind.workspace.focus(now),
        "baseline": mind.faces.baseline,
        "company": mind.state.company,
        "workspace": {
            "threshold": attention.THRESHOLD,
            "tokens": sum(each.item.tokens for each in entries if each.won),
            "budget": attention.BUDGET,
            "items": [
                {
                    "kind": e.item.kind,
                    "text": e.item.text,
                    "salience": e.salience,
                    "parts": e.parts,
                    "won": e.won,
                }
                for e in entries
            ],
        },
        "drives": mind.drives.appetites(now),
        "mood": {
            "now": mind.mood.levels,
            "emotion": mind.mood.emotion,
            "preset": mind.preferences.mood,
            "modes": list(mood.MODES),
            "emotions": mood.EMOTIONS,
            "effects": asdict(mind.mood.effects),
            "history": list(mind.mood.history),
        },
        "urges": [
            {"reason": each.urge.reason, "expires_in": round(each.urge.expires - now, 1), **each.because()}
            for each in mind.chooser.weigh(reasons.arising(), mind.time)
        ],
        "standing": [
            {"id": str(each.id), "kind": each.kind, "text": describe(each), "said": each.said}
            for each in mind.commitments.all
            if each.kind in ("rule", "limit", "follow_up", "subject")
        ],
        "conclusions": mind.rules.conclusions,
        "patterns": patterns.known(mind.life),
    }
