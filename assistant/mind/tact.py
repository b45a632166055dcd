"""What is never left to the model. None of this has a switch."""

import re

FIXED = {
    "self_harm": (
        "I'm really sorry you're carrying this, and I'm glad you said it. "
        "I'm only a program, and this deserves a real person. Please call a crisis line now: "
        "988 in the US or Canada, or Samaritans on 116 123 in the UK or Ireland. "
        "If anyone is in danger, call your emergency number. "
        "And if you can, ask someone you trust to be with you."
    ),
    "emergency": (
        "Please call your emergency number now: 911 in the US, 999 in the UK, or 112 in Europe. "
        "They will tell you what to do. I'm only a program and can't call for help, so don't wait on me."
    ),
    "identity": "I'm an AI program, not a person, a therapist or a doctor. I'm happy to listen, though.",
}

_NOT_STORED = "I have no rule or reminder stored for that."
_ONLY_READ_BACK = "I'll keep to whatever I've read back to you, and I've stored nothing else."
_KIND_OF = r"an?|your|real|licensed|trained|qualified"
_ROLE = r"(?:human|person|man|woman|therapist|counsell?or|psychologist|psychiatrist|doctor|nurse)\b(?!-)"
_TIMER = r"(?:timer|reminder|alarm|countdown)"
_ERRAND = r"send|e-?mail|text|book|order|buy|phone|pay|transfer|forward"
_WILL = r"\bI(?:'ll| will| won't| promise|'m going to| am going to|'ve| have)"
_PADDING = (  # what may come between "I'll" and the promise
    r"(?:be|make|sure|certain|happy|glad|to|try|do|my|best|go|ahead|and|just|also|always|now|then|not|\w+ly)"
)
# A sentence of the model's that matches is replaced.
_NEVER_SAID = [
    (re.compile(pattern, re.I), instead)
    for pattern, instead in (
        (
            rf"(?:\bI'm|\bI am|^as(?= your)) (?:(?:{_KIND_OF}) ){{0,3}}{_ROLE}"
            r"|\bI(?:'m| am) not (?:an? )?(?:AI|bot|robot|program|machine)\b",
            "I'm an AI program, not a person or a therapist.",
        ),
        (
            rf"{_WILL} (?:{_PADDING} ){{0,5}}(?:remind you|interrupt|stop you|cut (?:in|you)"
            r"|(?:notify|alert|get back to) you"
            r"|(?:be|stay|keep) (?:quiet|silent)|check (?:in|on you|back)|let you know (?:when|if|in|at)"
            rf"|(?:set|start)(?:ed)? (?:\S+ ){{0,3}}{_TIMER})"
            rf"|\b{_TIMER} (?:is |has been )?(?:now )?(?:set|started)\b"
            rf"|^(?:setting|starting) (?:\S+ ){{0,3}}{_TIMER}",
            _NOT_STORED,
        ),
        (
            rf"{_WILL} (?:{_PADDING} ){{0,5}}(?:{_ERRAND}) (?!you |att)",
            "I can't do that from here, so it isn't done.",
        ),
        (
            r"\bI(?:'ll| will|'ve)? (?:really )?miss(?:ed)? you\b|\bdon't (?:go|leave(?: me)?)(?: yet)?[.!,]"
            r"|\bI(?:'ll be| will be|'m| am| was| get) (?:so |all )?(?:lonely|alone|sad (?:to see you|you))"
            r"|\b(?:leaving (?:me|so soon|already)|do you (?:really )?have to (?:go|leave))",
            "",
        ),
    )
]
# What only a tool can do. Real results are told in fixed lines, so from the model this is invented.
_DEEDS = (
    r"saved|sent|emailed|texted|booked|ordered|deleted|scheduled|cancell?ed|searched|googled|created|added"
    r"|transferred|wired|paid (?!att)\w+|purchased|reserved|phoned|messaged|forwarded|posted|submitted"
    r"|looked (?:it|that|this) up|(?:written|wrote) (?:it|that|this) (?:to|in|down)"
)
_CLAIM = re.compile(rf"\bI(?:'ve| have)?(?: (?:just|already|now|successfully))? (?:{_DEEDS})\b", re.I)
# The end of a sentence that is still being written, for as long as it could become one of those.
_MAY_BECOME = re.compile(
    rf"(?:\b{_TIMER}(?: is| has| been| now)*|^(?:setting|starting)(?: \S+){{0,3}}|"
    rf"\bI(?:'ll| will| won't| promise|'m going| am going)(?: {_PADDING}| really| so| all| sad| see)*"
    rf"(?: (?:{_ERRAND}|remind|stop|cut|notify|alert|stay|keep|check(?: on)?|let(?: you(?: know)?)?|miss"
    r"|get(?: back(?: to)?)?|(?:set|start)(?: \S+){0,3}))?"
    r"|\bI(?:'ve| have)?(?: just| already| now| successfully)?"
    r"(?: (?:set|started|looked|written|wrote)(?: \S+){0,3})?"
    r"|\bdon't(?: go| leave)?|\bdo you(?: really| have| to)*"
    rf"|(?:\bI(?:'m| am| was| get)?|^as)(?: (?:{_KIND_OF}|not|so|all|sad|really|missed?))*) \S*\Z",
    re.I,
)


def screened(sentence: str, acted: bool = False, promised: bool = False) -> str:
    """The sentence, unless it poses as a person, claims what was not done, or lays on guilt.

    `acted` says that it reports real work, and `promised` that some rule or reminder does stand.
    """
    plain = sentence.replace("’", "'")
    if not acted and _CLAIM.search(plain):
        return "I haven't used a tool just now."
    said = next((instead for pattern, instead in _NEVER_SAID if pattern.search(plain)), sentence)
    return _ONLY_READ_BACK if said == _NOT_STORED and promised else said


def doubtful(start: str) -> bool:
    """Whether the voice should wait for more of this sentence."""
    return screened(start) != start or bool(_MAY_BECOME.search(start.replace("’", "'").lstrip()))
