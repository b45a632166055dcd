"""Whether the adapter still knows its own lessons. Teaching it one task can make it forget another.

python -m bench.lessons [--each 24] [TASK...]

It has seen these lessons, so this shows only that no task is lost, and not how well it does on new words.
"""

import argparse
import random
import sys
from contextlib import ExitStack
from difflib import SequenceMatcher

from assistant.models.cancel import Cancel
from assistant.models.request import Request
from bench.asking import Asker, share
from teaching.lessons import Lesson, lessons, prompts

_NOTHING = ("None", "do: none()", "I don't know.")  # how the tasks say that there is nothing to write
_MOST_TOKENS = 40
_ALIKE = 0.6  # the share of a reply's characters that match the lesson's
_ENOUGH = 0.7  # of the lessons
_FREELY_WORDED = ("casts", "roles")  # many replies are right, so these are shown and not judged


def _learnt(asker: Asker, task: str, lesson: Lesson) -> bool:
    prompt, (*before, wanted) = prompts()[task], lesson
    messages = [*prompt, *({"role": each.role, "content": each.content} for each in before)]
    request = Request(messages, _MOST_TOKENS, 0, background=True, examples=len(prompt), tuned=True)
    reply = "".join(asker.stream(request, Cancel())).strip()
    if task in _FREELY_WORDED:
        print(f"  {before[-1].content!r} -> {reply!r}")
    if reply in _NOTHING or wanted.content in _NOTHING:
        return reply == wanted.content
    written, taught = (text.partition("\n")[0] for text in (reply, wanted.content))
    return SequenceMatcher(None, written, taught).ratio() >= _ALIKE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--each", type=int, default=24, help="lessons of a task")
    given = parser.parse_args()
    lost = []
    with ExitStack() as exits:
        asker = Asker(argparse.Namespace(model=None, model_url=None), exits)
        for task in given.tasks or prompts():
            count = given.each // 4 if task in _FREELY_WORDED else given.each
            learnt = [_learnt(asker, task, each) for each in random.Random(0).sample([*lessons(task)], count)]
            if task not in _FREELY_WORDED:
                print(share(task, learnt), flush=True)
                lost += [task] * (sum(learnt) < _ENOUGH * count)
    if lost:
        sys.exit(f"The adapter has not learnt: {', '.join(lost)}.")


if __name__ == "__main__":
    main()
