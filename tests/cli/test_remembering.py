"""The real language and embedding models, from the command line."""

import json
import subprocess
import sys
from pathlib import Path

from bench.kills import kill_many

APP = Path(__file__).parents[2] / "app.py"
QUESTIONS = ["What is my dog called?", "What's my dog's name?", "Do you remember the name of my dog?"]


def replay(folder, day, *texts):
    lines = [{"at": 0, "type": "start", "time": f"2027-01-{day}T09:00:00"}]
    lines += [{"at": 5 * n, "type": "text", "text": text} for n, text in enumerate(texts)]
    lines += [{"at": 5 * len(texts), "type": "end"}]
    scene = folder / "scene.jsonl"
    scene.write_text("\n".join(map(json.dumps, lines)))
    model = ["--runner", "embedded", "--model", "HuggingFaceTB/SmolLM2-360M-Instruct", "--off", "requests"]
    command = [sys.executable, APP, "replay", scene, "--home", folder / "home", *model]
    events = map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines())
    return " ".join(event["text"] for event in events if event["type"] == "say")


def test_a_fact_told_before_a_restart_is_used_in_an_answer_a_week_later(tmp_path):
    replay(tmp_path, 10, "My dog is called Marzipan.")
    assert "Marzipan" in replay(tmp_path, 17, *QUESTIONS)  # asked three ways, since the model samples


def test_kills_lose_no_acknowledged_message(tmp_path):
    result = kill_many(tmp_path, count=4, seed=1)
    assert result.ok, result
