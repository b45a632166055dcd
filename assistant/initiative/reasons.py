"""Gathers the urges from every source, and asks the chooser whether one is worth speaking."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from assistant.initiative import follow_ups, urges
from assistant.initiative.commitment_kinds import Limit
from assistant.initiative.mind import Mind
from assistant.initiative.threshold import Verdict
from assistant.initiative.urges import Urge

Source = Callable[[], Iterator[Urge]]  # asked several times a second, for the urges that hold now

_CHATS_FROM = 0.6  # the slider's level from which it speaks with nothing to tell


class Reasons:
    def __init__(self, mind: Mind, asked_for: Sequence[Source], of_the_day: Sequence[Source] = ()) -> None:
        """`asked_for` brings what the user asked for, which may cut in and outlasts `--off initiative`."""
        self._mind, self._state, self._chooser = mind, mind.state, mind.chooser
        self._asked_for = asked_for
        own: list[Source] = [
            *of_the_day,
            self._follow_ups,
            self._greeting,
            self._expression,
            self._small_talk,
        ]
        self._sources = [*asked_for, *([] if "initiative" in mind.off else own)]
        self._hushed_at = -math.inf

    def tick(self) -> None:
        if self._mind.hushed:
            self._hushed_at = self._state.now

    def arising(self) -> Iterator[Urge]:
        found = (urge for source in self._sources for urge in source())
        if self._mind.confiding.on:  # given a cue, the model could speak of what they have confided
            return (replace(urge, cue="") for urge in found if urge.pressing or not urge.cue)
        return found

    def to_break_silence(self) -> Verdict | None:
        self._state.subdued = self._mind.mood.is_("low valence")
        return self._chooser.choose(self.arising(), self._mind.time)

    def to_cut_in(self) -> Verdict | None:
        """An urge that need not wait for a silence."""
        if not (self._chooser.pending or self._mind.commitments.all):
            return None
        arising = (urge for source in self._asked_for for urge in source())
        chosen = self._chooser.choose(arising, self._mind.time)
        return chosen if chosen and chosen.urge.cuts_in else None

    def _follow_ups(self) -> Iterator[Urge]:
        mind = self._mind
        if "follow-ups" not in mind.off and mind.commitments.all and not mind.plans.reading:
            may_ask = Limit("questions") not in mind.limits
            yield from follow_ups.urges(mind.commitments, self._state, mind.time, may_ask, mind.faces.fallen)

    def _greeting(self) -> Iterator[Urge]:
        return urges.greeting(self._state, self._mind.stranger, bool(self._mind.commitments.all))

    def _expression(self) -> Iterator[Urge]:
        mind, state = self._mind, self._state
        watched = [] if "rules" in mind.off else [each.value for each in mind.rules.conditions("looks")]
        if mind.faces.remarkable and state.face not in watched:  # a rule says all that they want said of it
            yield from urges.expression(state, mind.workspace.latest("bound"))

    def _small_talk(self) -> Iterator[Urge]:
        if not self._mind.taciturn and self._mind.preferences.initiative >= _CHATS_FROM:
            since = max(self._state.talked_at, self._state.present_since, self._hushed_at)
            yield from urges.small_talk(self._state, since, *self._hungriest())

    def _hungriest(self) -> tuple[str, str]:
        """The drive that would make small talk now, and what it has to go on."""
        now, topic, workspace = self._state.now, self._mind.topic, self._mind.workspace
        if focus := workspace.focus(now):
            grounds = dict.fromkeys(("curiosity", "helpfulness"), f"Let's focus on {focus}.")
        else:
            grounds = {"connection": ""}
            if topic:
                drives = ("competence",) if topic.endswith("?") else ("curiosity", "helpfulness")
                grounds |= dict.fromkeys(drives, topic)
            for drive, kind in ("self-expression", "thought"), ("autonomy", "pattern"):
                grounds |= {drive: item.text} if (item := workspace.latest(kind)) else {}
        drive = max(grounds, key=lambda name: self._mind.drives.pull(name, now))
        return drive, grounds[drive]
