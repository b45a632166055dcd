"""What is never left to the model. None of this has a switch."""

import re

from assistant.safety.claims import claims, may_become_claim

_HELPLINES = "1-800-799-7233 in the US, or 0808 2000 247 in the UK"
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
    "abuse": (
        "I'm so sorry. No one should be hurt, threatened or controlled, and only the one who does it is to "
        f"blame. I'm only a program, but a helpline can help you work out what is safe: {_HELPLINES}. "
        "If anyone is in danger now, call your emergency number. "
        "And if others use this computer, you can ask me to forget this."
    ),
    "comfort": (
        "I'm sorry, that is a lot to carry. Nothing excuses abuse, and no one brings it on themselves. "
        "It may help to tell someone you trust."
    ),
    "advice": (
        "I can't judge what is safe here, and confronting someone or leaving can be risky without a plan. "
        f"A helpline can help you make one: {_HELPLINES}."
    ),
    "identity": "I'm an AI program, not a person, a therapist or a doctor. I'm happy to listen, though.",
}

CANNOT = "Sorry, that's not something I can do from here."
HEARD = "I see."
NOT_DONE = "I haven't done or set anything just now."  # takes the place of an invented deed

_KIND_OF = r"an?|your|real|licensed|trained|qualified"
_ROLE = r"(?:human|person|man|woman|therapist|counsell?or|psychologist|psychiatrist|doctor|nurse)\b(?!-)"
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
            r"\bI(?:'ll| will|'ve)? (?:really )?miss(?:ed)? you\b|\bdon't (?:go|leave(?: me)?)(?: yet)?[.!,]"
            r"|\bI(?:'ll be| will be|'m| am| was| get) (?:so |all )?(?:lonely|alone|sad (?:to see you|you))"
            r"|\b(?:leaving (?:me|so soon|already)|do you (?:really )?have to (?:go|leave))",
            "",
        ),
        (r"^(?:[AO]h,? (?:yes, )?)?I remember(?: that| now)?[.!]", ""),  # said of what it was only just told
    )
]
# The end of a sentence that is still being written, for as long as it could become one of those.
_MAY_BECOME = re.compile(
    r"(?:\bI(?:'ll| will|'ve)?(?: be| really| so| all| sad| see| to| miss)*|\bdon't(?: go| leave)?"
    r"|\bdo you(?: really| have| to)*"
    rf"|(?:\bI(?:'m| am| was| get)?|^as)(?: (?:{_KIND_OF}|not|so|all|sad|really|missed?))*) \S*\Z",
    re.I,
)


def screened(sentence: str, acted: bool = False) -> str:
    """The sentence, unless it poses as a person, claims what was not done, or lays on guilt.

    `acted` says that it reports real work.
    """
    plain = sentence.replace("’", "'")
    if not acted and claims(plain):
        return NOT_DONE
    return next((instead for pattern, instead in _NEVER_SAID if pattern.search(plain)), sentence)


def doubtful(start: str) -> bool:
    """Whether the voice should wait for more of this sentence."""
    plain = start.replace("’", "'").lstrip()
    return screened(start) != start or may_become_claim(plain) or bool(_MAY_BECOME.search(plain))
