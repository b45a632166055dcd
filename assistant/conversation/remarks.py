"""An unprompted line of the model's is spoken only once it is whole, and if nothing is against it by then."""

from dataclasses import replace

from assistant.conversation.utterance import Utterance
from assistant.initiative import tact, urges
from assistant.initiative.mind import Mind
from assistant.initiative.threshold import COMPANY, Verdict
from assistant.initiative.urges import Urge
from assistant.remembering import grounding
from assistant.text.wording import sentences, stems

_MOST_SENTENCES = 2  # nobody asked for more
_NEW_IN_A_QUOTE = 1  # telling words, as "need" for "must"


def vetted(line: Utterance, begun_on: Verdict | None, mind: Mind) -> Verdict | None:
    """The grounds for speaking the line, or None if it is held.

    `begun_on` is None for a line that the model chose to say, with `--off initiative`.
    """
    mind.state.thought_at = mind.state.now
    urge = begun_on.urge if begun_on else urges.offered(mind.state)
    verdict = mind.chooser.verdict(urge, mind.time)
    _mend(line, urge)
    bar = verdict.bar if "initiative" not in mind.off or verdict.bar == COMPANY else None
    against = bar or (line.text and _objection(line.text, verdict, mind))
    if line.text and not against:
        return begun_on or replace(verdict, bar=None)
    if line.text:
        mind.hold(line.text, against or "", verdict)
    if begun_on and not bar:
        mind.chooser.spend(urge)
    return None


def _mend(line: Utterance, urge: Urge) -> None:
    if len(written := sentences(line.text)) > _MOST_SENTENCES:
        line.reword(" ".join(written[:_MOST_SENTENCES]))
    if line.pretended:
        line.reword(line.text.replace(tact.NOT_DONE, ""))
    strays = not stems(urge.subject) & stems(line.text)
    source = f"{urge.cue} {urge.line}"
    strays |= urge.quotes and len(stems(line.text) - grounding.shared(line.text, source)) > _NEW_IN_A_QUOTE
    if urge.subject and (strays or grounding.invents(line.text, source)):
        line.reword(urge.line)


def _objection(text: str, verdict: Verdict, mind: Mind) -> str | None:
    if mind.avoids(text):
        return "you asked to drop that subject"
    return None if "initiative" in mind.off else mind.chooser.objection(verdict.urge, text)
