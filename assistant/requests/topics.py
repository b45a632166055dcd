"""The topics, such as lists, each of which has a short prompt that reads a turn for its actions alone.

A small model does far better with a few actions and many examples than with the whole menu. It sees only
words that the user said, so nothing from a calendar or a file can steer it.
"""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.models.request import Request
from assistant.remembering import asking
from assistant.requests import menu
from assistant.requests.actions import BUILT_IN
from assistant.requests.calls import LABEL
from assistant.requests.intents import Scores
from assistant.requests.table import Action, When, Words
from assistant.safety.crisis import hints_at_danger
from assistant.times import phrases

_TASK = """\
You turn what a person says into calls about {about}. Write one line for each such thing that they ask for. \
Copy times and subjects in their own words, and leave empty what they did not say. If they correct \
themselves, take the last version. If they ask for none of this, call none().
{actions}"""
_MOST_TOKENS = 160
_ALWAYS = ("answer", "crisis")


@dataclass(frozen=True, eq=False)
class Topic:
    about: str
    actions: list[str]
    examples: dict[str, str]
    for_what_is_listed: Sequence[str] = ()  # the actions that change a list item or a reminder
    follows_up: bool = False  # its actions are akin, and one often leads to the next
    tuned: bool = False  # the adapter has had lessons on it, though none with a crisis

    def chance(self, chances: Scores) -> float:
        return sum(chances.get(name, 0) for name in self.actions)

    def request(
        self, said: str, offered: Collection[str] = (), may_be_talk: bool = True, listed: Sequence[str] = ()
    ) -> Request:
        """The grammar allows only the actions that are `offered`. The turn touches on the `listed` items."""
        rows = [BUILT_IN[name] for name in (*self.actions, *_ALWAYS)]
        task = _TASK.format(about=self.about, actions="\n".join(map(menu.entry, rows)))
        examples = {
            turn: "\n".join(f"{LABEL} {call}" for call in calls.splitlines())
            for turn, calls in self.examples.items()
        }
        # A model that is denied the action it wants picks any other, and this one would alarm them.
        allowed = (*offered, "answer", *["crisis"] * hints_at_danger(said))
        rows = [row for row in rows if row.name in allowed]
        if phrases.mentions_time(said):  # else it may be in a language that the model has to translate
            rows = [*map(_copying_times, rows)]
        start = menu.DEEDS + f' | "{LABEL} none()"' * may_be_talk
        grammar = menu.grammar(rows, said, start, must_choose=True)
        case = said + f" [already listed: {'; '.join(listed)}]" * bool(listed)
        asked = asking.request(task, examples, case, _MOST_TOKENS, grammar)
        return replace(asked, background=False, tuned=self.tuned and "crisis" not in allowed)


_WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
# These are no requests, so the likeness to requests does not say which turns they read.
HARM, AFTER_HARM, GO_AHEAD = (Topic(**_WRITTEN.pop(name)) for name in ("harm", "after_harm", "go_ahead"))
TOPICS = [Topic(**each) for each in _WRITTEN.values()]
OF_ACTION = {name: topic for topic in TOPICS for name in topic.actions}
# The conversation may ask for a sum too, or the model would work out in its head those that the topics miss.
ONLY_BY_TOPIC = {*OF_ACTION, *HARM.actions, *AFTER_HARM.actions} - {"calculate"}


def _copying_times(row: Action) -> Action:
    """Left free, the model may write "quarter past" for "quarter to"."""
    parameters = (replace(each, type=Words) if each.type is When else each for each in row.parameters)
    return replace(row, parameters=tuple(parameters))
