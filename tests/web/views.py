"""A mind in mid-conversation, as the loop describes one."""

BECAUSE = {
    "percepts": ["your face has read as sad for 20 seconds", "you said <b>I'm fine</b>"],
    "urge": "to check that you are all right",
    "drive": "connection",
    "score": 0.71,
    "threshold": 0.52,
    "costs": [{"why": "the last remark went unanswered", "cost": 0.07}],
}
NOW = {"coherence": 0.7, "arousal": 0.5, "valence": 0.6, "focus": 0.5, "openness": 0.5, "confidence": 0.6}


def view():
    parts = {"novelty": 1, "relevance": 0.4, "urgency": 0, "recency": 0.9, "emotion": 0.5}
    items = [
        {"kind": "bound", "text": "said <i>fine</i> while sad", "salience": 0.62, "won": True},
        {"kind": "memory", "text": "The talk is on Friday", "salience": 0.18, "won": False},
    ]
    return {
        "off": [],
        "focus": "the talk",
        "baseline": "neutral",
        "company": False,
        "workspace": {
            "threshold": 0.25,
            "tokens": 31,
            "budget": 90,
            "items": [item | {"parts": parts} for item in items],
        },
        "drives": {"curiosity": 0.4, "self-expression": 0.15, "connection": 0.8},
        "mood": {
            "now": dict(NOW),
            "emotion": "content",
            "preset": "",
            "modes": ["creative", "analytical"],
            "emotions": {
                "joyful": {"valence": 0.9, "arousal": 0.65},
                "content": {"valence": 0.7, "arousal": 0.35},
            },
            "effects": {"temperature": 0.6, "length": 200, "pace": 1.0, "recall": 220, "tone": "warm"},
            "history": [{"time": "2027-01-04T09:00:00+00:00", **NOW, "valence": 0.3}],
        },
        "urges": [{"reason": "expression", "expires_in": 120.0, **BECAUSE}],
        "standing": [
            {"id": "3", "kind": "rule", "text": "When you say “basically”, cut in", "said": "Stop me at it"},
            {"id": "4", "kind": "limit", "text": "At most 9 words", "said": "Keep it under ten words"},
        ],
        "conclusions": ["frustrated"],
        "patterns": ["Looking sad has followed talk of “landlord” 3 times out of 4"],
    }


def _task(id, text, tool, after, status, result=""):
    return {"id": id, "text": text, "tool": tool, "after": after, "status": status, "result": result}


def _node(id, parent, direction, text, summary=""):
    return {"id": id, "parent": parent, "direction": direction, "text": text, "summary": summary}


_WORK = {"own": False, "status": "running", "outcome": ""}
AGENDA = {"web": False, "folder": None, "reminders": [], "questions": [], "work": []}
REMINDER = {"id": "4", "text": "Take the bread out", "due": "2027-01-04T09:30:00", "repeats": "every weekday"}
GOAL = _WORK | {
    "id": "7",
    "kind": "goal",
    "text": "Add up the rent and the bills, and save the total",
    "state": {
        "criteria": ["total.txt holds the sum"],
        "steps": 3,
        "most_steps": 12,
        "tasks": [
            _task("0", "Read the rent", "read", [], "done", "Rent: 950"),
            _task("1", "Read the bills", "read", [], "done", "Power 61, water 24"),
            _task("2", "Add them", "calculate", ["0", "1"], "running"),
            _task("3", "Write total.txt", "write", ["2"], "waiting"),
        ],
    },
}
PONDER = _WORK | {
    "id": "8",
    "kind": "ponder",
    "text": "Think hard about moving to Leeds",
    "state": {
        **{
            "mode": "fast",
            "calls": 4,
            "most_calls": 20,
            "tokens": 900,
            "most_tokens": 100_000,
            "seconds": 12.3,
        },
        "nodes": [
            _node("0", None, "question", "Should I move to Leeds?"),
            _node("1", "0", "context", "What is the move meant to change?", "Mostly the commute."),
            _node("2", "1", "detail", "How long is the commute now?"),
            _node("3", "0", "alternatives", "Could you work from home instead?"),
        ],
    },
}
