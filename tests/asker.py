"""Puts one turn after another to the loop. A test gives the model's reading, where no template has one."""

from datetime import datetime

from story import Story

from perception.percepts import Turn


class Asker(Story):
    def ask(self, text, *written):
        """What it says in reply, given what the model writes if it is asked."""
        self.model.replies, since = list(written), len(self.events)
        self.stage.post(Turn(self.stage.now, text))
        self.until(self.stage.now + 20)
        new = self.events[since:]
        self.did = [(each["action"], each["outcome"]) for each in new if each["type"] == "did"]
        return " ".join(
            e.get("written", e["text"]) for e in new if e["type"] == "say" and e["reason"] == "reply"
        )

    @property
    def readings(self):
        """The calls to the model that were made for a turn."""
        return [each for each in self.model.requests if not each.background]

    @property
    def set(self):
        """Each reminder's name, with when it is due."""
        shown = self.of("agenda")[-1]["reminders"]
        return {each["text"]: f"{datetime.fromisoformat(each['due']):%d %H:%M:%S}" for each in shown}

    @property
    def lists(self):
        shown = self.of("agenda")[-1]["lists"]
        return {each["name"]: [item["text"] for item in each["items"]] for each in shown}

    @property
    def quiet_until(self):
        until = self.of("manner")[-1]["quiet_until"]
        return until and f"{datetime.fromisoformat(until):%d %H:%M}"

    def holds(self, word):
        return any(word.encode() in file.read_bytes() for file in self.home.iterdir())
