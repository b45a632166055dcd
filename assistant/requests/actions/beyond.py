"""What it is often asked for and cannot do. Without these rows, a model takes the nearest real action.

A model that reads "Pays or books" on its menu believes that it can, so the names and descriptions say no.
"""

from assistant.requests import named
from assistant.requests.actions.memories import CLOSE, from_memory
from assistant.requests.context import Context
from assistant.requests.table import Call, Consult, Did, Hint, Question, When, Words, action, asked, failed
from assistant.times import phrases


@action(event="", examples={"text Sam that I'm late": "", "my insurer has to know I've moved": ""})
def cannot_contact(context: Context) -> Did:
    """Says that you cannot call, text, email or notify anyone."""
    return failed("I can't call or message anyone from here, sorry.")


@action(event="", examples={"call off my hotel booking": "", "I want to set up a standing order": ""})
def cannot_order(context: Context) -> Did:
    """Says that you cannot order, serve, pay, buy or book, or change a booking or an account."""
    return failed("I can't pay, order or book anything, or reach your accounts, sorry.")


@action(event="", examples={"dim the lights": "", "carry on with my podcast": ""})
def cannot_control(context: Context) -> Did:
    """Says that you cannot play music, set the volume, or work a device or an app."""
    return failed("I can't play anything or control any device, sorry.")


@action(
    event="remind",
    examples={"put the vet in my diary for monday at 4": '"monday at 4", "the vet"'},
    needs="tools",
)
def add_event(context: Context, when: When, about: Words) -> Did:
    """Writes to their calendar, or changes an event in it."""
    line = "I can only read calendars, not write to them."
    if not (about and phrases.mentions_time(when)):
        return failed(line)
    offer = Question(Call("remind", {"when": when, "about": about}))
    return asked(f"{line} Shall I set a reminder instead?", offer)


@action(event="")
def cannot_look_up(context: Context) -> Consult | Did:
    # For a turn that surely needs live facts. Allowed to answer if it knows, a model makes up a forecast.
    known = named.when_it_is(context, exactly=True) or from_memory(context, CLOSE)
    return known or failed("I can't look that up from here, sorry.")


@action(event="", examples={"check where my parcel has got to": "", "how much is my phone bill": ""})
def look_up(context: Context) -> Consult | Hint:
    """Checks weather, traffic, news, places, travel, prices, bills, bookings or accounts."""
    # No flat refusal, since the answer may be common knowledge, or something that they told it.
    unless = Hint("You can't look that up. Say so, unless you really know the answer.")
    return from_memory(context, CLOSE) or unless
