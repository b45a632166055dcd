"""The one place that reads a turn into calls: by a check, a template, likeness or the model's reply."""

import json
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from assistant.day.day import Day
from assistant.initiative.mind import Mind
from assistant.remembering.grounding import may_ask
from assistant.requests import calls, leads, leftovers, menu, routing, topics
from assistant.requests.actions import BUILT_IN
from assistant.requests.actions.work import row_for
from assistant.requests.intents import EXAMPLES, Intents, crisis_check
from assistant.requests.leads import Lead, Leads
from assistant.requests.questions import Open, wants_a_time
from assistant.requests.shortcuts import Shortcuts
from assistant.requests.shortlist import Shortlist, Shortlister
from assistant.requests.sifting import IMPOSSIBLE, distinct, far_fetched, sifted
from assistant.requests.table import Action, Call, Question
from assistant.requests.templates import Templates
from assistant.safety.crisis import MAY_BE_ABUSE, SURELY_ABUSE
from assistant.times import phrases
from assistant.work import naming
from assistant.work.arithmetic import numbers_in
from assistant.work.jobs import Jobs

_RECENT_TURNS = 3  # whose words an argument may be taken from, as in "remind me about that"
_ACTED_WITHIN = 2  # answers, after which a turn no longer follows up on a deed
_FOLLOW_UPS = ("move", "cancel", "agenda", "list_remove", "undo")  # events that are about what is set
_MOST_READ = 1500  # characters at the end of each
_PLAIN_TALK, _A_FRAGMENT = -0.2, 5  # a lead, and words
_LIKELY_A_JOB = 0.3  # the lead that is given to a turn that names a file
_TELLS = 0.5  # the chance from which a turn only tells something
_MOST_LISTED = 3  # items that the model is shown beside a turn
_MOST_ADDED = 40  # tools of plugins and MCP servers on the menu; each makes every turn a little slower
_OWN_TOOLS = {"calculate", *(row.name for row in BUILT_IN.values() if row.tools and row.name != "goal")}


class Reader:
    def __init__(self, mind: Mind, jobs: Jobs, day: Day, added: Sequence[Action] = ()) -> None:
        """`added` holds the plugins' rows, and grows as they load."""
        life, self._confiding = mind.life, mind.confiding
        self._crises, self._jobs, self._added = crisis_check(life.embed), jobs, added
        self._day, self._rehearsal, self.knows_intents = day, day.rehearsal, life.embed is not None
        self._intents = intents = Intents(life.embed)
        self._shortlist = lru_cache(maxsize=2)(Shortlister(intents))  # for a draft, and then for its turn
        self._shortcuts = Shortcuts(life, day, intents, self._shortlist)
        self._route = self._shortcuts.route
        self._templates = (0, Templates(BUILT_IN.values()))
        self._recent: deque[str] = deque(maxlen=_RECENT_TURNS)
        self._reading = ""  # the turns that are being read, as one
        self._acted: deque[list[str]] = deque(maxlen=_ACTED_WITHIN)  # for each answer, its actions

    def clear(self) -> None:
        self._recent.clear()
        self._reading = ""
        self._shortlist.cache_clear()
        self._shortcuts.clear()
        self._intents.clear()
        self._templates[1].clear()

    def hear(self, text: str) -> None:
        self._recent.append(text[-_MOST_READ:])

    def take_up(self, said: str) -> None:
        self._reading = said[-_MOST_READ:]

    def answered(self, made: Sequence[Call]) -> None:
        """What was being read has led to these calls, or to none."""
        self._acted.append([call.name for call in made])
        self._shortcuts.clear()  # the same words may find a memory next time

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

    def leads(self, open: Open | None, offer: str, draft: str = "") -> Leads:
        """The topics that are to read the turn. `offer` is what the model has just asked, if anything."""
        said = draft[-_MOST_READ:] or self._reading
        chances, before = self._intents.chances(said), [*self._recent][-1 if draft else -2 :][:1]
        items, alarms = self._day.lists.touched_on(said), self._day.reminders.touched_on(said)
        listed = {
            topics.OF_ACTION["list_remove"]: tuple(each.value.text for each in items[:_MOST_LISTED]),
            topics.OF_ACTION["move"]: tuple(each.value.reminder.subject for each in alarms[:_MOST_LISTED]),
        }
        deeds = self._shortlist(said).scores | dict.fromkeys(self._shortcuts.cut_ins(said), 1.0)
        chances, deeds = (
            leads.for_what_it_names(e, said, bool(items), bool(alarms)) for e in (chances, deeds)
        )
        found = leads.found(said, chances, deeds, self._lately, listed)
        if open:
            found = leads.answering(open, said, chances, found)
        else:
            found = leads.without_yes(found, chances) or leads.agreed_to(offer, said, self._intents.chances)
        found = leads.with_afterthought(found, said, self._intents.chances)
        if self._names_a_file(said):  # only a reminder about the file is not a job on it
            found = [each for each in found if each.likely and "remind" in each.offered]
        if self._confiding.on and open and open.question.call.name == "erase":
            # A hurried yes, such as "do it, I don't want him to see", is like no example of one.
            found = [Lead(topics.GO_AHEAD, said, ("yes",), 0)]
        elif self._may_be_of_abuse(said):  # last, so that a request beside it is not lost
            topic = topics.AFTER_HARM if self._confiding.on else topics.HARM
            found = [*found, Lead(topic, said, (*topic.actions,), 0, in_a_part=True)]
        return Leads(found, "".join(before) if before != [said] else "")

    def last_leads(self, earlier: Leads) -> Leads:
        """For a turn that was little like a request, but that the conversation's model wants to act on."""
        chances = self._intents.chances(self._reading)
        found = [] if earlier.last_resort else leads.last_resort(self._reading, chances, earlier.tried)
        return Leads(found, earlier.turn_before, last_resort=True)

    def read_on(self, read: Leads) -> None:
        """Once the topics have found a request, they go on to what that leaves of the turn."""
        if not (read.waiting or read.at_leftovers):
            parts = leftovers.requests(self._reading, read.made)
            read.waiting, read.at_leftovers = leads.for_leftovers(parts, self._intents.chances), True
        if not read.waiting:
            read.made = leftovers.with_whole_subject(self._reading, read.made)

    def beside_topics(self, draft: str = "") -> Shortlist:
        """The shortlist for a conversation whose menu leaves the topics' actions out."""
        said = draft[-_MOST_READ:] or self._reading
        found = self._shortlist(said)
        if self._names_a_file(said):
            return Shortlist(frozenset(EXAMPLES), _LIKELY_A_JOB, has_action=True)
        may_be_a_sum = may_ask(said) and ("calculate" in self._lately or numbers_in(said))
        # Denied one of these, the model invents an answer, or says that the order is on its way.
        needed = {"look_up", *IMPOSSIBLE, *["calculate"] * bool(may_be_a_sum)}
        found = replace(found, ruled_out=found.ruled_out - needed)
        # Made to choose when the likeliest action is not on its menu, the model picks any, even a crisis.
        if max(found.scores, key=found.scores.__getitem__) in (*topics.OF_ACTION, "remember"):
            return replace(found, lead=min(found.lead, _PLAIN_TALK), has_action=False)
        return found

    def from_topic(self, reply: str, lead: Lead) -> list[Call]:
        made = distinct(self.table, self.from_reply(reply), lead.said, in_doubt=not lead.likely)
        made = [call for call in made if call.name != "yes" or "yes" in lead.offered]
        if lead.topic is topics.GO_AHEAD:  # left to talk, the model says that it is safe to keep
            return [call for call in made if call.name != "answer"] or [Call("no")]
        chances = self._intents.chances(lead.said)
        made = [call for call in made if not far_fetched(call, lead.said, chances, self._day.lists)]
        return [
            call for call in made if not lead.needs or lead.needs in call.arguments or call.name == "crisis"
        ]

    @property
    def _lately(self) -> set[str]:
        return {name for names in self._acted for name in names}

    def _may_be_of_abuse(self, text: str) -> bool:
        return self._confiding.on or self._crises.abuse(text) >= MAY_BE_ABUSE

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
        if made and len(made) == len(found) and not any(map(calls.points_back, made)):
            # A template would make the telling part of a reminder, to be said aloud later.
            least = MAY_BE_ABUSE if made[0].name == "remind" else SURELY_ABUSE
            return [] if made[0].name != "forget" and self._crises.abuse(text) >= least else made
        if made or (self._names_a_file(text) and not self._rehearsal.on):
            return []
        made = self._shortcuts(text[-_MOST_READ:], self._has_plugins, "search" in self._jobs.tools)
        # They may rehearse a hard talk. But "why did Dave hit me" is no question for the memory, and nor,
        # after a crisis, is "what was that number".
        rehearses = self._rehearsal.on or self._route(text[-_MOST_READ:])
        delicate = made and not rehearses and ("crisis" in self._lately or self._may_be_of_abuse(text))
        return [] if delicate else made

    def _names_a_file(self, text: str) -> bool:
        """By likeness alone, "what am I owed in bills.csv" would be a question to the memory."""
        return "read_file" in self._jobs.tools and bool(naming.files(text[-_MOST_READ:]))

    @property
    def _has_plugins(self) -> bool:
        return bool(self.table.keys() - BUILT_IN.keys())

    def recalls(self, text: str) -> bool:
        """Whether it is clearly a question to the memory."""
        return bool(self._shortcuts.recalls(text[-_MOST_READ:]))

    def overlooked(self, text: str) -> list[Call]:
        """The plain requests among the sentences of a turn that the model took for talk, or failed on."""
        plain = [call for call in self._plain(text) if call and self.table[call.name].event]
        found = routing.together(plain, self._route(text[-_MOST_READ:]))
        if self._rehearsal.on:
            return found or [routing.ANSWER]
        # Once they have had the reply, such words may be to say that it has misunderstood.
        if not self._confiding.on and self._crises.abuse(text) >= SURELY_ABUSE:
            return [*found, Call("abuse")]
        return found if found or "crisis" in self._lately else self._shortcuts.last_resort(text[-_MOST_READ:])

    def from_reply(self, reply: str, pushed: bool = False) -> list[Call]:
        table = self.table
        unlikely = self.shortlist(anything_set=False).ruled_out
        made = sifted(table, calls.parsed(table, reply), self.recent, unlikely, pushed)
        made = [call for call in made if call.name != "after_abuse" or self._confiding.on]
        made = routing.together(calls.merged(made), self._route(self._reading))
        return [self._shortcuts.surer(call, self._reading) for call in made]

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
