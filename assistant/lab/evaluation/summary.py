"""Turns trials into figures. The sample is the tasks: more rounds steady each task, and add none."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from assistant.lab.evaluation.battery import ABLATIONS, EVERYTHING, PREDICTIONS, Condition
from assistant.lab.evaluation.claims import grounding
from assistant.lab.evaluation.trial import Trial

Figures = dict[str, Any]

_Z = 1.96  # for 95%


def summarise(trials: Sequence[Trial], conditions: Sequence[Condition]) -> list[Figures]:
    under = {each.name: [t for t in trials if t.condition == each.name] for each in conditions}
    whole, rows = under.get(EVERYTHING.name), []
    for each in conditions:
        row = {"name": each.name, "title": each.title, "off": sorted(each.off), **_alone(under[each.name])}
        if whole and each != EVERYTHING:
            row["against"] = _against(under[each.name], whole)
        if whole and each in ABLATIONS:
            row["prediction"] = _prediction(min(each.off), _rates(whole), row["against"]["lost"])
        rows.append(row)
    return rows


def share(rates: Sequence[float]) -> Figures:
    """With Wilson's interval, which stays honest at none and at all."""
    n, rate = len(rates), fmean(rates)
    middle, weight = rate + _Z**2 / (2 * n), 1 + _Z**2 / n
    spread = _Z * math.sqrt(rate * (1 - rate) / n + _Z**2 / (4 * n**2))
    interval = [round(abs(middle + side * spread) / weight, 3) for side in (-1, 1)]
    return {"passed": round(sum(rates), 2), "n": n, "rate": round(rate, 3), "interval": interval}


def sign_test(lost: int, gained: int) -> float:
    """The chance of so uneven a split, either way, if the switch made no difference."""
    tail = sum(math.comb(lost + gained, k) for k in range(min(lost, gained) + 1))
    return min(1.0, 2 * tail / (1 << (lost + gained)))


def _rates(trials: Sequence[Trial]) -> dict[str, float]:
    rounds = defaultdict(list)
    for trial in trials:
        rounds[trial.task].append(not trial.faults)
    return {task: fmean(passes) for task, passes in rounds.items()}


def _alone(trials: Sequence[Trial]) -> Figures:
    rates, categories = _rates(trials), defaultdict(list)
    for task, rate in rates.items():
        categories[task.partition("/")[0]].append(rate)
    reports = Counter(grounding(made) for trial in trials for made in trial.reports)
    verdicts = Counter(verdict.yes for trial in trials for verdict in trial.verdicts)
    return {
        **share(list(rates.values())),
        "categories": {name: share(each) for name, each in categories.items()},
        "tasks": rates,
        "self_report": {name: reports[name] for name in ("grounded", "ungrounded", "none")},
        "judged": {"yes": verdicts[True], "no": verdicts[False], "unreadable": verdicts[None]},
        "calls": sum(trial.calls for trial in trials),
        "unprompted": sum(trial.unprompted for trial in trials),
    }


def _against(trials: Sequence[Trial], whole: Sequence[Trial]) -> Figures:
    ours, theirs = _rates(trials), _rates(whole)
    lost = [task for task in ours if ours[task] < theirs[task]]
    gained = [task for task in ours if ours[task] > theirs[task]]
    same = {(trial.task, trial.round, trial.trace) for trial in whole}
    loaded = {trial.task for trial in trials if (trial.task, trial.round, trial.trace) not in same}
    return {"lost": lost, "gained": gained, "p": sign_test(len(lost), len(gained)), "loaded": sorted(loaded)}


def _prediction(mechanism: str, whole: dict[str, float], lost: list[str]) -> Figures:
    """A task that fails with everything on cannot be lost, and counts against the prediction."""
    predicted = [task for task in PREDICTIONS[mechanism]["loses"] if task in whole]
    came = [task for task in predicted if task in lost]
    verdict = "untested" if not predicted else "held" if came == predicted else "partly" if came else "failed"
    return {
        "because": PREDICTIONS[mechanism]["because"],
        "loses": predicted,
        "came": came,
        "verdict": verdict,
    }
