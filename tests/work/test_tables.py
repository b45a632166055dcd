"""Figures from files as people really save them."""

import pytest
from jobs import Desk

from assistant.work.errands import errand


def total(folder, held, words="What is the total in a.csv?"):
    (folder / "a.csv").write_bytes(held if isinstance(held, bytes) else held.encode())
    desk = Desk(folder)
    return desk.run(errand("read_file", words, desk.means))


@pytest.mark.parametrize(
    ("held", "value"),
    [
        ("item,cost\r\ntea,10\r\njam,20\r\nTotal,30\r\n".encode("utf-8-sig"), 30),
        ("item\tcost\r\ntea\t10\r\njam\t20\r\n".encode("utf-16"), 30),
        ("a £100\nb -£20", 80),
        ("rent 1.200,50\nfood 80,25", 1280.75),
        ("12,50\n3,20\n4,30", 20),
        ("item;cost\nrent;1.200\nfood;80,25", 1280.25),
        ('item,cost\ntea,"12,50"\njam,"3,20"', 15.7),
        ("rent 1\u202f200,50\nfood 80", 1280.5),
        ("rent 1'200\nfood 80", 1280),
        ("1,20,000\n500", 120500),
        ("item,cost\npay,100\nfee,(20.00)", 80),
        ("pay 100\nfee \u221220\ntax 5-", 75),
        ("house $1.2 million\nboat $30k\ntip $.5", 1230000.5),
        ("item,cost\ntea,EUR 10\njam,20", 30),
        ("tea 10\njam 20\nMonthly total 30", 30),
        ("10\n20\n-----\n30\n", 30),
        ("item,cost\ntea,10\njam,20\n,30", 30),
        ("10\n20\n30", 60),
        ("Q1,200\nQ2,30", 230),
        ("rent 2000\nfood 300\ncar 20", 2320),
        ("Total Wine 10\ntea 25\njam 5", 40),
        ("2022,100\n2023,200", 300),
        ("Budget 2024\n\nrent 2000\nfood 1950", 3950),
        ("rent 100 paid 3 Jan 2024\nfood 20\nUpdated March 2024", 120),
        ("rent 2000 (flat 3)\nvat 20%\nfood 20", 2020),
        ('[{"id": 1, "cost": 10},\n{"id": 2, "cost": 20}]', 30),
    ],
)
def test_the_total_is_the_one_a_person_would_get(tmp_path, held, value):
    assert total(tmp_path, held).text.endswith(f" is {value}.")


def test_a_year_may_head_a_column(tmp_path):
    outcome = total(tmp_path, "item,2023,2024\ntea,1,10\njam,2,20", "What is the 2024 total in a.csv?")
    assert outcome.text.endswith(" is 30.")


@pytest.mark.parametrize(
    "held", ["1,100\n2,50", "tea $10\njam €20", "rent 1 200\nfood 80", "rent 9\nfood 20 for 2 weeks"]
)
def test_figures_that_could_be_read_two_ways_get_no_answer(tmp_path, held):
    assert not total(tmp_path, held).ok
