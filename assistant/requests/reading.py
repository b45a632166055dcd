"""The one place that reads a turn into calls: by the crisis check, a template, or the model's reply."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from assistant.day.day import Day
from assistant.life.life import Life
from assistant.requests import calls, leads, menu, routing, topics
from assistant.requests.actions import BUILT_IN
from assistant.requests.actions.work import row_for
from assistant.requests.intents import Intents
from assistant.requests.leads import Lead, Leads
from assistant.requests.named import asks_of_an_event
from assistant.requests.questions import Open, wants_a_time
from assistant.requests.recalling import Recalling
from assistant.requests.shortlist import Shortlist, Shortlister
from assistant.requests.sifting import distinct, sifted
from assistant.requests.table import Action, Call, Question
from assistant.requests.templates import Templates
from assistant.safety.crisis import Crises, hints_at_danger
from assistant.times import phrases
from assistant.work.arithmetic import numbers_in
from assistant.work.jobs import Jobs

_RECENT_TURNS = 3  # whose words an argument may be taken from, as in "remind me about that"
_ACTED_WITHIN = 2  # answers, after which a turn no longer follows up on a deed
_FOLLOW_UPS = ("move", "cancel", "agenda", "list_remove", "undo")  # events that are about what is set
_CUT_INS = {"interrupt_on_word", "interrupt_after", "interrupt_if"}
_MOST_READ = 1500  # characters at the end of each
_MAY_ASK = 0.35  # the shortlist's lead from which the model reads a turn that is also routed
_PLAIN_TALK, _A_FRAGMENT = -0.2, 5  # a lead, and words
# Actions that take the whole turn, so that the model has nothing to copy out, and the chance that each needs.
_BY_LIKENESS = {"contact": 0.8, "transact": 0.8, "control": 0.8, "calculate": 0.6, "remember": 0.45}
_RECALLS, _SURELY_RECALLS = ("recall", "recap", "describe"), 0.65
_LIKE_RECALLING, _ANOTHER_REQUEST = ("forget", "feedback"), 0.5  # these speak of what was said, too
_SURELY_ROUTED, _TELLS = 0.9, 0.5  # chances
_MOST_ADDED = 40  # tools of plugins and MCP servers on the menu; each makes every turn a little slower
_OWN_TOOLS = {"calculate", *(row.name for row in BUILT_IN.values() if row.tools and row.name != "goal")}


class Reader:
    def __init__(self, life: Life, jobs: Jobs, day: Day, added: Sequence[Action] = ()) -> None:
        """`added` holds the plugins' rows, and grows as they load."""
        self._life, embed = life, life.embed
        self._crises, self._jobs, self._added = Crises(embed), jobs, added
        self._intents = intents = Intents(embed)
        self._shortlist = lru_cache(maxsize=2)(Shortlister(intents))  # for a draft, and then for its turn
        self._recalling = lru_cache(maxsize=2)(Recalling(life))
        self._day, self._route, self._rehearsal = day, routing.Router(life, day, intents), day.rehearsal
        self._templates = (0, Templates(BUILT_IN.values()))
        self._recent: deque[str] = deque(maxlen=_RECENT_TURNS)
        self._reading = ""  # the turns that are being read, as one
        self._acted: deque[list[str]] = deque(maxlen=_ACTED_WITHIN)  # for each answer, its actions

    def clear(self) -> None:
        self._recent.clear()
        self._reading = ""
        self._shortlist.cache_clear()
        self._recalling.cache_clear()
        self._intents.clear()
        self._templates[1].clear()

    def hear(self, text: str) -> None:
        self._recent.append(text[-_MOST_READ:])

    def take_up(self, said: str) -> None:
        self._reading = said[-_MOST_READ:]

    def answered(self, made: Sequence[Call]) -> None:
        """What was being read has led to these calls, or to none."""
        self._acted.append([call.name for call in made])
        self._recalling.cache_clear()  # the same words may find a memory next time

    def shortlist(self, anything_set: bool, draft: str = "") -> Shortlist:
        """Words that follow up on a deed, such as "and butter", are like nothing by themselves."""
        found = self._shortlist(draft[-_MOST_READ:] or self._reading)
        if found.has_action and "yes" not in found.ruled_out:  # it may agree to anything that was offered
            return Shortlist()
        lately = self._lately
        # "I've got an interview at two" is no second reminder.
        if found.lead <= _PLAIN_TALK and len((draft or self._reading).split()) > _A_FRAGMENT:
            lately = set()
        # What is said of a task gets a look of its own. Here the model would tick off others too.
        if not (lately or anything_set) or found.chatter or self._day.names_a_task(draft or self._reading):
            return found
        events = {*_FOLLOW_UPS, *(row.event for row in BUILT_IN.values() if row.name in lately)}
        if found.sure and "extend" not in found.ruled_out:  # the model would move it, and get the sum wrong
            events.remove("move")
        follow = {row.name for row in BUILT_IN.values() if row.event in events}
        return replace(found, ruled_out=found.ruled_out - follow - {"yes"})

    @property
    def knows_intents(self) -> bool:
        return self._life.embed is not None

    def leads(self, open: Open | None, offer: str, draft: str = "") -> Leads:
        """The topics that are to read the turn. `offer` is what the model has just asked, if anything."""
        said = draft[-_MOST_READ:] or self._reading
        chances, before = self._intents.chances(said), [*self._recent][-1 if draft else -2 :][:1]
        found = leads.found(said, chances, self._shortlist(said).scores, self._lately)
        if open:
            found = leads.answering(open, said, chances, found)
        else:
            found = leads.without_yes(found, chances) or leads.agreed_to(offer, said, self._intents.chances)
        found = found or leads.afterthought(said, self._intents.chances)
        return Leads(found, "".join(before) if before != [said] else "")

    def beside_topics(self, draft: str = "") -> Shortlist:
        """The shortlist for a conversation whose menu leaves the topics' actions out."""
        found = self._shortlist(draft[-_MOST_READ:] or self._reading)
        if max(found.scores, key=found.scores.__getitem__) in topics.OF_ACTION:
            return replace(found, lead=min(found.lead, _PLAIN_TALK), has_action=False)
        return found

    def from_topic(self, reply: str, lead: Lead) -> list[Call]:
        made = distinct(self.table, self.from_reply(reply), lead.said, in_doubt=not lead.likely)
        return [
            call for call in made if not lead.needs or lead.needs in call.arguments or call.name == "crisis"
        ]

    @property
    def _lately(self) -> set[str]:
        return {name for names in self._acted for name in names}

    @property
    def lead(self) -> float:
        """How much more like a request than talk the turn is, from about -1 to 1."""
        return self._shortlist(self._reading).lead

    @property
    def only_tells(self) -> bool:
        chances = self._intents.chances(self._reading)
        return chances["talk"] + chances["remember"] >= _TELLS

    @property
    def chatter(self) -> bool:
        return self._shortlist(self._reading).chatter

    @property
    def table(self) -> dict[str, Action]:
        tools = [tool for name, tool in self._jobs.tools.items() if name not in _OWN_TOOLS]
        rows = [row_for(tool) for tool in tools[:_MOST_ADDED]]
        rows = [replace(row, name=f"{row.name}_tool") if row.name in BUILT_IN else row for row in rows]
        return BUILT_IN | {row.name: row for row in (*rows, *self._added)}

    @property
    def added(self) -> int:
        """How many tools and plugins' actions are usable."""
        return len(self._jobs.tools) + len(self._added)

    def at_once(self, text: str, question: Question | None) -> list[Call]:
        """The calls of a turn that needs no model to read it. Otherwise, none."""
        if kind := self._crises.kind(text):
            return [Call("crisis", {"kind": kind})]
        if question and wants_a_time(self.table, question) and phrases.is_time(time := text.strip(" .!?")):
            return [Call(question.call.name, {question.missing: time})]
        found = self._plain(text)
        made = [call for call in found if call]
        if not question and any(call.name in ("yes", "no") for call in made):
            return []  # it answers something that the model asked
        if made and len(made) == len(found):
            return made
        return [] if made else self._apart_from_the_menu(text[-_MOST_READ:])

    def _apart_from_the_menu(self, text: str) -> list[Call]:
        found, routed = self._shortlist(text), self._route(text)
        asks_for_more = found.beside_memory or found.lead >= _MAY_ASK
        if routed:
            # Being stopped is so much a part of rehearsing that asking for it hardly stands out.
            stop_me = self.table[routed.name].event == "rehearsal" and not found.ruled_out >= _CUT_INS
            rival = asks_for_more and self._route.has_a_rival(text)
            sure = (
                self._intents.chances(text).get(routed.name, 0) >= _SURELY_ROUTED and not found.beside_memory
            )
            return [] if stop_me or (rival and not sure) else [routed]
        if self._rehearsal.on:  # an answer may well sound like a request, but is seldom short
            may_ask = asks_for_more or not found.ruled_out  # with no embedder, only the model can tell
            return [] if may_ask and routing.is_aside(text) else [routing.ANSWER]
        return [Call(name)] if (name := self._by_likeness(text) or self.recalls(text)) else []

    def _by_likeness(self, text: str) -> str:
        chances, deeds = self._intents.chances(text), self._shortlist(text).scores
        name = next((name for name, least in _BY_LIKENESS.items() if chances.get(name, 0) >= least), "")
        if name == "calculate":
            name *= bool(numbers_in(text))
        elif hints_at_danger(text) or (name != "remember" and self.table.keys() - BUILT_IN.keys()):
            return ""  # the model may see a crisis in it, or a plugin or a tool that can do it
        return "" if any(score >= _MAY_ASK for other, score in deeds.items() if other != name) else name

    def recalls(self, text: str) -> str:
        """The action that answers it, if it is clearly a question to the memory."""
        text = text[-_MOST_READ:]
        if not (chances := self._intents.chances(text)):
            return ""
        # "When is my dentist" is both, and the memory's answer looks in the diary first.
        of_an_event = max(chances, key=chances.__getitem__) == "agenda" and asks_of_an_event(text)
        of_an_event &= not self._day.diary.has_calendars
        if self._shortlist(text).beside_memory and not of_an_event:
            return ""
        if any(chances[name] >= _ANOTHER_REQUEST for name in _LIKE_RECALLING):
            return ""
        sure = self._life.remembers and sum(map(chances.__getitem__, _RECALLS)) >= _SURELY_RECALLS
        return self._recalling(text) or (max(_RECALLS, key=chances.__getitem__) if sure else "")

    def overlooked(self, text: str) -> list[Call]:
        """The plain requests among the sentences of a turn that the model took for talk, or failed on."""
        plain = [call for call in self._plain(text) if call and self.table[call.name].event]
        return (
            routing.together(plain, self._route(text[-_MOST_READ:])) or [routing.ANSWER] * self._rehearsal.on
        )

    def from_reply(self, reply: str, pushed: bool = False) -> list[Call]:
        table = self.table
        unlikely = self.shortlist(anything_set=False).ruled_out
        made = sifted(table, calls.parsed(table, reply), self.recent, unlikely, pushed)
        made = routing.together(calls.merged(made), self._route(self._reading))
        return [call for call in made if call.name == "crisis"][:1] or made

    def ruled_out(self, reply: str) -> bool:
        """Whether the model named a real action, which the grammar stopped short since it was not listed."""
        return reply.strip().removeprefix(calls.LABEL).strip(" (") in self.table

    def from_native(self, reply: str) -> tuple[list[Call], dict[str, Any] | None]:
        """The calls of actions among a model's native calls, and the first call of a tool."""
        made = {line: json.loads(line) for line in reply.splitlines()}
        tools = [each for each in made.values() if each["tool"] in self._jobs.tools]
        actions = "\n".join(line for line, each in made.items() if each not in tools)
        return self.from_reply(actions), next(iter(tools), None)

    @property
    def recent(self) -> str:
        """The words that an argument may be made of."""
        return " ".join(self._recent)

    def schemas(self) -> tuple[dict[str, Any], ...]:
        """A model that makes native calls is given the tools themselves, in place of their rows."""
        tools = self._jobs.tools
        own = ({"name": t.name, "description": t.about, "parameters": t.parameters} for t in tools.values())
        return (
            *menu.schemas(row for row in self.offered if not {row.name, row.event} & tools.keys()),
            *own,
        )

    @property
    def offered(self) -> list[Action]:
        """The rows on the model's menu."""
        usable = self._jobs.tools.keys()
        return [row for row in self.table.values() if row.about and (not row.tools or usable & {*row.tools})]

    def _plain(self, text: str) -> list[Call | None]:
        if self._templates[0] != len(self._added):
            self._templates = len(self._added), Templates(self.table.values())
        return self._templates[1].read(text)
