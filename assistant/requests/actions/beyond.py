"""What it is often asked for and cannot do. Without these rows, a model takes the nearest real action."""

from assistant.requests.actions.memories import CLOSE, from_memory
from assistant.requests.context import Context
from assistant.requests.table import Consult, Did, Hint, action, failed


@action(event="", examples={"text Sam that I'm late": "", "my insurer has to know I've moved": ""})
def contact(context: Context) -> Did:
    """Calls, texts, emails or notifies a person or a company."""
    return failed("I can't call or message anyone from here, sorry.")


@action(event="", examples={"call off my hotel booking": "", "I want to set up a standing order": ""})
def transact(context: Context) -> Did:
    """Pays, buys or books, or changes or cancels a booking, an order, a card or an account."""
    return failed("I can't pay, order or book anything, or reach your accounts, sorry.")


@action(event="", examples={"dim the lights": "", "carry on with my podcast": ""})
def control(context: Context) -> Did:
    """Plays music or media, sets the volume, or works a device or an app."""
    return failed("I can't play anything or control any device, sorry.")


@action(event="", examples={"check where my parcel has got to": "", "how much is my phone bill": ""})
def look_up(context: Context) -> Consult | Hint:
    """Checks weather, traffic, news, places, travel, prices, bills, bookings or accounts."""
    # No flat refusal, since the answer may be common knowledge, or something that they told it.
    unless = Hint("You can't look that up. Say so, unless you really know the answer.")
    return from_memory(context, CLOSE) or unless
