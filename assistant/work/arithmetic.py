"""From words to an expression: by code where they are plain, and by the model for a word problem."""

import ast
import re
from dataclasses import replace

from assistant.safety.outside import defuse
from assistant.text.numerals import numbers
from assistant.work.quarantine import ask, fill, request, shape
from assistant.work.steps import Steps, Stuck

_N = r"(-?\d+(?:\.\d+)?)"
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
    (rf"half of {_N}", r"(\1 / 2)"), (rf"(?:double|twice) {_N}", r"(2 * \1)"),
    (rf"(?:split|divide|share) {_N} (?:\w+ly )?(?:between|among|by|into)? ?{_N}(?: people| ways)?",
     r"(\1 / \2)"),
    (rf"multiply {_N} (?:by|and|with) {_N}", r"\1 * \2"),
    (rf"(?:subtract|take) {_N} (?:away )?from {_N}", r"(\2 - \1)"),
    (rf"(?:add|sum of) {_N} (?:and|to) {_N}", r"(\1 + \2)"),
    (r"(?:raised )?to power(?: of)?|\^", "**"), ("squared", "** 2"), ("cubed", "** 3"),
    (r"times|multiplied by|×|(?<![a-z])x(?![a-z])", "*"), ("divided by|over|÷", "/"),
    ("plus", "+"), ("minus|take away|−", "-"),
)  # fmt: skip
_SPOKEN = (
    (r"sqrt\(([\d.]+)\)", r"the square root of \1"), ("sqrt", "the square root of "),
    (r"([\d.]+) / 100 \* ", r"\1 percent of "), (r"\*\* ?2(?![\d.])", " squared"),
    (r"\*\*", " to the power of "), (r"\*", " times "), ("/", " divided by "), (r"\+", " plus "),
    ("-", " minus "), (r"\s+", " "),
)  # fmt: skip
_IMPLIED = {  # numbers that a problem may need without stating them
    r"%|per ?cent": "1 100", "half|halve|twice|double|pair|couple|both|square|each way": "2",
    "a half": "0.5 1.5", "quarter": "4 0.25",
    "third|triple|cube": "3", "dozen|month|year|inch": "12", "week": "7 52", "day": "24 365",
    "hour|minute": "60 3600", "cent|pence": "100",
    r"kilo|gram|lit[re]{2}|met[re]{2}|\b(?:k[gm]|ml)\b": "100 1000", "circle": "2 3.14159",
    "fahrenheit|celsius": "1.8 32 5 9", r"mile.*(?:kilom|km)|(?:kilom|km).*mile": "1.609",
    "average|mean": "2 3 4 5 6 7 8", r"\b(?:me|I) and\b|\band (?:me|I)\b": "1",
}  # fmt: skip
_MOST_EARLIER = 200  # characters
_OPERATIONS = "+", "-", "*", "/", "sqrt"
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_STEP = re.compile(
    r"((?:sqrt)?[\d(][\d.()+*/ -]{0,200})(?: = [\d.()+*/ -]{3,99}?){0,3}? = "
    r"(-?\d+(?:\.\d+)?)(?![\d.]* ?[-+*/])"
)
_WORK = "Solve the problem in short steps, each with one sum."
_WRITE = "Turn the problem into one arithmetic expression. Do not work it out."
_PROBLEMS = (  # each with its working and its expression
    ("I had 50 pounds and bought 3 books at 7 each. What is left?",
     "Books cost 3 * 7 = 21. Left is 50 - 21 = 29.", "50 - 3 * 7"),
    ("A 90 dollar fee rises 10% and 4 people share it. How much each?",
     "Rise is 90 * 10 / 100 = 9. New fee is 90 + 9 = 99. Each pays 99 / 4 = 24.75.",
     "90 * (1 + 10 / 100) / 4"),
    ("I bake 30 buns a day and eat 4. How many do I keep in a week?",
     "Kept a day is 30 - 4 = 26. Kept a week is 26 * 7 = 182.", "(30 - 4) * 7"),
    ("it takes 3 eggs for 8 people how many for 20",
     "For one is 3 / 8 = 0.375. For all is 0.375 * 20 = 7.5.", "3 / 8 * 20"),
    ("Earlier: the fare has been 16 for ages\nif it goes to 19 what percent more is that",
     "Rise is 19 - 16 = 3. In percent that is 3 / 16 * 100 = 18.75.", "(19 - 16) / 16 * 100"),
    ("Earlier: The total is 64.\nand with 5 percent on top",
     "Extra is 64 * 5 / 100 = 3.2. With it is 64 + 3.2 = 67.2.", "64 * (1 + 5 / 100)"),
)  # fmt: skip
_WORKED = [turn for problem, working, _ in _PROBLEMS for turn in (problem, working)]
_WRITTEN = [turn for problem, _, sum_ in _PROBLEMS for turn in (problem, f'{{"expression": "{sum_}"}}')]


def digits(words: str) -> str:
    """Number words as digits, with no thousands separators."""
    return re.sub(
        r"(?<=\d)(?:,(?=\d{3}\b)|( and a half))", lambda found: ".5" * bool(found[1]), numbers(words)
    )


def numbers_in(text: str) -> set[float]:
    return {*map(float, _NUMBER.findall(digits(text)))}


def plain(words: str) -> str | None:
    """The expression, if the words are nothing but one."""
    text = digits(words).lower()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return _tidy(text)


def expression(words: str, quoted: str = "", earlier: str = "") -> Steps[str]:
    """The model may use only numbers that are in the words, `quoted` or `earlier`, or implied by a unit.

    It works in steps, since a small one forgets brackets. If those use other numbers, it writes one
    expression under a grammar that has no other.
    """
    if not quoted and (found := plain(words)):
        return found
    words = digits(words)
    stated = {*map(float, _NUMBER.findall(words))}
    implied = [n for cue, each in _IMPLIED.items() if re.search(cue, words, re.I) for n in each.split()]
    if len(stated) < 2 and not quoted and numbers_in(earlier):  # as for "split that in three"
        words = f"Earlier: {digits(defuse(earlier[-_MOST_EARLIER:]))}\n{words}"
    given = _NUMBER.findall(f"{words} {digits(quoted)}")
    allowed = [*given, *implied]
    if not given:  # as when the one number was misheard
        raise Stuck("I need the numbers for that. Say the whole sum.")
    working = yield from ask(replace(request(_WORK, words, 110, quoted, shown=_WORKED), temperature=0.0))
    percents = map(float, re.findall(r"(?<![\d.])(\d+(?:\.\d+)?) ?(?:%|per ?cent)", words))
    shares = {round(share / 100, 9) for n in percents for share in (n, 100 + n, 100 - n)}
    if found := _joined(working, {*map(float, allowed)} | shares):
        used = {*map(float, _NUMBER.findall(found))}
        if stated <= used or used & shares:  # or else it stopped short of the answer
            return found
    number = f"({'|'.join(n.replace('.', '[.]') for n in dict.fromkeys(allowed))})"
    term = rf"{'(sqrt)?' * ('root' in words)}[(]{{0,2}}{number}[)]{{0,2}}"
    schema = shape(expression={"type": "string", "pattern": f"^{term}( ([+*/]|-|[*][*]) {term}){{0,11}}$"})
    reply = yield from fill(request(_WRITE, words, 80, quoted, schema, _WRITTEN))
    written = str(reply.get("expression"))
    found = _tidy(written)
    used = {*map(float, _NUMBER.findall(written))}
    # Short of a number that it needs, the model repeats one, or leaves theirs out.
    idle = (len(used) < 2 and "sqrt" not in written and "square" not in words) or (
        len(stated) <= 2 and not (quoted or stated <= used)
    )
    if not found or idle or not used <= {*map(float, allowed)}:
        raise Stuck("I couldn't turn that into a sum. Try it in other words.")
    return found


def spoken(formula: str) -> str:
    for pattern, replacement in _SPOKEN:
        formula = re.sub(pattern, replacement, formula)
    return formula.strip()


def _joined(working: str, allowed: set[float]) -> str | None:
    """A model's steps as one expression. Its own results only say which step feeds which."""
    steps: dict[float, str] = {}
    found = None
    for sum_, value in _STEP.findall(digits(working).translate(str.maketrans("×÷", "*/", "$£€"))):
        if not {*map(float, _NUMBER.findall(sum_))} <= allowed | steps.keys():
            return None
        found = _tidy(_NUMBER.sub(lambda n: steps.get(float(n[0]), n[0]), sum_))
        if found and float(value) not in allowed:
            steps[float(value)] = f"({found})"
    ends = _NUMBER.findall(digits(working))[-1:]
    return found if found and ends == [value.lstrip("-")] and working.endswith(".") else None


def _tidy(text: str) -> str | None:
    """The text with even spacing, if it is arithmetic with at least one operation."""
    if not re.fullmatch(r"(?:[\d.+*/() -]|sqrt){1,300}", text) or not any(op in text for op in _OPERATIONS):
        return None
    try:
        return ast.unparse(ast.parse(text.strip(), mode="eval"))
    except SyntaxError:
        return None
