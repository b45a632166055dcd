"""What must be in the words themselves before a likeness to the examples is believed."""

import re

from assistant.times.lengths import numbers
from assistant.understanding.teaching import ACTION, IF

FILE = (
    r"\b[\w-]{1,60}(?:\.| dot )(?:txt|text|md|csv|tsv|json|log|ya?ml|toml|xml|html|py|sh|pdf|docx?|xlsx?)\b"
)
URL = r"\b(?:https?://|www\.)\S+|\b[\w-]{1,60}(?:\.| dot )(?:com|org|net|io|dev|gov|edu|co)\b\S*"
WHEN_DONE = re.compile(
    r"\b(?:when|once|as soon as) (?:you(?:'ve|'re| have| are| know| get| finish)|it'?s (?:done|ready)|done"
    r"|finished|ready)|in the background|report back",
    re.I,
)
_FILED = rf"{FILE}|\b(?:files?|folder|directory|documents?|workspace)\b"
_LIST = r"\b(?:my|the|our) (?!bucket|wait|mailing)[\w-]+ list\b"  # a file may go by that name
_QUESTION = r"(?:wh(?:at|en|ere|o|ich|y)|how|does|did|is|are|was|should|has)\b(?! about| it possible)"
_ALARM = r"remind|timer|alarm|count ?down|nudg|check|wak|ping"
_TIME = (
    r"\b(?:at|in|around|after|by|every|before|it's|hits) (?:about |like |half |the )?\d|\d ?(?:min|sec|h\b"
    r"|hr|[ap]m"
    r"|o'clock|:\d)"
    r"|noon|hour|minute|morning|evening|night|day\b|tomorrow|later|lunch|dinner|\wtime|a bit|past|quarter"
)
_REMINDING = (
    r"remind(?:ing)? (?:me|us)\b|a reminder|^reminder\b|(?:timer|alarm)\b|pomodoro|countdown"
    r"|count down \d|the clock"
    r"|n'?t let me forget"
)
_NO_REMINDER = (  # a question, or somebody else's reminding
    r"(?:how(?! about)|wh(?:at|y|o|ich)|did)\b|.*remind me,? (?:again )?(?:wh(?!en (?:it|\d))|how|never)"
    r"|.*remind(?:s|ed) me|.*tell me in \S+ \w+ (?:how|what|why)"
    r"|(?!.*\b(?:you|sure|remember|forget|possible|please|timer|alarm|reminder)\b).*\bto (?:remind|wake) me"
)
_ALERTING = (
    r"\b(?:ping|nudge|poke|prod|prompt|buzz|bug|nag|pester|chase|warn|alert|notify|wake|time|(?:shout"
    r"|yell) at) me"
    r"|check\w* (?:on|in|up|back)|(?:me|us) an? [\w -]{0,12}(?:shout|nudge|knock|buzz|ping|poke|prod|yell"
    r"|warning|heads)"
    r"|(?:let me|lemme) know (?:at|in|when)|(?:tell|ask|call) me (?:to|at|in|if)\b|make sure i|get me up"
)
_SIGNS = {
    "reminder": rf"^(?!{_NO_REMINDER}).*(?:{_REMINDING}|{_TIME}|remember)",
    "unremind": rf"^(?=.*(?:{_ALARM}|the one)).*(?:n'?t|\b(?:no|never|off|rid)\b|cancel|delet|remov|clear"
    r"|stop"
    r"|forget|scra|drop|kill|skip|ditch|quit|dis[am]|end|enough|undo)",
    "quiet": r"^(?!(?:i|we)\b(?!.*\byou).*\b(?:to|and|ll|should|better) (?:be|stay|keep"
    r"|shut)\b)",  # not their own
    "not_now": r"^(?!(?:he|she|they|you)\b).*(?:no|n'?t|later|busy|time|middle|wait|bad|tied|hold|bit)",
    "leaving": r"^(?!(?:he|she|they|my|his|her)\b)",
    "no_faces": r"^(?!(?:can|could|do|did) you (?:\w+ )?(?:see|read|notice)|what|how)",
    "resume": r"^(?!(?:he|she|they)\b)",
    "progress": r"\b(?:you|task|goal|job|progress|status|update|yet|thinking|that|it|work\w*)\b",
    "ban": r"say|said|call|word|phrase|\bus[ei]|refer|address",
    "length": r"word|sentence|line|short|brief|concise|long|terse|snappy|point",
    "no_questions": r"question|ask|quiz|interrogat",
    "list_rules": r"rule|limit|instruction|watch|listen|restrict|asked you|told you",
    "list_reminders": _ALARM,
    "stop_work": r"goal|task|job|work|ponder|think|mull|search|finish|doing",
    "calculate": r"\d\D+\d|(?:root|half|third|quarter|double|twice|triple|square|cube|factorial|many).*\d"
    r"|\d.*(?:squared|cubed|factorial|(?:six|seven|eight|nine|twelve)e?s|doubled|dozen|half|twice)",
    "read": rf"{_FILED}|(?:what(?:'?s| is| else is) on|read(?: me| out)?) {_LIST}",
    "write": rf"^(?!{_QUESTION}).*(?:{_FILED}|\b(?:to|on|onto) {_LIST})",
    "search": r"search|google|\blook\b.*\bup\b|online|internet|\bweb\b|the net\b|wikipedia",
    "fetch": rf"{URL}|\b(?:api|url|endpoint)\b",
    "look": r"\b(?:see|look|camera|webcam|holding|showing|wearing|hand|behind me|colou?r)\b",
    "shell": r"\b(?:run|execute|shell|terminal|command|bash)\b",
    "goal": rf"{_FILED}|background|goal|task|\bback\b|\b(?:when|once|while|as soon as)\b|go (?:off|away)",
    "ponder": r"ponder|\bmull|contemplat|deliberat|chew|every angle|(?:deep|serious|careful|hard|really|good"
    r"|proper)\w* th(?:ink|ought)|(?:think|reflect|consider).*(?:hard|deep|careful|thorough|proper|serious)",
}


_STATEMENT = re.compile(  # it opens with a subject
    r"(?:i|we|he|she|they|it|my|his|her|our|their|the|that|this|there|people|(?:some|every|no)(?:one|body))\b"
    r"|(?:gotta|gonna|im|ive|hes|shes|theyre)\b|(?!wh|how|you)\w+ (?:will|would|has|had|is|was|were|always"
    r"|usually|often"
    r"|keeps|kept|wants|needs|likes|won'?t|(?:can|does|did)n?'?t|never \w+s|\w+(?:s|ed) (?:me|us|him|her))\b"
)
_WISH = re.compile(
    r"\b(?:you|your|please)\b|\bi(?:'d| would)? (?:\w+ )?(?:like|love|be grateful|appreciate|prefer|rather"
    r"|need|want|could (?:use"
    r"|do with))"
    r" (?!to (?!be \w+(?:ed|en|ft)\b|hear|know|work (?:in|un)))(?!him|her|them|my \w+ to)"
)
_BIDDING = re.compile(
    rf"\b(?:{ACTION.pattern}|don'?t|do not|(?:no|not a) \w|(?:be|stay|keep) (?:quiet|silent|it)|s?hush|shh"
    r"|zip it"
    r"|(?:leave|give|wake|let|get|bug|call) me|let'?s|stop|quit|cancel|forget|set an?|wh(?:at|ich)|how)"
)
_NOT_BIDDEN = re.compile(  # what comes before a verb that is somebody's doing
    r"(?:\b(?:i|we|he|she|they|people|who|\w+(?<!minute)(?<!second)(?<!hour)(?<![suia'])s(?= $)|to|will|would"
    r"|can|could|should|might|must|an?|the|always|never|usually|often|just|and|not|is|was|have|has|had)|n'?t"
    r"|'ll"
    r"|'d) $"
)
_QUOTING = re.compile(
    r"(?<!\bi )(?<!\bi just )(?<!you )(?<!'ve )\b(?:told|said|says|tells|telling|saying|asked|asks|yell(?:ed"
    r"|s|ing)"
    r"|shout(?:ed|s|ing)|scream(?:ed|s|ing)|texted|whispered|snapped|wrote|reads|(?:was|is|'s) like|goes)\b"
)
_LEAD_IN = re.compile(
    r"(?:(?:oh|ok|okay|um+|uh+|so|and|but|well|yeah|then|honestly|sometimes|yesterday),? )*"
)


def addressed(clause: str) -> bool:
    """Whether it is put to the companion, and is not a report of what somebody does or says."""
    text = _LEAD_IN.sub("", clause.lower(), count=1)
    if re.match(IF, text):  # it is the main clause that counts
        main = re.split(r", (?:then )?", text)[-1]
        return bool(not _STATEMENT.match(main) or _WISH.search(main) or _bids(main[1:]) < len(main) - 1)
    if not _STATEMENT.match(text) and not _QUOTING.search(" ".join(text.split()[1:2])):
        return True
    wish = _WISH.search(text)
    first = min(_bids(text), wish.start() if wish else len(text))
    return first < len(text) and not _QUOTING.search(text[:first]) and not re.search('["“]', text[:first])


def _bids(text: str) -> int:
    """Where the first imperative is, or the end."""
    verbs = (
        verb.start()
        for verb in _BIDDING.finditer(text)
        if not re.match(r"(?:s|ed|ing)\b", text[verb.end() :])
    )
    return next((at for at in verbs if not _NOT_BIDDEN.search(text[max(0, at - 20) : at])), len(text))


def shows(label: str, text: str) -> bool:
    """Whether the text has the words that any request under this heading has."""
    return bool(re.search(_SIGNS.get(label, ""), numbers(text.lower())))


def names_a_reminder(clause: str) -> bool:
    """Whether it has one of the usual ways to ask for one."""
    text = numbers(clause.lower())
    return bool(re.search(_REMINDING, text) or (re.search(_ALERTING, text) and re.search(_TIME, text)))


def needs_two_tools(text: str) -> bool:
    """Whether it takes something from one place, and computes with it or saves it."""
    places = {name.lower() for name in re.findall(f"{URL}|{FILE}", text, re.I)}
    rest = re.sub(f"{URL}|{FILE}", "file", text.lower())
    gets = re.search(r"\b(?:read|open|fetch|download|search|look up|google)\b", rest)
    computes = re.search(r"\b(?:add\w* (?:\w+ )?up|sum|total|average|comput|calculat|multipl|work out)", rest)
    saves = re.search(r"\b(?:write|save|put|store|append|record)\b.*\bfile", rest)
    return len(places) > 1 or bool(re.search(_FILED, rest) and sum(map(bool, (gets, computes, saves))) > 1)
