"""A query that the model states is run by code, and one that misses the request is never called done."""

import pytest
from jobs import Desk, plans

from assistant.models.request import Request
from assistant.work.tasks import begin, pursue

INVOICES = (
    "client,date,amount,paid\nAcme Ltd,2026-11-03,100,yes\nbirch,2026-12-01,200,no\n"
    "Acme Ltd,2026-12-15,300,yes\nCole,2026-11-20,50,no\n"
)
UNPAID, DECEMBER = "paid = 'no'", "month = 'December'"
STEPS = ["read in.csv", "answer", "write out.txt"]


def run(folder, asked, script, held=INVOICES):
    (folder / "in.csv").write_text(held, encoding="utf-8")
    desk = Desk(folder, script)
    outcome = desk.run(pursue(begin(f"From in.csv, save {asked} to out.txt"), desk.context))
    return outcome, "".join(file.read_text("utf-8") for file in folder.glob("out.txt")), desk


@pytest.mark.parametrize(
    ("asked", "query", "saved", "said"),
    [
        ("the unpaid total", {"where": [UNPAID]}, "250", "the 2 rows where paid is no is 250"),
        ("what I am owed", {"where": [UNPAID]}, "250", "where paid is no"),
        ("the total for 2026", {"where": ["date = '2026'"]}, "650", "the 4 rows"),
        ("the Dec total", {"where": [DECEMBER, "month != 'December'"]}, "500", "December is 500"),
        ("the total for Dec", {"where": [DECEMBER]}, "500", "where month is December"),
        (
            "the total after 20 November",
            {"where": ["date > '2026-11-20'"]},
            "500",
            "after 2026-11-20",
        ),
        ("the total, bar acme", {"where": ["client != 'acme'"]}, "250", "is not Acme Ltd"),
        (
            "how many are over 60",
            {"select": "COUNT(*)", "where": ["amount > 60"]},
            "3",
            "is over 60 is 3",
        ),
        ("the largest", {"select": "MAX(amount)"}, "300", "is 300, for Acme Ltd"),
        ("the total and the median", {"also": "median"}, "total: 650\nmedian: 150", "total and median"),
        (
            "the total by month",
            {"select": "month, SUM(amount)"},
            "November: 150\nDecember: 500",
            "November 150",
        ),
        ("who is unpaid", {"select": "client", "where": [UNPAID]}, "birch\nCole", "birch"),
        (
            "the gap between Cole and Birch",
            {"select": "MAX(amount) - MIN(amount)", "where": ["client = 'Cole'", "client = 'birch'"]},
            "150",
            "difference in amount in the 2 rows where client is Cole or birch",
        ),
        (
            "the top client",
            {"select": "client, SUM(amount)", "order_by": "amount DESC", "limit": 1},
            "Acme Ltd: 400",
            "the highest",
        ),
    ],
)
def test_the_right_value_is_saved_and_it_says_what_was_counted(tmp_path, asked, query, saved, said):
    outcome, held, _ = run(tmp_path, asked, plans(*STEPS, **query))
    assert (outcome.ok, held) == (True, f"{saved}\n")
    assert said in outcome.text


@pytest.mark.parametrize(
    ("held", "column", "way", "saved"),
    [
        ("# Guests\nzoe\nÉmile\nAl\n", "item", "asc", "Al\nÉmile\nzoe\n"),
        ("name,age\nAl,9\nBo,10\n", "age", "desc", "name,age\nBo,10\nAl,9\n"),
    ],
)
def test_a_sort_keeps_every_row_whole(tmp_path, held, column, way, saved):
    script = plans(*STEPS, select=column, order_by=f"{column} {way.upper()}")
    assert run(tmp_path, "them sorted", script, held)[1] == saved


@pytest.mark.parametrize(
    ("asked", "query", "reason"),
    [
        ("the unpaid total", {}, "names the paid column"),
        ("the total for December", {}, "right form"),
        ("the total for March", {}, "names “March”"),
        ("the total for Acme and Cole", {"where": ["client = 'Cole'"] * 2}, "names “Acme Ltd”"),
        ("the total for Zed", {}, "names “Zed”"),
        ("the total of those over 60", {}, "the number 60"),
        ("the total", {"where": [DECEMBER]}, "right form"),
        ("the total", {"where": ["amount > 70"]}, "right form"),
        ("the average", {}, "no average"),
        ("them in order", {"select": "*"}, "only copy"),
        ("a breakdown", {"select": "client"}, "only repeat each client"),
        ("them sorted", {"select": "*"}, "right form"),
        ("the total", {"where": ["paid = 'yes'"]}, "right form"),
        ("the total after 20 November", {"where": ["date > '2026-12-20'"]}, "right form"),
        ("the total", {"select": "1); DROP TABLE t"}, "right form"),
    ],
)
def test_a_query_that_misses_the_request_is_not_called_done(tmp_path, asked, query, reason):
    outcome, held, _ = run(tmp_path, asked, plans(*STEPS, **query))
    assert (outcome.ok, held) == (False, "")
    assert reason in outcome.text


def test_the_model_is_told_what_it_missed_and_tries_again(tmp_path):
    def script(request):
        told = "paid column" in request.messages[-1]["content"]
        return plans(*STEPS, where=[UNPAID] * told)(request)

    _, held, desk = run(tmp_path, "the unpaid total", script)
    assert (held, len(desk.of(Request))) == ("250\n", 3)


@pytest.mark.parametrize("thought", ["> Zed\n> Amy\n> Mo", "There are 4."])
def test_what_the_model_sorts_or_counts_by_itself_is_not_saved(tmp_path, thought):
    script = plans(*STEPS, select="none", thought=thought)
    outcome, held, _ = run(tmp_path, "the names in order", script, "# Guests\nZed\nAmy\nMo\n")
    assert (outcome.ok, held) == (False, "")


def test_a_bad_cell_in_a_row_that_is_not_counted_does_no_harm(tmp_path):
    script = plans(*STEPS, where=[UNPAID])
    assert run(tmp_path, "the unpaid total", script, INVOICES.replace("300", "#REF!"))[1] == "250\n"


def test_a_date_that_could_be_in_two_months_is_named(tmp_path):
    held = "date,cost\n12/12/2026,5\n03/12/2026,7\n"
    outcome, _, _ = run(tmp_path, "the December total", plans(*STEPS, where=[DECEMBER]), held)
    assert not outcome.ok
    assert "“03/12/2026”" in outcome.text


def test_a_tie_names_every_winner(tmp_path):
    script = plans(*STEPS, select="name", order_by="score DESC", limit=1)
    assert run(tmp_path, "the winner", script, "name,score\nAl,9\nBo,3\nCy,9\n")[1] == "Al\nCy\n"


def test_columns_can_be_multiplied(tmp_path):
    script = plans(*STEPS, select="SUM(qty * price)")
    assert run(tmp_path, "the value", script, "item,qty,price\ntea,2,1.1\njam,3,0.1\n")[1] == "2.5\n"


def test_a_column_that_only_numbers_the_rows_is_not_added_up(tmp_path):
    held = "invoice,amount\n101,5\n102,9\n103,2\n"
    assert run(tmp_path, "the total", plans(*STEPS, select="SUM(invoice)"), held)[1] == ""
    assert run(tmp_path, "the total", plans(*STEPS, select="SUM(amount)"), held)[1] == "16\n"


def test_a_sum_can_follow_the_query(tmp_path):
    def script(request):
        return plans(*STEPS, then="split by 5", thought="Each is 650 / 5 = 130.")(request)

    assert run(tmp_path, "the total split by 5", script)[1] == "130\n"
