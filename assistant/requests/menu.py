"""The table as a model is shown it: a menu in the prompt, a grammar, or schemas for native calls."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from assistant.requests.calls import LABEL, MOST_CALLS, words_of
from assistant.requests.table import Action, Parameter

EITHER, DEEDS = "talk | deeds", "deeds"  # what a grammar lets the reply be
_MOST_WORDS = 200  # of the user's latest, which an argument may be made of

INSTRUCTION = """\
Most messages are talk or questions. Answer those with "say:" and your words.
Only when they plainly ask for one of those actions, write "do:" and the call, one line for each thing. Copy \
times and subjects in their own words and language, and leave empty what they did not say. The program then \
does it and tells them. Never set a reminder or change a list unless they ask for just that.
Words do nothing, so never say that you did or will do something. Of their life you know only what they told \
you, so never guess at it."""
NATIVE = """\
If they ask you for something that a tool does, call it, with times and subjects in their own words. The \
program then does it and tells them. Words do nothing, so never say that you did or will do something. Of \
their life you know only what they told you, so never guess at it."""
# Shown as turns, since a small model keeps to the format only of those. They have what no one row can show:
# several things at once, and talk that looks like a request. They tell nothing of a person, or the model
# would remember that of the user.
SHOWN = {
    "[Friday 5 June 2026, 2:10 pm] how do you get a stain out of wool": "say: Blot it with cold water.",
    "do I have rice on my shopping list": 'do: list_has("shopping", "rice")',
    "what's the limit on my credit card": "do: look_up()",
    "ping me at 4 no wait half four about the bins and stick eggs on the list": (
        'do: remind("half four", "the bins")\ndo: list_add("shopping", "eggs")'
    ),
    "i need to renew my passport": "say: That can take weeks, so sooner is better.",
    "I'm off out at 3": "say: Enjoy it.",
    "is my early alarm on": "do: agenda()",
    "tell the hotel I arrive on the 9th": "do: cannot_contact()",
    "timers are so stressful lol": "say: They do have a way of shouting at you.",
    "3 mins on the clock oh and how far is the moon": (
        'do: timer("3 mins")\ndo: answer("how far is the moon")'
    ),
    "what did I want reminding of": "do: agenda()",
    "is ironing one of my tasks": 'do: list_has("to do", "ironing")',
    "what do I need to make pancakes": "say: Flour, eggs and milk.",
    "what is my uncle called": "do: recall()",
    "when does my insurance run out": "do: look_up()",
    "cancel my seat on the coach": "do: cannot_order()",
    "not a sound till six ok": 'do: quiet("till six")',
    "right, you may speak": "do: resume()",
    "changed my mind, lose the bins one": 'do: cancel("bins")',
    "this bit stays between us": 'do: record("off")',
    "whoa go easier I can't keep up": 'do: speed("slower")',
    "huh what was that": "do: repeat()",
    "I need a reminder": "do: remind()",
    "how long does rice take to boil": "say: About twelve minutes.",
    "how many bags can I take on the train": "say: Usually as many as you can carry.",
}


# For a menu with no reminders or lists on it, which leaves room to show how to talk.
SHORT_INSTRUCTION = """\
Most messages are talk or questions. Answer those with "say:" and your words.
Only when they plainly ask for one of those actions, write "do:" and the call.
Words do nothing, so never say that you did or will do something. Of their life you know only what they told \
you, so never guess at it. You cannot see the weather or the news."""
SHOWN_BESIDE_TOPICS = {
    "[Friday 5 June 2026, 2:10 pm] how do you get a stain out of wool": "say: Blot it with cold water.",
    "[Saturday 6 June 2026, 7:05 am] morning": "say: Good morning! How did you sleep?",
    "tell the hotel I arrive on the 9th": "do: cannot_contact()",
    "waited in all day for the parcel and they left a card": (
        "say: A whole day of waiting, for a card! That's maddening."
    ),
    "ugh that went badly i feel awful": "say: Oh no, I'm sorry. What was the worst of it?",
    "what is my uncle called": "do: recall()",
    "sorry its nine not eight": "say: Nine it is. Thanks for putting me right.",
    "so after all that fuss it was just a loose wire": "say: Just a loose wire! What a relief.",
    "3 mins on the clock\n[The program replied: Okay, your timer will go off in 3 minutes.]\n"
    "is it less or fewer for things you can count": "say: Fewer. Less is for things that you can't count.",
    "they went on about parking for half an hour": "say: Half an hour on parking? You deserve a medal.",
    "will it rain later": "do: look_up()",
    "what if it all goes wrong": "say: No wonder you're nervous. Which part worries you most?",
    "the van failed its test and i cant afford this right now": (
        "say: A failed test, just when money's tight. No wonder you're fed up."
    ),
    "i keep replaying what i said and i cant tell if im ashamed or angry": (
        "say: You can be ashamed and angry at once. Which bit do you keep replaying?"
    ),
    "is it silly that it still bothers me": "say: No, it isn't silly. It never got settled.",
    "three hours in the rain on a touchline and i cant feel my feet": (
        "say: Three hours on a wet touchline! Go and get those feet warm."
    ),
    "i only took up chess for the free biscuits do you play at all": (
        "say: Free biscuits are a fine reason! I'm only a program, so I don't."
    ),
    "should i say something or let it go": "say: I'd say something, gently, since it's still on your mind.",
    "they finally rang back and it was a yes": "say: A yes, after all that waiting! How does it feel?",
    "right im off see you": "say: See you later.",
}


def menu(rows: Sequence[Action]) -> str:
    return "\n".join(filter(None, ["Actions:", *map(entry, rows), "Examples:", *map(_examples, rows)]))


def grammar(rows: Iterable[Action], said: str, start: str = EITHER, must_choose: bool = False) -> str:
    """In llama.cpp's GBNF. An argument that must be the user's can be spelt only from their words.

    With `must_choose`, the first call has to be one of the rows.
    """
    theirs = words_of(said)[-_MOST_WORDS:]
    spellings = dict.fromkeys(form for word in theirs for form in (word, word.lower()))
    words = [word for word in spellings if word.isprintable() and not {*word} & {'"', "\\"}]
    or_other = "" if must_choose else " | other"
    calls = [f'"{row.name}(" {_arguments(row.parameters)} ")"' for row in rows if row.about]
    return "\n".join(
        [
            f"root ::= {start}",
            r'talk ::= "say: " [^a-z \t\r\n] [^\x00]*',
            rf'deeds ::= deed ("\n" deed){{0,{MOST_CALLS - 1}}} ("\n" other)?{or_other}',
            f'deed ::= "{LABEL} " ({" | ".join(calls)})',
            # Asked for what is not on the menu, the model makes up a name. Denied that, it picks a real one.
            f'other ::= "{LABEL} " [a-z_]{{2,24}} [ (]',
            r'text ::= "\"" [^"\\\n]* "\""',
            # Scripts without spaces have no words to list.
            r'theirs ::= "\"" (word (" " word)*)? "\""',
            rf"word ::= {' | '.join([*map(_literal, words), '[⺀-￯฀-๿]+'])}",
        ]
    )


def schemas(rows: Iterable[Action]) -> tuple[dict[str, Any], ...]:
    return tuple(
        {
            "name": row.name,
            "description": " ".join([row.about, *(f'As in "{said}".' for said in [*row.examples][:1])]),
            "parameters": {"type": "object", "properties": {p.name: _schema(p) for p in row.parameters}},
        }
        for row in rows
        if row.about
    )


def manual(rows: Iterable[Action]) -> str:
    """The table in docs/actions.md."""
    lines = ["| Action | What it does | For example | In `did` events |", "|---|---|---|---|"]
    for row in rows:
        example = next((f'"{said}"' for said in row.examples), "")
        if row.about:
            lines.append(f"| `{row.name}` | {row.about} | {example} | {row.event and f'`{row.event}`'} |")
    return "\n".join(lines)


def entry(row: Action) -> str:
    shown = ("|".join(p.choices) if p.choices else "*" * p.many + p.name for p in row.parameters)
    return f"{row.name}({', '.join(shown)}): {row.about}"


def _examples(row: Action) -> str:
    return "\n".join(f"{said}\n{LABEL} {row.name}({given})" for said, given in row.examples.items())


def _arguments(parameters: Sequence[Parameter], first: bool = True) -> str:
    """Any may be left off the end, but for a choice that has no default."""
    if not parameters:
        return ""
    each, comma = parameters[0], "" if first else '", " '
    value = "theirs" if each.theirs else "text"
    if each.choices:
        value = f"({' | '.join(_literal(json.dumps(choice)) for choice in each.choices)})"
    rest = f'(", " {value})*' if each.many else _arguments(parameters[1:], first=False)
    return f"({comma}{value} {rest}){'' if each.choices and not each.default else '?'}"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _schema(parameter: Parameter) -> dict[str, Any]:
    one: dict[str, Any] = {"type": "string"} | ({"enum": [*parameter.choices]} if parameter.choices else {})
    return {"type": "array", "items": one} if parameter.many else one
