"""What a face means for this person: whether it is how they always look, and what it goes with."""

import math
from collections.abc import Callable

from assistant.initiative import patterns
from assistant.initiative.attention import Item, Workspace
from assistant.initiative.commitments import Commitments, Subject
from assistant.initiative.preferences import Preferences
from assistant.initiative.situation import Situation
from assistant.life.life import Life
from perception.percepts import Label

# For the model and for speech. A label is a guess, so these are mild.
LOOKS = {
    "angry": "tense",
    "disgust": "put off",
    "fear": "worried",
    "happy": "cheerful",
    "sad": "a bit down",
    "surprise": "surprised",
}
UNHAPPY = ("angry", "disgust", "fear", "sad")
_LONGEST_SPELL = 600.0  # seconds that one spell counts for: a sad afternoon is not a resting face
_ENOUGH, _MEMORY = 300.0, 7200.0  # seconds of a label before it can be the baseline; of all that are kept
_RESTING_SHARE = 0.65
_PLEASANT = 0.1  # valence of words that do not go with an unhappy face
_LONGEST_BOUND = 160  # characters
# The rest are in seconds.
_FOLLOWS_WITHIN, _REAL_CHANGE = 60.0, 5.0  # for a face to count as following a turn, and as having been there
SUSTAINED = 20.0  # an expression that lasts this long is not a passing one
_FIRST_SIGHT = 5.0  # after arriving, in which a stranger's face is taken for their resting one
_SUGGESTIVE = 30.0  # of a label, from which it is too likely to be their resting face to remark on
_BIND_EVERY = 600.0
_WORTH_SAVING = 60.0  # of a spell


class Faces:
    def __init__(
        self,
        life: Life,
        state: Situation,
        preferences: Preferences,
        save: Callable[[], None],
        commitments: Commitments,
        workspace: Workspace,
    ) -> None:
        self._life, self._state, self._preferences, self._save = life, state, preferences, save
        self._commitments, self._workspace = commitments, workspace
        self._item: Item | None = None  # this spell's, in the workspace
        self._usual = False  # this spell is their resting face
        self._followed = False  # it has been looked at for what it followed
        self._bound_at = -math.inf

    @property
    def baseline(self) -> str:
        """The label of their resting face."""
        return self._most_seen(_ENOUGH) or "neutral"

    @property
    def remarkable(self) -> bool:
        return self._state.face in LOOKS and not self._usual and self._allowed

    @property
    def fallen(self) -> bool:
        state = self._state
        return self.remarkable and state.face in ("sad", "fear") and state.now - state.face_since >= SUSTAINED

    def see(self, face: Label | None) -> None:
        state, workspace = self._state, self._workspace
        if workspace.on and state.face and state.face != "away":
            self._count(state.face, state.now - state.face_since)
        state.see(face)
        learnt = workspace.on and face == self.baseline
        first = (
            workspace.on and not self._preferences.faces and state.now - state.present_since < _FIRST_SIGHT
        )
        likely = workspace.on and face == self._most_seen(_SUGGESTIVE)
        self._usual, self._followed = learnt or first or likely, False
        workspace.drop(self._item, workspace.latest("bound"))
        self._item = None
        if face in LOOKS and not learnt and self._allowed:
            text = f"on camera they seem {LOOKS[face]}"
            self._item = workspace.add(Item("percept", text, state.now, emotion=0.8, lasting=True))

    def tick(self) -> None:
        state, life = self._state, self._life
        if self._followed or state.now - state.face_since < _REAL_CHANGE:
            return
        self._followed, turn = True, self._workspace.latest("turn")
        if not (turn and self.remarkable and 0 <= state.face_since - turn.at <= _FOLLOWS_WITHIN):
            return
        keeps = self._workspace.on and life.remembers and not life.off_record
        if keeps and (pattern := patterns.followed(life, self._commitments, turn.text, state.face or "")):
            self._workspace.add(Item("pattern", pattern, state.now, emotion=0.5, told=True))

    def bound(self, text: str, valence: float) -> list[Item]:
        """Pleasant words and an unhappy face are one thing, which neither is alone."""
        state = self._state
        unhappy = self._item and state.face not in ("happy", "surprise") and self._allowed
        pleasant = valence >= _PLEASANT and len(text) <= _LONGEST_BOUND and not text.endswith("?")
        if not (self._workspace.on and unhappy and pleasant) or state.now - self._bound_at < _BIND_EVERY:
            return []
        return [
            Item("bound", f'they said "{text}" while looking {state.face}', state.now, urgency=0.5, emotion=1)
        ]

    def bind(self) -> None:
        """The bound item has won, and takes the face's place."""
        self._workspace.drop(self._item)
        self._bound_at = self._state.now

    @property
    def _allowed(self) -> bool:
        return all(each.value.words for each in self._commitments.of(Subject))

    def _most_seen(self, at_least: float) -> str:
        seen = self._preferences.faces
        least = max(at_least, _RESTING_SHARE * sum(seen.values()))
        return next((label for label, seconds in seen.items() if seconds >= least), "")

    def _count(self, label: str, seconds: float) -> None:
        seen = self._preferences.faces
        seen[label] = seen.get(label, 0.0) + min(seconds, _LONGEST_SPELL)
        if (total := sum(seen.values())) > _MEMORY:
            self._preferences.faces = {name: each * _MEMORY / total for name, each in seen.items()}
        if seconds >= _WORTH_SAVING:
            self._save()
