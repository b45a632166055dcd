"""What a reminder is about, from a request whose time has been cut out."""

import re

from assistant.memory.wording import sentences, terms
from assistant.understanding.intents import Reminder
from assistant.understanding.person import yours

GAP = "¤"  # stands for each character that was cut out
_MOST_WORDS = 30  # in a subject, which is to be spoken
_SET = (
    r"(?:(?:can i (?:have|get)|i(?:'d like| need| want)) )?"
    r"(?:(?:set|start|put|add|create|make|schedule|run|give|need|want)(?: me| up| on)? )?"
    r"(?:(?:an?|another) )?"
)
_MADE = re.compile(
    rf"(?:^|(?<=[,.] )|(?=\b(?:set|start|an?|put) ))\b{_SET}(?:[{GAP}-]+ )?((?:[\w'-]+ ){{0,2}})$", re.I
)
ASK = re.compile(
    r"\b(?:(?P<check>check(?: back)?(?: in| up)? (?:on|with) me|(?<!to )check(?:[ -]in|[ -]back)(?! (?:for"
    r"|to|at the))"
    r"|(?:check|see)(?= how i| (?:if|whether|that) i)|ask me(?! to)|(?:come|get) back to me|look in on me)"
    r"|(?P<timer>timer(?: on| going)?|count ?down|count me down|time me|(?:^|(?<=you )"
    r"|(?<=please ))time(?! to)|on the clock|pomodoro)|(?P<noun>reminder|alarm)"
    r"|(?P<wake>wake (?:me|us)(?: up)?|get me up|wake.up call)"
    r"|remind(?:ed|(?:ing)? (?:me|us))?|(?:ping|nudge|buzz|alert|notify|poke|prod|warn|bug|nag|prompt|beep"
    r"|pester) (?:me|us)"
    r"|(?:give|send|drop) (?:me|us) an? (?:\w+ )?(?:shout|nudge|ping|buzz|heads.up|poke|prod|yell|holler"
    r"|warning|bell)"
    r"|(?:don'?t|do not) (?:let me )?(?:forget|miss)(?! to (?:remind|wake|ping|tell) me)"
    r"|(?:help me|make sure i) (?:remember|don'?t forget)"
    r"|jog my memory|(?P<weak>(?:tell|call|ring|message|text|stop|interrupt|get|grab) me|let me know"
    r"|make sure(?: that)? i"
    r"|(?:shout|yell|holler)(?: at me)?|remember))\b",
    re.I,
)
_POLITE = (
    r"(?:(?:can|could|would|will) (?:you|u)(?: mind)?|i(?:'d like| need| want) you to|please|pls|thanks"
    r"|thank you"
    r"|hey|hi|ok(?:ay)?|oh|um+|uh+|er|hmm+|yeah|yes|sure|actually|pipeup|cheers|sharp|alright)"
)
FILLER = re.compile(rf"\b(?:{_POLITE}|and|so|also|just|then|well|but)\b", re.I)
_HEAD = re.compile(
    rf"(?:[\s,.:;!?–—{GAP}-]|{FILLER.pattern}|(?:starting|again|from now on)\b|(?:for|on|at"
    rf"|from) (?={GAP}))*",
    re.I,
)
_TAIL = re.compile(
    rf"(?:[\s,.:;!?–—{GAP}-]|\b(?:{_POLITE}(?<!ok)(?<!okay)|and|so|but|then|just|for me"
    r"|starting)\b|, ok(?:ay)?\b"
    rf")$",
    re.I,
)
_VERB = re.compile(
    r"(?:ask|book|bring|buy|call|cancel|charge|check|clean|close|collect|do|drink|eat|e-?mail|feed|finish"
    r"|flip|get"
    r"|give|go|grab|head|leave|lock|log|look|make|message|move|order|pack|pay|phone|pick|post|put|read|renew"
    r"|reply"
    r"|ring|send|stand|start|stir|stop|stretch|submit|switch|take|tell|text|turn|walk|wash|water|write)\b"
    r"(?! with\b)|(?!(?:the|my|our|an?|\w+ing)\b)\w+ (?:the|my|our|an?|some|up|out|off|it|him|her|them)\b",
    re.I,
)
_STATES = re.compile(
    r"(?:i|we|it|s?he|they|there)(?:'?m)?\b|.*\b(?:is|are|has|will|needs|(?:leave|start|close|open|end"
    r"|arrive|expire|run|come|land)s|\w+'s (?:in|on|at|due))\b",
    re.I,
)


def asking(text: str) -> re.Match[str] | None:
    """The words that ask. "Tell me" and its like count only if there are no plainer ones."""
    return min(ASK.finditer(text), key=lambda ask: bool(ask["weak"]), default=None)


def described(text: str) -> Reminder:
    """The kind and the subject."""
    ask = asking(text)
    before, after = (text[: ask.start()], text[ask.end() :]) if ask else ("", text)
    while (again := ASK.match(after := _trim(after))) and not again["noun"]:  # "a timer, and tell me to"
        after = after[again.end() :]
    again = asking(after)
    if again and again.start() and not any(again.group("weak", "noun", "timer", "check")):
        after = _trim(after[: again.start()])  # "... my pills, ping me at 8"
    if ask and (ask["timer"] or ask["noun"]):  # "set a pasta timer"
        made = _MADE.search(before[-100:])
        if made:
            before, after = before.removesuffix(made[0]), after or _trim(FILLER.sub("", made[1]))
    before = _trim(re.sub(r"(?i)\bi(?:'d like| need| want) (?:to be|an?) $", "", before))
    after = _trim((sentences(after) or [""])[0])
    if ask and ask["timer"] and not re.match(r"(?i)(?:to|that) ", after):
        name = re.sub(
            r"(?i)^(?:(?:for|on|called|named|call it|labell?ed|the|my|an?)\b ?)+| for$", "", after or before
        )
        return Reminder("timer", _yours(name) if len(name.split()) <= 3 and not _STATES.match(name) else "")
    empty = re.fullmatch(r"(?i)(?:(?:about|of|to|to do|do) ?)?(?:it|that|this|them|so|when it's \w+)?", after)
    subject = _worded((sentences(before) or [""])[-1] if empty else after)
    if ask and ask["check"]:
        return Reminder("check_in", subject if after else "")
    return Reminder("reminder", "to wake up" if ask and ask["wake"] and empty else subject)


def _trim(text: str) -> str:
    head = _HEAD.match(text)
    text = text[head.end() if head else 0 :][:400]
    while tail := _TAIL.search(text, max(0, len(text) - 30)):
        text = text[: tail.start()]
    return re.sub(rf"(?:,? ?{GAP}++)+,?", "", text)


def _worded(words: str) -> str:
    """The words as they would follow "I'll remind you"."""
    if not terms(words) and not re.match(r"(?i)to \w", words):
        return ""
    if re.match(r"(?:The|An?|It|There) ", words):
        words = words[0].lower() + words[1:]
    for pattern, lead in (
        (
            r"(?:to|(?:i|we)(?:'ve| really)? (?:need to|have to|got to|gotta|must|should)|need to|gotta"
            r"|(?:it'?s )?time to) ",
            "to",
        ),
        (r"(?:not to|don'?t) ", "to not"),
        (r"(?:about|of|for|re:?|called|named) ", "about"),
        (r"(?:when|once|after|before) (?:\S+ ){1,5}?to (?!the |my )", "to"),
        (r"(?:that|saying|when|because) ", "that"),
        (r"(?:to see )?(?:if|whether) ", "about whether"),
        (r"(?=how |what )", "about"),
    ):
        if found := re.match(pattern, words, re.I):
            return f"{lead} {_yours(words[found.end() :])}"
    if _VERB.match(words) and not re.match(r"(?i)(?:i|we|it|\w+')\b", words):
        return f"to {_yours(words[0].lower() + words[1:])}"
    return f"{'that' if _STATES.match(words) else 'about'} {_yours(words)}"


def _yours(words: str) -> str:
    return " ".join(yours(words).split()[:_MOST_WORDS])
