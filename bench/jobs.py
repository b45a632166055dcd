"""Whether sums and two-tool goals come out right, as whole scenes on the default model.

python -m bench.jobs arithmetic|goals

The cases are model-labelled. docs/work.md says which of them the jobs were tuned on.
"""

import argparse
import re
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.lab.stage import Stage
from assistant.messages import Event
from assistant.record.home import Home
from assistant.runtime.parts import Parts
from assistant.settings import Settings
from assistant.text.terminal import Bars, warn
from assistant.work.files import Folder
from assistant.work.toolbox import Toolbox
from perception.percepts import Turn

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
TARGET = 18  # of the questions
QUESTIONS = {
    "What's 48 times 37?": 1776,
    "how much is 1,250 divided by 8": 156.25,
    "What is eighteen percent of four hundred and fifty?": 81,
    "Square root of one hundred and forty-four, please.": 12,
    "Can you split 126 dollars between 4 people?": 31.5,
    "Calculate (19 + 6) * 14 - 30": 320,
    "What's two to the power of twelve?": 4096,
    "Take 387 away from 1000.": 613,
    "What do I get if I multiply 3.5 by 2.4?": 8.4,
    "What's three quarters of 92?": 69,
    "What's the average of 12, 19 and 35?": 22,
    "A jacket costs 80 euros and it's 35% off. What do I pay?": 52,
    "If I save 45 pounds a week, how much will I have after 26 weeks?": 1170,
    "I drove 210 miles in 3.5 hours. What was my average speed?": 60,
    "We have 7 boxes of 24 eggs and 15 are broken. How many good ones are there?": 153,
    "My rent is 950 a month and it's going up by 4 percent. What's the new rent?": 988,
    "How many minutes are there in 7 hours?": 420,
    "Three coffees at 3.20 and two muffins at 2.75, what does that come to?": 15.1,
    "A recipe for 4 needs 300 grams of rice. How much do I need for 6?": 450,
    "My room is 4.2 metres by 3.5. How many square metres is that?": 14.7,
}
GOALS = (  # the words, with the file to read first and the one to write last; what the first holds; the value
    ("Work out the total of the figures in takings.txt and write it to sum.txt.",
     "310\n275\n412\n98\n", 1095),
    ("Read marks.csv, find the average score and save it in mean.txt.",
     "student,age,score\nAda,17,71\nBo,18,64\nCy,17,90\nDee,19,83\n", 77),
    ("Go through bills.txt, add everything up and put the answer in owed.txt. Tell me when you have it.",
     "Bills for March 2027\n\nGas: £84.20\nWater: £31.00\nRent: £1,150.00\n", 1265.2),
    ("Find the largest amount in orders.csv and write it to biggest.txt",
     "order_id,date,amount\n9001,2027-01-03,240.50\n9002,2027-01-09,1312.00\n9003,2027-02-11,87.25\n", 1312),
    ("What's the difference between June and April in visitors.txt? Save that to gap.txt.",
     "April 1840\nMay 2210\nJune 2675\n", 835),
    ("I keep my runs in runs.md. Could you total the kilometres and store the result as distance.txt?",
     "# Runs\n\n- 3 Jan: 5.2 km\n- 6 Jan: 8 km\n- 11 Jan: 12.4 km\n", 25.6),
    ("Take the temperatures from garden.txt, compute their mean, and record it in result.txt",
     "04/01/2027 -2.5\n05/01/2027 1.5\n06/01/2027 4\n07/01/2027 3\n", 1.5),
    ("Using trip.csv, figure out how much we spent in all, then write the number into spent.txt.",
     'Day,What,Cost\nMon,Hotel,"$1,020.00"\nTue,"Lunch, 2 people",$46.80\nWed,Museum,$38.00\n', 1104.8),
    ("Open quotes.txt, work out the gap between the highest and lowest quote, and leave it in spread.txt",
     "Roof quotes (2027)\n1. Hale & Sons - €4,300\n2. Topline - €3,850\n3. R. Okafor - €5,120\n", 1270),
    ("Sum the hours in timesheet.tsv for me and put the total in hours.txt when you get a moment.",
     "date\tproject\thours\trate\n2027-01-04\tAtlas\t6.5\t40\n2027-01-05\tBirch\t7\t45\n"
     "2027-01-06\tAtlas\t4\t40\n", 17.5),
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=("arithmetic", "goals"))
    sums = parser.parse_args().set == "arithmetic"
    cases = [(words, "", value) for words, value in QUESTIONS.items()] if sums else [*GOALS]
    right = 0
    with ExitStack() as exits:
        parts = Parts(Settings.model_validate({"runner": "embedded"}), Bars(), warn, exits)
        (model, options, _), embed = parts.model(), parts.embedder()
        options = replace(options, drafts=False, reads_ahead=False)
        for words, content, value in cases:
            events: list[Event] = []
            began = time.monotonic()
            with TemporaryDirectory() as path, TemporaryDirectory() as folder, Home(Path(path)) as home:
                files = [Path(folder, name) for name in re.findall(r"\w+\.(?:txt|csv|tsv|md)", words)]
                if files:
                    files[0].write_text(content, encoding="utf-8")
                toolbox = Toolbox(Folder(Path(folder), None).abilities())
                stage = Stage(model, events.append, _wall, options, home, embed, toolbox)
                with closing(stage):
                    stage.post(Turn(0, words))
                    stage.run(2 if sums else 20)
                said = " ".join(event["text"] for event in events if event["type"] == "say")
                written = "".join(file.read_text(encoding="utf-8") for file in files[1:] if file.exists())
            found = re.findall(r"-?\d+(?:\.\d+)?", (said if sums else written).replace(",", ""))
            good = bool(found) and abs(float(found[-1]) - value) < 0.005
            right += good
            print(
                "  " if good else "✗ ", words, "->", said, f"({time.monotonic() - began:.1f} s)", flush=True
            )
    print(f"Right: {right} of {len(cases)}.")
    sys.exit(sums and right < TARGET)


def _wall(at: float) -> datetime:
    return START + timedelta(seconds=at)


if __name__ == "__main__":
    main()
