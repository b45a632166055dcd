"""Figures from files as people really save them."""

import pytest
from jobs import Desk, plans

from assistant.work import tables
from assistant.work.tasks import errand


def total(folder, held, words="What is the total in a.csv?", **query):
    (folder / "a.csv").write_bytes(held if isinstance(held, bytes) else held.encode())
    desk = Desk(folder, plans("read a.csv", **query))
    return desk.run(errand("read_file", words, desk.context))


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
        ("rent 100 paid 3 Jan 2024\nfood 20", 120),
        ("rent 2000 (flat 3)\nfood 20", 2020),
        ("Costs 2026\n2026-03-01 tea £1,200.50\n2 March 2026: jam £4\nTotal: £1204.50", 1204.5),
        ("4, 8, 15", 27),
        ("Week 1: 10\nWeek 2: 20", 30),
        ("tea,10\njam,200\n", 210),
        ("Jan,120\nFeb,80\n", 200),
        ("Bills for March 2027\n\nGas: £84.20\nWater: £31.00\nRent: £1,150.00\n", 1265.2),
        ("# Runs\n\n- 3 Jan: 5.2 km\n- 6 Jan: 8 km\n- 11 Jan: 12.4 km\n", 25.6),
        ("04/01/2027 -2.5\n05/01/2027 1.5\n", -1),
        ("Roof quotes (2027)\n1. Hale & Sons - €4,300\n2. R. Okafor - €5,120\n", 9420),
        ("| item | price |\n|--|--|\n| tea | 7 |\n| jam | 9 |", 16),
        ("item,cost\nrent,1 200\nfood,80\ntea,20", 1300),
        ("item,cost\nrent,US$1200\nfood,80\ntea,20", 1300),
        ("rent 1 200\nfood 80", 1280),
        ("item,cost,note\nrent,1200,due\nfood,80,ok\ntea,20", 1300),
        ("shop,cost\nAldi,10\nLidl,20\nTotal Wine,45", 75),
        ('[{"item": "a", "cost": 10},\n{"item": "b", "cost": 20}]', 30),
        ('```json\n[{"item": "a", "cost": 10}, {"item": "b", "cost": 20}]\n```\n', 30),
        ("```csv\nitem,cost\ntea,10\njam,20\n```\n", 30),
        ("item,cost\nrent,1.2005E+03\nfee,-5.0E-01", 1200),
        ("item,cost,\ntea,10,\njam,20,", 30),
        ("Budget 2027,\n,\nitem,cost\ntea,10\njam,20", 30),
        ("# Exported: 2027-03-27\n# Source: bank\nitem,cost\ntea,10\njam,20", 30),
        ("Account;12345678\nBalance;99,50\n\ndate;item;cost\n2027-01-04;tea;10\n2027-01-05;jam;20", 30),
        ("What,,Paid,\ndate,item,cost,by\n2027-01-04,tea,10,Ann\n2027-01-05,jam,20,Bo", 30),
        ("date,item,cost\n46391,tea,10\n46421,jam,20", 30),
    ],
)
def test_the_total_is_the_one_a_person_would_get(tmp_path, held, value):
    assert total(tmp_path, held).text.endswith(f" is {value}.")


def test_a_year_may_head_a_column(tmp_path):
    outcome = total(
        tmp_path, "item,2023,2024\ntea,1,10\njam,2,20", "What is the 2024 total in a.csv?", select="SUM(2024)"
    )
    assert outcome.text.endswith(" is 30.")


@pytest.mark.parametrize(
    ("held", "named"),
    [
        ("item;cost\nrent;1.200\nfood;80\ntea;20", "row “rent”, so I have no answer. It says “1.200”."),
        ("item,cost\nrent,1200\nfood,#DIV/0!\ntea,20", "“food”, so I have no answer. It says “#DIV/0!”."),
        ("item,cost\nrent,1200\nfood,80\ntea", "row “tea”, so I have no answer. It is empty."),
        ("item,cost\nrent,1,200\nfood,80", "“rent,1,200”"),
        ("rent 9\nfood 20 for 2 weeks", "“food 20 for 2 weeks”"),
        ("rent 9\nfood tbc\ntea 2", "“food tbc”"),
        ("1,100.5\n2,50", "“2,50”"),
        (",cost\ntea,tbc\njam,20\nfig,5", "It says “tbc”."),
        ('[{"item": "a", "cost": 10}, {"item": "b", "cost": null}]', "It is empty."),
        ("date,item,cost\n", "headings with no rows"),
        ("tea $10\njam €20", "different units: $ and €"),
        ("rent £2000\nvat 20%", "different units"),
    ],
)
def test_a_cell_that_cannot_be_read_is_named_and_gets_no_answer(tmp_path, held, named):
    outcome = total(tmp_path, held)
    assert not outcome.ok
    assert named in outcome.text


def test_a_line_that_is_left_out_is_named(tmp_path):
    assert "(leaving out “Total,30”) is 30." in total(tmp_path, "item,cost\ntea,10\njam,20\nTotal,30").text


def test_a_title_above_the_headings_is_no_row():
    table = tables.read("Guests,\nname,town\nAnn,Leeds\nBo,York", has_headings=True)
    assert (table.columns["name"].cells, table.left_out) == (["Ann", "Bo"], ["Guests"])


def test_a_spreadsheets_day_numbers_are_dates_only_under_that_heading():
    columns = tables.read("Due date,salary\n46391,46391\n46421,46421").columns
    assert columns["Due date"].values == ["2027-01-04", "2027-02-03"]
    assert columns["salary"].values == [46391, 46421]


def test_a_figure_to_date_is_no_date():
    assert tables.read("who,paid to date\nAnn,46391\nBo,25000").columns["paid to date"].kind == "number"


def test_json_that_cannot_be_parsed_is_not_taken_for_a_list():
    assert tables.read('// exported today\n[{"item": "a", "cost": 10}]') is None
