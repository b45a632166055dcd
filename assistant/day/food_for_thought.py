"""What there is to think about: the talk and a memory that bears on it, a coming event, an open task."""

import math
from collections import deque
from collections.abc import Iterator
from datetime import timedelta

from assistant.day import tasks
from assistant.day.diary import Diary
from assistant.day.lists import Lists
from assistant.initiative.mind import Mind, Talked
from assistant.initiative.musing import Source
from assistant.initiative.urges import span
from assistant.text.wording import terms

_AHEAD, _EARLIER = timedelta(hours=24), timedelta(minutes=30)
_AGAIN = 4 * 3600  # seconds after which an event or a task is worth another thought
_MEMORY = 160  # characters
_MOST_KEPT = 200


class FoodForThought:
    def __init__(self, mind: Mind, diary: Diary, lists: Lists) -> None:
        self._mind, self._diary, self._lists = mind, diary, lists
        self._used: deque[str] = deque(maxlen=_MOST_KEPT)

    def take(self, anything: bool) -> Source | None:
        """The most pressing that has not had its thought. With `anything`, the silence itself will do."""
        for source in self._sources(anything):
            if source.key not in self._used:
                self._used.append(source.key)
                if not self._mind.avoids(source.text):
                    return source
        return None

    def _sources(self, anything: bool) -> Iterator[Source]:
        mind, state, now = self._mind, self._mind.state, self._mind.time
        talked, spell = mind.talked, int(state.now // _AGAIN)
        if talked and len(terms(talked.text)) > 1 and f"talk {talked.at}" not in self._used:
            yield self._of_the_talk(talked)
        for event in self._diary.soon(now + _AHEAD):
            if event.start > now:
                key, text = f"{event.key} {spell}", f"Coming up: {event.told(now, with_day=True)}"
                yield Source(key, text, event.moment, outside=not event.plan)
        for task in tasks.of_today(self._lists, now):
            yield Source(f"task {task.id} {spell}", f"Still to do: {task.value.text}", task.moment)
        if anything or state.thought_at <= state.talked_at:  # the silence is news each time that it doubles
            key = f"silence {state.talked_at} {int(math.log2(max(state.silence, 1)))}"
            yield Source(key, f"It has been quiet for {span(state.silence)}", bare=True)

    def _of_the_talk(self, talked: Talked) -> Source:
        found = self._mind.life.recall(talked.text, self._mind.time - _EARLIER, _MEMORY)
        theirs = [each.text for each in found if each.trust == "user" and each.text != talked.text]
        earlier = "".join(f". Earlier they said: {text}" for text in theirs[:1])
        return Source(f"talk {talked.at}", f"They said: {talked.text.rstrip('.')}{earlier}", talked.moment)
