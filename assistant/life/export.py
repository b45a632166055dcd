"""All that the memory holds, as one file. The record has neither the notes nor the lists."""

import json
from datetime import UTC, datetime

from assistant.life.matching import musings
from assistant.life.showing import shown
from assistant.memory.store import Memory

MEMORY = "memory.json"


def memory_bytes(memory: Memory) -> bytes:
    filed = {fact.memory.id: {"about": fact.about, "topic": fact.topic} for fact in memory.facts.all()}
    whole = {
        "memories": [
            shown(each) | {"origin": origin, "moment": each.moment} | filed.get(each.id, {})
            for each, origin, _ in memory.everything()
        ],
        "commitments": [
            {
                "kind": row.kind,
                "said": row.said,
                "time": datetime.fromtimestamp(row.at, UTC).astimezone().isoformat(timespec="seconds"),
                "details": row.details,
            }
            for row in memory.commitments.all()
        ],
        "musings": musings(memory),
    }
    return json.dumps(whole, ensure_ascii=False, indent=1).encode(errors="replace") + b"\n"
