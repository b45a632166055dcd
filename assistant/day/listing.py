"""Asks the model which tasks a turn names, and keeps those that are in the user's words."""

from assistant.initiative import questions
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.wording import terms

TASK = (
    "List each task that the speaker means to work on today, one a line, in a few of their own words. Leave "
    "out appointments, visits, reminders, what is already done and what they take back. If none, write none."
)
_EXAMPLES = {
    "right today ive got to wash the car um ring the bank about the loan and the ironing": (
        "- wash the car\n- ring the bank about the loan\n- the ironing"
    ),
    "the plumber is coming at two today and i have to let him in": "none",
    "have to price the roof job and post the keys no wait i posted those pay the skip man and ive the "
    "dentist at four": "- price the roof job\n- pay the skip man",
    "bins are out ok now im sitting down with my tax form for an hour nudge me every twenty": "- my tax form",
    "today i really must do the accounts properly this time and post the samples": (
        "- do the accounts\n- post the samples"
    ),
    "im so tired today i need a holiday": "none",
    "morning three things stock count then the rota for june and uh chase the brewery oh and remind me at "
    "five to lock up": "- stock count\n- the rota for june\n- chase the brewery",
    "marking essays till three check on me halfway or ill drift onto the news": "- marking essays",
    "hold me to the grant report for fifty minutes": "- the grant report",
    "got to strip the doors and order hinges and a mr okafor is calling at ten to see his table": (
        "- strip the doors\n- order hinges"
    ),
}
_GRAMMAR = 'root ::= "none" | "- " phrase ("\\n- " phrase){0,7}\n'
_MOST_TOKENS, _MOST_WORDS = 96, 150


def request(said: str) -> Request:
    said = " ".join(said.split()[:_MOST_WORDS])
    grammar = _GRAMMAR + questions.phrase_rule(said, "the")
    return asking.request(TASK, _EXAMPLES, said, _MOST_TOKENS, grammar)


def found(reply: str, said: str) -> list[str]:
    named = [line[2:].strip(" .") for line in reply.strip().splitlines() if line.startswith("- ")]
    return [each for each in dict.fromkeys(named) if terms(each) and questions.theirs(each, f"the {said}")]
