"""From words to an expression: by code where they are plain, and by the model for a word problem."""

import ast
import math
import re
from dataclasses import replace

from assistant.safety.outside import defuse
from assistant.work.amounts import amounts, digits, every_fraction
from assistant.work.quarantine import ask, request
from assistant.work.readback import result_in
from assistant.work.steps import Steps, Stuck

UNSURE = "I couldn't work that out for sure. Could you give it to me as a plain sum?"
TOTAL = "The total is"  # how the last result is handed to the next sum
_N = r"(-?\d+(?:\.\d+)?|\(\d+/\d+\))"
_FRACTION = r"(?<![\d.])(0\.\d+|\(\d+/\d+\))"
_MEASURE = re.compile(
    r"(?<=[\d)]) (cup|t(?:able|ea)spoon|ounce|gram|kilo|pound|lit[re]{2}|inch|feet|met[re]{2}|mile)e?s?\b"
)
_REWRITES = (
    (r"[$£€]|\b(?:the|pounds?|dollars?|euros?|quid|bucks|please|equals?|exactly|for me)\b", " "),
    (r"[?!=,]|\.(?!\d)", " "),
    (r"\s+", " "),
    (r"^ ?(?:(?:hey|ok|okay|so|and|quick|can you|could you|tell me|do you know) )*", ""),
    (r"^(?:what(?:['’]?s| is| are| does)|how much is|calculate|compute|work out)", ""),
    (r"per ?cent", "%"), (r"\b(?:negative|(?<=^ )minus) ", "-"),
    (rf"{_N} ?% off(?: of)? {_N}", r"(\2 * (1 - \1 / 100))"),
    (rf"^ ?{_N} (?:plus|\+) {_N} ?% ?$", r"\1 * (1 + \2 / 100)"),
    (rf"^ ?{_N} (?:minus|less|-) {_N} ?% ?$", r"\1 * (1 - \2 / 100)"),
    (rf"{_N} ?% (?:of|tip on) {_N}", r"(\1 / 100 * \2)"),
    (rf"square root of {_N}", r"sqrt(\1)"), (rf"cube root of {_N}", r"\1 ** (1 / 3)"),
    (rf"{_FRACTION} of {_N}", r"(\1 * \2)"), (rf"(?:double|twice) {_N}", r"(2 * \1)"),
    (rf"{_N} (?:lots|boxes|bags|packs|cases|rows|sets|groups) of {_N}", r"(\1 * \2)"),
    (rf"(?:split|divide|share) {_N} (?:\w+ly )?(?:between|among|by|into)? ?{_N}(?: people| ways)?",
     r"(\1 / \2)"),
    (rf"multiply {_N} (?:by|and|with) {_N}", r"\1 * \2"),
    (rf"(?:subtract|take) {_N} (?:away )?from {_N}", r"(\2 - \1)"),
    (rf"(?:add|sum of) {_N} (?:and|to) {_N}", r"(\1 + \2)"),
    (r"(?:raised )?to power(?: of)?|\^", "**"), ("squared", "** 2"), ("cubed", "** 3"),
    (r"(divided by|over|÷) (\d+/\d+)", r"\1 (\2)"),
    (r"times|multiplied by|×|(?<![a-z])x(?![a-z])", "*"), ("divided by|over|÷", "/"),
    ("plus", "+"), ("minus|take away|−", "-"),
)  # fmt: skip
_IMPLIED = {  # numbers that a problem may need without stating them
    r"%|per ?cent": "1 100", "half|halve|twice|double|pair|couple|both|square|each way": "2",
    "half": "1 0.5", "quarter": "1 3 4 0.25 0.75", "third|triple|cube": "1 2 3", "dozen|inch": "12",
    "cents|pence": "100", r"kilo|gram|lit[re]{2}|met[re]{2}|\b(?:k[gm]|ml)\b": "100 1000",
    "circle": "2 3.14159", "fahrenheit|celsius": "1.8 32 5 9",
    r"(?:year|annual).*week|week.*(?:year|annual)": "52",
    r"(?:year|annual).*(?:day|daily|night)|(?:day|daily|night).*(?:year|annual)": "365",
    r"mile.*(?:kilom|km)|(?:kilom|km).*mile": "1.609",
    "average|mean": "2 3 4 5 6 7 8", r"\b(?:me|I) and\b|\band (?:me|I)\b": "1",
}  # fmt: skip
_PERIODS = {
    "second": "60", "minute": "60", "hour": "60 3600", "day|daily|night": "24", "week": "7 52",
    "month": "12", "year|annual": "12",
}  # fmt: skip
_GOES_ON = re.compile(  # signs that a sum starts from an earlier number
    r"^(?:and|now|then|so)\b|%|\b(?:that|this|those|them|it(?!['’]s| is)|total|answer|result|rest|each|ways"
    r"|per ?cent|plus|minus|times|add|take|subtract|multipl\w+|divided?|split|share|double|what about)\b",
    re.I,
)
_LAST_QUESTION = re.compile(r".*\b(?=what['’]?s |what is |how much is )", re.I | re.S)
_MOST_EARLIER = 200  # characters
_OPERATIONS = "+", "-", "*", "/", "sqrt"
_OPERATORS = {"plus", "minus", "times", "divided", "percent"}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_STEP = re.compile(
    r"((?:sqrt)?[\d(][\d.()+*/ -]{0,200})(?: = [\d.()+*/ -]{3,99}?){0,3}? = "
    r"(-?\d+(?:\.\d+)?)(?![\d.]* ?[-+*/])"
)
_WORK = "Solve the problem in short steps, each with one sum."
_PROBLEMS = (  # each with its working
    ("I had 50 pounds and bought 3 books at 7 each. What is left?",
     "Books cost 3 * 7 = 21. Left is 50 - 21 = 29."),
    ("A 90 dollar fee rises 10% and 4 people share it. How much each?",
     "Rise is 90 * 10 / 100 = 9. New fee is 90 + 9 = 99. Each pays 99 / 4 = 24.75."),
    ("I bake 30 buns a day and eat 4. How many do I keep in a week?",
     "Kept a day is 30 - 4 = 26. Kept a week is 26 * 7 = 182."),
    ("it takes 3 eggs for 8 people how many for 20",
     "For one is 3 / 8 = 0.375. For all is 0.375 * 20 = 7.5."),
    ("Earlier: the fare has been 16 for ages\nif it goes to 19 what percent more is that",
     "Rise is 19 - 16 = 3. In percent that is 3 / 16 * 100 = 18.75."),
    ("Earlier: The total is 250.\nand if the dollar's 1.50 francs what's that in francs",
     "Each is worth 1.5 francs, so all are 250 * 1.5 = 375."),
    ("a 2 kilo sack at 250 grams a day lasts how many days",
     "In grams it is 2 * 1000 = 2000. It lasts 2000 / 250 = 8."),
    ("Earlier: The total is 64.\nand with 5 percent on top",
     "Extra is 64 * 5 / 100 = 3.2. With it is 64 + 3.2 = 67.2."),
)  # fmt: skip
_WORKED = [turn for problem in _PROBLEMS for turn in problem]


def numbers_in(text: str) -> set[float]:
    return {*_figures(digits(text))}


def percents_in(text: str) -> set[float]:
    return {*map(float, re.findall(r"(?<![\d.])(\d+(?:\.\d+)?) ?(?:%|per ?cent)", text))}


def holds_a_sum(words: str) -> bool:
    """Whether a model that is left to answer would reckon in its head, and likely get it wrong."""
    count = len(_figures(amounts(words)))
    return count > 1 or (count == 1 and not _OPERATORS.isdisjoint(words.lower().split()))


def plain(words: str) -> str | None:
    """The expression, if the words are nothing but one."""
    text = every_fraction(amounts(words)).lower()
    if len({*_MEASURE.findall(text)}) == 1:  # feet and inches can't just be added
        text = _MEASURE.sub("", text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    alone = re.fullmatch(_FRACTION, text.strip()) and not re.search(r"/|divide", words)  # "a third" is no sum
    return None if alone else _tidy(text)


def expression(words: str, quoted: str = "", earlier: str = "") -> Steps[str]:
    """The model may use only numbers that are in the words, `quoted` or `earlier`, or implied by a unit.

    It works in steps, since a small one forgets brackets. It gets no second try: pressed for a sum, it
    makes one up.
    """
    words = amounts(words)
    if not quoted and (found := plain(_LAST_QUESTION.sub("", words, 1))):
        return found
    if not quoted and (found := _carried_on(earlier, words)):
        return found
    words = re.sub(r"\ba 3rd\b", "a third", words)  # or the model takes it for 3
    stated, problem = _figures(words), words
    if not quoted and numbers_in(earlier) and _goes_on(words):
        problem = f"Earlier: {amounts(defuse(earlier[-_MOST_EARLIER:]))}\n{words}"
    given = _figures(f"{problem} {digits(quoted)}")
    implied = _implied(words, alone=len(given) == len(stated) == 1)
    if not given or not (given[1:] or implied or "root" in words):
        raise Stuck("I need the numbers for that. Say the whole sum.")
    working = yield from ask(replace(request(_WORK, problem, 110, quoted, shown=_WORKED), temperature=0.0))
    found = _joined(_spelt_out(working, given, implied), {1, *given, *implied, *_shares(words)})
    if not found or not _borne_out(found, given, "" if quoted else words):
        raise Stuck(UNSURE)
    return found


def _carried_on(earlier: str, words: str) -> str | None:
    """For one more step after a result, such as "and then times 46"."""
    rest = re.sub(r"^(?:(?:and|then|now|so|ok|okay|that),? )+", "", words.lower())
    one_step = rest.partition(" ")[0] in _OPERATORS and len(_figures(rest)) == 1
    return plain(f"{result_in(earlier)} {rest}") if one_step and earlier.startswith(TOTAL) else None


def _figures(text: str) -> list[float]:
    return [*map(float, _NUMBER.findall(text))]


def _goes_on(words: str) -> bool:
    """Whether it needs an earlier number. In "35 a month, what's that a year", "that" is their own."""
    before, *after = _NUMBER.split(words)
    leads = after and not re.search(r"\b(?:that|it|this)\b(?!['’]s| is)", before, re.I)
    whole = leads and _implied(words, alone=True) and not re.search(r"%|cent|\b(?:me|I) and|and me\b", words)
    return len(after) < 2 and not whole and bool(_GOES_ON.search(words))


def _implied(words: str, alone: bool) -> list[float]:
    """A number that is `alone` needs two periods to make a sum: "40 days" is none, but "in hours" is."""
    measures, periods = (
        [each for cue, each in table.items() if re.search(cue, words, re.I)] for table in (_IMPLIED, _PERIODS)
    )
    return _figures(" ".join(measures + ([] if alone and len(periods) < 2 else periods)))


def _shares(words: str) -> dict[float, float]:
    """The factors that may stand for a percent, such as 0.2, 1.2 and 0.8 for 20."""
    return {round(share / 100, 9): n for n in percents_in(words) for share in (n, 100 + n, 100 - n)}


def _borne_out(formula: str, given: list[float], words: str) -> bool:
    """Short of a number that it needs, the model repeats one, or leaves theirs out."""
    used = {*_figures(formula)}
    repeats = len(used) == 1 and given.count(min(used)) < 2
    if repeats and not re.search("square|root|cube|double|twice", words, re.I):
        return False
    used |= {percent for share, percent in _shares(words).items() if share in used}
    stated = {*_figures(re.sub(r"\d+(?:st|nd|rd|th)\b", "", words))} - {1}  # as in "each one"
    # A longer story may hold a number that is beside the point, but that is never a percent.
    enough = stated <= used or (len(stated & used) >= 2 and percents_in(words) <= used)
    return enough and not used.isdisjoint(given)


def _spelt_out(working: str, given: list[float], implied: list[float]) -> str:
    """The model turns 8 kilos into 8000 grams in its head, so that step is put before its own."""
    hidden = [each for each in given if 1000 in implied and each * 1000 in {*_figures(working)} - {*given}]
    return "".join(f"{each:g} * 1000 = {each * 1000:g}. " for each in hidden) + working


def _joined(working: str, allowed: set[float]) -> str | None:
    """A model's steps as one expression. Its own results only say which step feeds which."""
    text = digits(working).translate(str.maketrans("×÷", "*/", "$£€"))
    text = re.sub(
        r"(?<=\d)(?:(?: [a-z/]+){1,3}| \([a-z ]+\))(?= [-+*/=] )", "", text
    )  # "3 bags * 12 apples = 36"
    text = re.sub(r"(?<![\d.])([\d.]+)% of (?=\d)", r"\1 / 100 * ", text)
    text = re.sub(r"(?<=\* )([\d.]+)%", r"(\1 / 100)", text)
    text = re.sub(r"(?<=\* )([12]/3)\b", r"(\1)", text)  # so that it is read back as a fraction
    steps: dict[float, str] = {}
    found, value, rest = None, 0.0, ""
    for step in _STEP.finditer(text):
        if not {*_figures(step[1])} <= allowed | steps.keys():
            return None
        found = _tidy(_NUMBER.sub(lambda n: steps.get(float(n[0]), n[0]), step[1]))
        value, rest = float(step[2]), text[step.end() :]
        if found and value not in allowed:
            steps[value] = f"({found})"
    # A new number after the last step means that it went on in its head, and so this is not the answer.
    ended = all(n in allowed or math.isclose(n, abs(value), abs_tol=0.99) for n in _figures(rest))
    return found if ended and working.endswith(".") else None


def _tidy(text: str) -> str | None:
    """The text with even spacing, if it is arithmetic with at least one operation."""
    if not re.fullmatch(r"(?:[\d.+*/() -]|sqrt){1,300}", text) or not any(op in text for op in _OPERATIONS):
        return None
    try:
        return ast.unparse(ast.parse(text.strip(), mode="eval"))
    except SyntaxError:
        return None
