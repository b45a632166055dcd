"""Asks the model for a rehearsal's next question, and takes nothing from its reply but a question."""

from collections.abc import Sequence

from assistant.day.delivery import Answer
from assistant.initiative.meaning import repeats
from assistant.models.request import Request
from assistant.remembering import asking
from assistant.text.wording import sentences, stems

TASK = (
    "You play the other person in a rehearsal: an interviewer, an examiner or an audience. "
    "Ask one short question as that person would, in the language of the speaker. "
    "Never praise, comment or advise."
)
_FIRST, _FOLLOW, _NEW = "Ask your first question.", "Follow up on that answer.", "Ask about something new."
_EXAMPLES = {
    f"Rehearsal: grill me for a job as a bus driver\n{_FIRST}": "Why do you want to drive buses for us?",
    "Rehearsal: my pitch for a dog walking app\n"
    f"They said: we match owners with walkers nearby and we have 200 users\n{_FOLLOW}": (
        "How many of those 200 users have paid for a second walk?"
    ),
    "Rehearsal: a teaching interview\nYou asked: How do you handle a noisy class?\n"
    f"They said: um i dunno i just sort of deal with it\n{_FOLLOW}": (
        "Can you take me through one time that you dealt with it, step by step?"
    ),
    "Rehearsal: interview for head chef\nYou asked: Why this restaurant? What would you change on the menu?\n"
    f"{_NEW}": "How do you keep food costs down in a slow month?",
}
_OF_THE_EXAMPLES = stems("drive buses dog walk 200 noisy class restaurant menu food costs")
_GRAMMAR = r'root ::= [^a-z \t\r\n] [^.!?\n]+ "?"'
_MOST_TOKENS, _MOST_WORDS, _LATEST = 48, 90, 4  # of the reply; of an answer that is read; questions in view
_STAND_BY = (  # for when the model gives none
    "What is the one thing that you most want me to take away?",
    "Can you give me an example of that?",
    "What was the hardest part, and what did you do about it?",
    "What would you do differently next time?",
    "What is the strongest objection to what you have said?",
)


def request(subject: str, answers: Sequence[Answer]) -> Request:
    """Every other question follows up on an answer."""
    lines = [f"Rehearsal: {' '.join(subject.split()[:_MOST_WORDS])}"]
    if not answers:
        lines.append(_FIRST)
    elif len(answers) % 2:
        lines += [f"You asked: {answers[-1].question}"] * bool(answers[-1].question)
        lines += [f"They said: {' '.join(answers[-1].text.split()[-_MOST_WORDS:])}", _FOLLOW]
    else:
        lines += [f"You asked: {' '.join(each.question for each in answers[-_LATEST:]).strip()}", _NEW]
    return asking.request(TASK, _EXAMPLES, "\n".join(lines), _MOST_TOKENS, _GRAMMAR)


def question(reply: str, subject: str, answers: Sequence[Answer]) -> str:
    """The model's, unless it gave none, repeated itself, or took its topic from an example."""
    borrowed = _OF_THE_EXAMPLES - stems(" ".join([subject, *(each.text for each in answers)]))
    asked = [each for each in sentences(reply) if each.endswith(("?", "？"))][:1]
    offered = [each for each in asked if len(stems(each) & borrowed) < 2]
    new = (each for each in (*offered, *_STAND_BY) if not any(repeats(each, a.question) for a in answers))
    return next(new, "What else should I know?")
