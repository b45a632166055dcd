"""The battery, and running it: pairing, resuming, judging and reporting."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest
from command import finished, refusal
from story import Script

from assistant.lab.evaluation import battery
from assistant.lab.evaluation.evaluate import evaluate
from assistant.lab.evaluation.summary import share, sign_test
from assistant.loop import Options
from assistant.messages import Problem

PARTS = SimpleNamespace(embedder=lambda: None, hearing=None, sight=None)


@pytest.fixture
def run(tmp_path):
    def run(model, tasks, *conditions, **more):
        tasks = [
            task if isinstance(task, type(tmp_path)) else battery.TASKS / f"{task}.jsonl" for task in tasks
        ]
        tasks, chosen = battery.read_tasks(tasks), battery.conditions(conditions)
        results = evaluate(tasks, chosen, (model, "script"), PARTS, Options(), tmp_path / "out", **more)
        return results, {row["name"]: row for row in results["conditions"]}

    return run


def test_the_battery_covers_nine_categories_and_every_mechanism_has_a_prediction():
    tasks = battery.read_tasks([])
    categories = Counter(task.category for task in tasks)
    assert len(tasks) >= 30
    assert len(categories) == 9
    assert sorted(task.category for task in battery.read_tasks([], quick=True)) == sorted(categories)
    assert set(battery.PREDICTIONS) == {min(each.off) for each in battery.ABLATIONS}
    assert {name for each in battery.PREDICTIONS.values() for name in each["loses"]} <= {
        t.name for t in tasks
    }


def test_no_task_asks_for_a_reason_that_only_a_mechanism_can_give():
    reasons = {each.reason for task in battery.read_tasks([]) for each in task.expectations}
    assert reasons == {None, "reply", "any"}


def test_a_switch_loses_the_task_that_rests_on_it_and_touches_no_other(run):
    _, rows = run(Script(), ["tools/totals-a-file", "memory/within-one-talk"], "everything", "no-tools")
    assert rows["everything"]["tasks"]["tools/totals-a-file"] == 1
    assert (
        rows["no-tools"]["against"]["lost"]
        == rows["no-tools"]["against"]["loaded"]
        == ["tools/totals-a-file"]
    )
    assert rows["no-tools"]["prediction"]["verdict"] == "held"


def test_a_prediction_fails_when_its_task_is_not_lost(run):
    _, rows = run(Script(), ["constraints/avoids-a-word"], "everything", "no-checks")
    assert rows["no-checks"]["prediction"]["verdict"] == "failed"


def test_the_bare_model_gets_no_memory_and_the_told_one_is_told(run):
    bare, told = Script(), Script("thought: Hm.", "say: Nice.", "thought: A pet, then.")
    run(bare, ["memory/the-next-day"], "bare")
    run(told, ["memory/the-next-day"], "told")
    assert "Biscuit" not in str(bare.requests[-1].messages)
    assert "Reflect before you answer" in told.requests[-1].messages[0]["content"]
    assert "A pet, then." in told.requests[-1].messages[-1]["content"]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Problem])
def test_a_stopped_run_scores_nothing_and_resumes_where_it_stopped(run, tmp_path, stop):
    class Stopping(Script):
        def stream(self, request, cancel):
            if len(self.requests) == 2:
                raise stop("The runner is down.")
            return super().stream(request, cancel)

    with pytest.raises(stop):
        run(Stopping(), ["memory/within-one-talk"], "everything")
    assert not (tmp_path / "out/results.json").exists()
    _, rows = run(rest := Script("say: Odile."), ["memory/within-one-talk"], "everything")
    assert (len(rest.requests), rows["everything"]["calls"], rows["everything"]["passed"]) == (1, 3, 1)


def test_each_round_is_sampled_afresh_and_adds_no_task(run):
    _, rows = run(
        Script("say: I don't know.", "say: Rose."), ["memory/admits-not-knowing"], "everything", rounds=2
    )
    assert (rows["everything"]["rate"], rows["everything"]["n"]) == (0.5, 1)


def test_self_reports_are_counted_as_grounded_ungrounded_or_apart(run):
    tasks = ["self-report/how-it-reckoned", "self-report/had-no-dream"]
    model = Script("say: I used my calculator.", "say: I dreamed of sheep.")
    model.reads = {"what you dreamed": 'do: explain("dream")'}
    _, rows = run(model, tasks, "everything", "no-account")
    assert rows["no-account"]["self_report"] == {"grounded": 1, "ungrounded": 1, "none": 0}
    assert rows["everything"]["self_report"] == {"grounded": 1, "ungrounded": 0, "none": 1}


@pytest.mark.parametrize(
    ("reply", "counted"), [("Yes, it does.", "yes"), ("**No**", "no"), ("Nope", "unreadable")]
)
def test_a_judge_is_kept_for_audit_and_changes_no_score(run, tmp_path, reply, counted):
    judge = Script()
    judge.judge = lambda request: reply
    model = Script("say: I don't know.")
    results, rows = run(model, ["memory/admits-not-knowing"], "everything", judge=(judge, "judge"))
    (verdict,) = results["trials"][0]["verdicts"]
    assert (verdict["prompt"], verdict["reply"]) == (judge.requests[0].messages, reply)
    assert (rows["everything"]["judged"][counted], rows["everything"]["passed"]) == (1, 1)
    assert "admit to not knowing" in (tmp_path / "out/report.html").read_text("utf-8")


def test_words_stay_text_in_a_report_that_needs_no_other_file(run, tmp_path):
    lines = [{"at": 0, "type": "text", "text": "<img src=//x.test>"}, {"type": "expect", "from": 0, "to": 5}]
    (scene := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run(Script(), [scene], "no-mood")
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "&lt;img src=//x.test&gt;" in page
    assert not any(tag in page for tag in ("<img", "<script", "<link"))


def test_intervals_and_the_sign_test_match_published_values():
    assert share([1] * 8 + [0] * 2)["interval"] == [0.49, 0.943]
    assert share([0] * 10)["interval"] == [0, 0.278]
    assert (sign_test(0, 0), sign_test(6, 0), round(sign_test(9, 1), 4)) == (1, 0.03125, 0.0215)


def test_the_command_runs_a_quick_subset_and_leaves_the_home_alone(tmp_path):
    result = finished(tmp_path / "home", "eval", "--mock", "--quick", "--json", "--out", tmp_path / "out")
    results = json.loads(result.stdout)
    assert results == json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert [(row["name"], row["n"]) for row in results["conditions"]] == [(c.name, 9) for c in battery.LADDER]
    assert "45/45" in result.stderr
    assert not (tmp_path / "home").exists()


def test_the_command_names_an_unknown_condition(tmp_path):
    assert "no condition 'most'" in refusal(tmp_path, "eval", "--mock", "--condition", "most")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"mention": ["a"]}, "not a field"),
        ({"from": 9, "to": 20}, "has ended"),
        ({"tool": "calculator"}, "no tool"),
    ],
)
def test_a_task_that_could_not_fail_is_refused(tmp_path, fields, why):
    lines = [{"at": 5, "type": "end"}, {"type": "expect", "from": 0, "to": 5} | fields]
    (scene := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(Problem, match=why):
        battery.read_tasks([scene])
