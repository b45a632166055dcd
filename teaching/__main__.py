"""Trains the adapter in one pass over the lessons. It needs PyTorch, which Pipeup itself does not.

python -m teaching [--out FILE] [--after CHECKOUT [--again TASK...]]
"""

import argparse
import random
from pathlib import Path

import torch
from tokenizers import Tokenizer

from assistant.models.downloads import fetch
from assistant.models.tuning import ADAPTER
from assistant.models.weights import SMALL, find_weights
from assistant.text.terminal import Bars, warn
from teaching.batches import Task, grouped
from teaching.granite import Granite
from teaching.lessons import FOLDER, Lesson, Message, lessons, prompts

_RATE, _WARMING = 1e-3, 10  # the highest learning rate, and the steps that lead up to it
_RATE_AFTER, _REPEATED = 4e-4, 0.3  # with --after: the rate, and the share of old lessons that come up again
_ROOT = Path(__file__).parents[1]


def _known(task: str, checkout: Path | None) -> list[Lesson]:
    folder = checkout / FOLDER.relative_to(_ROOT) if checkout else None
    return [*lessons(task, folder)] if folder and (folder / f"{task}.txt").exists() else []


def _batches(after: Path | None, again: list[str]) -> list[tuple[str, list[Lesson]]]:
    """Each task is spread evenly over the run, since one that goes untaught for long may be forgotten."""
    placed = []
    for name in prompts():
        known = [] if name in again else _known(name, after)
        own = [each for each in lessons(name) if each not in known or random.random() < _REPEATED]
        groups = [*grouped(random.sample(own, len(own)))]
        placed += [((at + random.random()) / len(groups), name, each) for at, each in enumerate(groups)]
    return [(name, group) for _, name, group in sorted(placed, key=lambda each: each[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ADAPTER)
    parser.add_argument(
        "--after", type=Path, help="an older checkout, whose adapter learns what is new since"
    )
    parser.add_argument("--again", nargs="+", default=[], choices=[*prompts()], help="tasks to repeat whole")
    given = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    batches, model = _batches(given.after, given.again), Granite(find_weights(SMALL, Bars(), warn).path)
    if given.after:
        model.load_adapter(given.after / ADAPTER.relative_to(_ROOT))
    tokenizer = Tokenizer.from_file(str(fetch(SMALL, ["tokenizer.json"], Bars()) / "tokenizer.json"))
    tasks = {
        name: Task(model, tokenizer, [Message(each["role"], each["content"]) for each in prompt])
        for name, prompt in prompts().items()
    }
    matrices = [matrix for pair in model.adapter.values() for matrix in pair]
    optimiser, steps = torch.optim.AdamW(matrices, _RATE_AFTER if given.after else _RATE), len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / _WARMING, 1 - n / steps))
    for step, (name, group) in enumerate(batches, 1):
        loss = tasks[name].loss(group)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"Step {step} of {steps}: {name}, loss {loss.item():.3f}", flush=True)
    model.save_adapter(given.out)


if __name__ == "__main__":
    main()
