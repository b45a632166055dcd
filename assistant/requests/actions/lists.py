"""Lists and notes."""

from functools import reduce

from assistant.day.lists import MOST_ITEMS, NOTES, TO_DO, USUAL, title
from assistant.requests.context import Context, stored
from assistant.requests.table import Call, Did, Outcome, Question, Words, action, asked, done, failed
from assistant.text.person import yours
from assistant.text.wording import folded, joined, stems

_READ_ALOUD = 15  # items; the page has them all
_ALL_BUT = "all but "  # as the model is shown to write it
_EXCEPT = (" except ", " apart from ", " other than ", " everything but ", " all but ")
_PLACES = {"first one": 0, "last one": -1}


@action(
    examples={
        "we're out of jam and tin foil so put them on the list": '"shopping", "jam", "tin foil"',
        "I want mow the lawn on my things to do": '"to do", "mow the lawn"',
        "start a packing list": '"packing"',
    },
    templates=[
        "(add|put) {items} (to|on) (my|the|our) [{list:name}] list",
        "(start|create) a [new] {list:name} list",
    ],
    needs="tools",
)
def list_add(context: Context, list: str, *items: Words) -> Outcome:
    """Adds to a list, or starts one."""
    listed = items and context.lists.matching(items[0], context.lists.named(list))
    if listed and _excepted(items[0], context.said) and not {"add", "put"} & {*folded(context.said).split()}:
        return list_remove.run(context, list, *items)  # "I got everything except the rice"
    return _add(context, list, items)


@action(
    event="list_add",
    examples={"jot down that the gate code is 4417": '"the gate code is 4417"'},
    templates=["(make|take) a note (that|of) {text:plain}", "note [down] that {text:plain}"],
    needs="tools",
)
def note(context: Context, text: Words) -> Did:
    """Keeps a note."""
    if not text:
        return asked("What should the note say?", Question(Call("note"), "text"))
    return _add(context, NOTES, (text,))


@action(
    examples={
        "got the jam so cross it off": '"", "jam"',
        "wipe my chores list": '"chores", "all"',
        "strike hoovering from my tasks": '"to do", "hoovering"',
    },
    templates=[
        "(remove|delete|take|cross|tick) {items} (from|off [of]) (my|the|our) [{list:name}] list",
        "(tick|cross|check) off {items}",
        ("(clear|empty|delete) (my|the|our) {list:name} list", {"items": ("all",)}),
    ],
    needs="tools",
)
def list_remove(context: Context, list: str, *items: str) -> Did:
    """Removes or ticks off items, or all of a list."""
    lists = context.lists
    name, guessed = lists.named(list), folded(list) not in folded(context.said)
    if guessed and any(map(lists.matching, items)) and not any(lists.matching(e, name) for e in items):
        name = ""
    if name and name not in lists.names:
        if not items and (found := lists.matching(list)):  # the model gave the item as the list
            item = found[0].value
            offer = Question(Call("list_remove", {"list": item.list, "items": (item.text,)}))
            return asked(f"Shall I take {yours(item.text)} off your {title(item.list)}?", offer)
        return failed(f"You have no {title(name)}.")
    if items and items[0].lower().startswith(_ALL_BUT):
        return _keep_only(context, name, [items[0][len(_ALL_BUT) :], *items[1:]])
    if (
        len(items) == 1
        and not lists.matching(items[0])
        and (whole := lists.named(items[0].removeprefix("all "))) in lists.names
    ):
        return _shall_i_clear(whole)
    if items and _excepted(items[0], context.said):  # these may be what is to stay, or what is to go
        rest = Call("list_remove", {"list": name, "items": (_ALL_BUT + items[0], *items[1:])})
        return asked(f"Shall I take off everything but {joined([*items])}?", Question(rest))
    listed = lists.items(name or lists.usual()) if name or lists.usual() else []
    if len(items) == 1 and listed and (place := _PLACES.get(folded(items[0]))) is not None:
        return _take_off(context, listed[place].value.list, (listed[place].value.text,))
    if {*map(str.lower, items)} <= {"all", "everything"}:
        if items and not name and (other := lists.mentioned(context.said)) not in ("", lists.usual()):
            return _shall_i_clear(other)
        if not (name := name or lists.usual()):
            return _which(context, Call("list_remove", {"items": items}))
        if not items:
            return asked("What should I take off it?", Question(Call("list_remove", {"list": name}), "items"))
        if any(each in f" {folded(context.said)} " for each in _EXCEPT):
            return failed("I couldn't tell what is to stay, so I've changed nothing.")
        lists.empty(name)
        return done(f"Cleared your {title(name)}", f"Okay, I've cleared your {title(name)}.")
    return _take_off(context, name, items)


def _shall_i_clear(name: str) -> Did:
    clear = Call("list_remove", {"list": name, "items": ("all",)})
    return asked(f"Shall I clear your {title(name)}?", Question(clear))


def _excepted(item: str, said: str) -> bool:
    before, named, _ = folded(said).partition(folded(item))
    return bool(named) and f" {before}".removesuffix("the ").removesuffix("for ").endswith(_EXCEPT)


def _keep_only(context: Context, name: str, items: list[str]) -> Did:
    lists = context.lists
    holders = {each.value.list for each in lists.matching(items[0])}
    if not (name := name or (holders.pop() if len(holders) == 1 else lists.usual())):
        return failed("I can't tell which list you mean, so I've changed nothing.")
    if missing := [item for item in items if not lists.matching(item, name)]:
        return failed(f"I can't find {joined(missing, 'or')} on your {title(name)}, so I've changed nothing.")
    kept = [each for item in items for each in lists.matching(item, name)]
    lists.remove(*(each for each in lists.items(name) if each not in kept))
    what = f"everything but {joined([each.value.text for each in kept])} off your {title(name)}"
    return done(f"Took {what}", f"Okay, I've taken {what}.")


def _take_off(context: Context, name: str, items: tuple[str, ...]) -> Did:
    lists = context.lists
    found = {item: lists.matching(item, name) for item in items}
    gone = [each[0] for each in found.values() if len(each) == 1]
    left = [item for item, each in found.items() if len(each) != 1]
    rest, question = "", None
    if options := [each for item in left for each in found[item] or lists.alike(item, name)][:3]:
        first = options[0].value
        rest = (
            f"Do you mean {joined([f'{e.value.text} on your {title(e.value.list)}' for e in options], 'or')}?"
        )
        question = Question(Call("list_remove", {"list": first.list, "items": (first.text,)}))
        question = question if len(options) == 1 else Question(Call("list_remove", {"list": name}), "items")
    elif left:
        rest = f"I can't find {joined(left, 'or')} on your {title(name) if name else 'lists'}."
    if not gone:
        return asked(rest, question) if question else failed(rest)
    lists.remove(*gone)
    by_list = {e.value.list: [g.value.text for g in gone if g.value.list == e.value.list] for e in gone}
    what = joined([f"{joined(texts)} off your {title(each)}" for each, texts in by_list.items()])
    return Did("done", f"Took {what}", f"Okay, I've taken {what}. {rest}".strip(), question)


@action(
    examples={"what am I supposed to buy": '"shopping"', "what have I still got to do": '"to do"'},
    templates=[
        "(what's|whats|what is) on (my|the|our) [{list:name}] list",
        "(read|show) [me] [out] (my|the|our) [{list:name}] list",
        "what lists do I have",
        ("(read|show) [me] my notes", {"list": NOTES}),
    ],
    needs="tools",
)
def list_read(context: Context, list: str) -> Did:
    """Reads out a list or the notes."""
    lists = context.lists
    name = lists.named(list) or lists.mentioned(context.said)
    name = name or ("" if "lists" in context.said.lower() else lists.usual())
    if name not in lists.names:
        kept = joined([f"your {title(each)}" for each in lists.names[:_READ_ALOUD]])
        none = f"You have no {title(name) if name else 'lists'}."
        line = f"{none if name else ''} I have {kept}.".strip() if kept else none
        return done(none if name or not kept else f"{len(lists.names)} lists", line)
    lists.latest, items = name, [yours(each.value.text) for each in lists.items(name)]
    if not items:
        return done(f"Your {title(name)} is empty", f"Your {title(name)} is empty.")
    rest = " The rest are on the page." * (len(items) > _READ_ALOUD)
    return done(f"Read your {title(name)}", f"On your {title(name)}: {joined(items[:_READ_ALOUD])}.{rest}")


@action(
    event="list_read",
    examples={"is flour on the list for the shops": '"shopping", "flour"'},
    needs="tools",
)
def list_has(context: Context, list: str, item: Words) -> Outcome:
    """Says whether something is on a list, when they ask that."""
    if item and (found := context.lists.matching(item)):
        where = f"{yours(found[0].value.text)} is on your {title(found[0].value.list)}"
        return done(f"Found that {where}", f"I see that {where}.")
    return list_read.run(context, list)  # it may be there in other words


def _add(context: Context, said: str, items: tuple[str, ...]) -> Did:
    lists = context.lists
    if not said and items[1:] and items[0].lower() in lists.names:  # the model gave the list as an item
        said, items = items[0], items[1:]
    name = lists.named(said)
    theirs = not stems(said).isdisjoint(stems(context.said)) or name in (*lists.names, *USUAL)
    if (
        items and stems(context.said) and not theirs and said.isascii() and lists.usual()
    ):  # the model's own name
        name = ""
    if name != NOTES and folded(said) not in folded(context.said):  # its guess gives way to what they named
        beside_items = reduce(lambda rest, item: rest.replace(folded(item), ""), items, folded(context.said))
        name = lists.mentioned(beside_items) or name
    if not name and not items:
        return asked("Which list, and what should go on it?", Question(Call("list_add"), "list"))
    if not (name := name or lists.mentioned(context.said) or lists.usual() or ("" if lists.names else TO_DO)):
        return _which(context, Call("list_add", {"items": items}))
    if lists.full:
        return failed(f"I haven't added that, because your lists already hold {MOST_ITEMS} things.")
    if not items and name in lists.names:
        return asked(
            f"What should go on your {title(name)}?", Question(Call("list_add", {"list": name}), "items")
        )
    if not items:
        kept = lists.add(name, "", context.said)
        return done(f"Started your {title(name)}", stored(kept, f"Okay, I've started your {title(name)}."))
    if not (new := [item for item in dict.fromkeys(items) if not lists.has(name, item)]):
        return done(f"Already on your {title(name)}", f"Your {title(name)} already has {joined([*items])}.")
    added = [lists.add(name, item, item) for item in new]
    what = f"{joined([f'“{item}”' if name == NOTES else yours(item) for item in new])} to your {title(name)}"
    return done(f"Added {what}", stored(added[0], f"Okay, I've added {what}."))


def _which(context: Context, call: Call) -> Did:
    if not (names := context.lists.names[:_READ_ALOUD]):
        return failed("You have no lists.")
    return asked(f"Which list: {joined(names, 'or')}?", Question(call, "list"))
