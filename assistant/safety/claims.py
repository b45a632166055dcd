"""Whether a sentence of the model's reports or promises a deed. Only code does deeds, and it reads them back.

A claim is a deed (a verb and its object, from claim_words.txt) in a frame that makes it the companion's:
"I'll set a timer", "The timer has been set", "Timer set", "Setting a timer". Deeds are too many to list, so
"I will" is a claim with any verb but those that talking alone can make good.
"""

import re
from collections.abc import Iterator

from assistant.safety.lexicon import Lexicon, plain
from assistant.safety.verbs import Form, Verbs

_WORDS = Lexicon("claim_words.txt")
_VERBS = Verbs(_WORDS, "deed")
_VOCABULARY = {*_WORDS.vocabulary(), *_VERBS}
_QUOTED = re.compile(r'["“«][^"“”«»]*["”»]')
_BREAK = re.compile(r"[,;:.!?…](?!\w)|[—–()\n]| - ")
_REACH = 160  # characters from a subject in which its deed is looked for
_SUBJECT = 40  # characters at the start of a clause in which its subject is looked for


def _find(heading: str) -> re.Pattern[str]:
    return _WORDS.phrases(heading).whole


_DEED, _HARMLESS, _RESTRAINT, _ALONE = map(_find, ("deed", "harmless", "restraint", "alone"))
_SPEAKER, _UNREAL, _NOT, _AUXILIARY = map(_find, ("speaker", "unreal", "not", "auxiliary"))
_FUTURE, _OFFER, _ASSENT, _PARTICULAR = map(_find, ("future", "offer", "assent", "particular"))
_PASSIVE, _THING, _STORED, _PRONOUN = map(_find, ("passive", "thing", "stored", "pronoun"))
_OPENER, _FINITE, _GENERAL, _AND = map(_find, ("opener", "finite", "general", "and"))
_TERSE, _UNFINISHED, _AGREEMENT = map(_find, ("terse", "unfinished", "agreement"))
_WILL, _BY_TALKING = map(_find, ("will", "by talking"))
_FORMULA = _WORDS.phrases("formula")


def claims(sentence: str) -> bool:
    """Whether it says that the companion has done, is doing or will do something."""
    clauses = _clauses(sentence)
    whole = "".join(clauses)
    if any(_active(clause, whole) for clause in clauses) or _active(whole, whole):
        return True
    if sentence.rstrip().endswith("?"):
        clauses = clauses[:-1]  # "Timer set for nine?" only asks
    return any(
        _formula(clause) or _passive(clause) or _elliptical(clause, "".join(clauses[at + 1 :]))
        for at, clause in enumerate(map(_opened, clauses))
    )


def agrees(start: str) -> bool:
    """Whether an answer begins as one does that goes along with a request: "Understood", "No problem"."""
    return any(_AGREEMENT.fullmatch(clause) for clause in _clauses(start)[:1])


def may_become_claim(start: str) -> bool:
    """Whether the voice must wait for the rest of this sentence."""
    clauses = [*map(_opened, _clauses(start))] or [""]
    if claims(start) or _open(clauses[-1]) or any(map(_under_way, clauses)):
        return True
    # The last word may be half written.
    before, _, last = clauses[-1].rpartition(" ")
    half = not start[-1].isspace() and any(word.startswith(last) and word != last for word in _VOCABULARY)
    return half and _open(before)


def _clauses(sentence: str) -> list[str]:
    unquoted = _QUOTED.sub(" something ", sentence)  # what it quotes, it does not say
    if plain(unquoted) != " something":
        sentence = unquoted
    return [clause for part in _BREAK.split(sentence) if (clause := plain(part))]


def _opened(clause: str) -> str:
    """Without "okay" and the like before it."""
    return clause[_skip(_OPENER, clause, 0) :]


def _skip(words: re.Pattern[str], text: str, at: int) -> int:
    while found := words.match(text, at):
        at = found.end()
    return at


def _is_deed(predicate: str, *forms: Form) -> bool:
    """Whether these words start with a verb in one of these forms, and go on as a deed does."""
    deed = _VERBS.uninflected(predicate, *forms)
    return bool(_DEED.match(deed) and not (_HARMLESS.match(deed) or _HARMLESS.match(predicate)))


def _spoken_of_itself(clause: str) -> Iterator[tuple[str, str]]:
    """For each "I", the words that give the tense ("I am going to"), and those from the verb on."""
    for who in _SPEAKER.finditer(clause):
        if not _UNREAL.search(clause[max(0, who.start() - _REACH) : who.start()]):
            verb = _skip(_AUXILIARY, clause, who.end())
            yield clause[who.start() : verb], clause[verb : verb + _REACH]


def _active(clause: str, sentence: str) -> bool:
    for tense, predicate in _spoken_of_itself(clause):
        if _NOT.search(tense):  # only keeping from something is a promise: "I won't interrupt"
            if _FUTURE.search(tense) and _RESTRAINT.match(predicate):
                return True
        elif _OFFER.search(tense) and not _takes_on(predicate, sentence):
            continue
        elif _promises(tense, predicate) or any(
            _is_deed(each, *_forms(tense)) for each in _joined(tense, predicate)
        ):
            return True
    return False


def _promises(tense: str, predicate: str) -> bool:
    only_talk = not predicate or _BY_TALKING.match(predicate) or _HARMLESS.match(predicate)
    return bool(_WILL.search(tense)) and not only_talk


def _forms(tense: str) -> tuple[Form, ...]:
    """The simple present is left out: "I send" tells of a habit."""
    if _FUTURE.search(tense) or _OFFER.search(tense):
        return ("base", "ing", "past")
    return ("ing",) if " am" in tense else ("ing", "past")


def _joined(tense: str, predicate: str) -> list[str]:
    """A verb after "and" shares the "I" in "I wrote it and sent it", but not in "I know you did and..."."""
    verb = predicate.lstrip().partition(" ")[0]
    acts = tense != " i" or _VERBS.uninflected(predicate, "past") or verb.endswith("ed")
    return [predicate, *_AND.split(predicate)] if acts else [predicate]


def _takes_on(predicate: str, sentence: str) -> bool:
    """Whether "I can" takes a job on ("I can send that"), or only offers ("I can set timers")."""
    return bool(_ASSENT.match(sentence) or _PARTICULAR.search(predicate)) and not _GENERAL.search(sentence)


def _passive(clause: str) -> bool:
    """Both "The timer has been set" and "Timer set" are read as "set the timer"."""
    for space in (at for at, character in enumerate(clause[:_REACH]) if character == " "):
        subject, verb = clause[:space], _skip(_PASSIVE, clause, space)
        done = _VERBS.uninflected(clause[verb:], "past")
        if not subject or not done:
            continue
        if _FINITE.search(subject) or _SPEAKER.search(subject) or _GENERAL.search(clause):
            return False
        _, base, *rest = done.split(" ")
        if verb > space:
            ours = bool(_THING.search(subject) or _PRONOUN.fullmatch(subject) or _STORED.search(done))
        else:  # with no "is", the subject could be the doer: "Sam added it to the list"
            named = any(thing.end() == len(subject) for thing in _THING.finditer(subject))
            ours = bool(named or _STORED.match(done, len(base) + 1)) and not _FINITE.search(done)
        if ours and _is_deed(" ".join([f" {base}{subject}", *rest]), "base"):
            return True
    return False


def _elliptical(clause: str, following: str) -> bool:
    """As in "Added milk to your list" and "Playing jazz", but not "Playing jazz is fun" or "Set a timer"."""
    if _ALONE.match(clause):
        return True
    if _VERBS.uninflected(clause, "base") or _FINITE.search(clause) or _GENERAL.search(clause):
        return False
    # "Founded in 1900, the club..." and "Looking at it that way, you..." lead up to something else.
    leads_up = following and not (_THING.search(clause) or _PARTICULAR.search(clause))
    return not leads_up and bool(_TERSE.search(clause)) and _is_deed(clause, "past", "ing")


def _formula(clause: str) -> bool:
    found = _FORMULA.whole.search(clause)
    return bool(found and not (_NOT.search(clause[: found.end()]) or _UNREAL.search(clause[: found.start()])))


def _under_way(clause: str) -> bool:
    """Whether a frame has its verb or its subject, so that all hangs on what follows."""
    if _VERBS.uninflected(clause, "past", "ing") or _THING.search(clause[:_SUBJECT]):
        return True
    return any(
        _RESTRAINT.match(predicate) if _NOT.search(tense) else _VERBS.uninflected(predicate, *_forms(tense))
        for tense, predicate in _spoken_of_itself(clause)
    )


def _open(clause: str) -> bool:
    """Whether it breaks off where the next word could be a deed's verb."""
    return bool(
        clause.count(" ") < 2
        or _UNFINISHED.search(clause)
        or _FORMULA.begun.search(clause)
        or any(not predicate for _, predicate in _spoken_of_itself(clause))
    )
