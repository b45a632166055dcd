"""An examination as the loop's background work. It is never spoken, and only its counts are kept."""

from collections.abc import Callable
from concurrent.futures import Future

from assistant.lab.index.examination import Examination
from assistant.lab.index.measures import EXAMINATION, Fields
from assistant.life.life import Life
from assistant.messages import Problem
from assistant.models.request import Request
from assistant.work.steps import Result, Used


class BackgroundExam:
    def __init__(self, life: Life, use: Callable[[int, Callable[[], Result], bool], None]) -> None:
        self._life, self._use = life, use
        self._work = 0  # numbered downwards, since the agenda's work is numbered upwards
        self._preparing: Future[Examination] | None = None
        self._examination: Examination | None = None
        self._finished, self._trouble = 0, ""

    @property
    def request(self) -> Request | None:
        return self._examination.request if self._examination else None

    def shown(self) -> Fields:
        examination = self._examination
        return {
            "running": bool(examination or self._preparing),
            "done": examination.done if examination else 0,
            "total": len(examination.requests) if examination else 0,
            "finished": self._finished,
            "trouble": self._trouble,
        }

    def begin(self) -> None:
        life = self._life
        if life.off_record:
            self._trouble = "The result could not be kept off the record. Go back on it, and ask again."
        elif not (self._examination or self._preparing):
            self._preparing = preparing = Future[Examination]()

            def prepare() -> Result:
                try:
                    preparing.set_result(
                        Examination(life.record.folder, life.memory if life.remembers else None)
                    )
                except Exception as error:  # the loop must hear how it ended
                    preparing.set_exception(error)
                return Result(True, "")

            self._work, self._trouble = self._work - 1, ""
            self._use(self._work, prepare, False)

    def used(self, message: Used) -> None:
        if message.work == self._work and (preparing := self._preparing):
            self._preparing = None
            try:
                self._examination = preparing.result()
            except Problem as problem:
                self._trouble = str(problem)

    def take(self, request: Request, reply: str, error: str | None) -> None:
        if request is not self.request:  # it was asked for an examination that has been stopped
            return
        if error:
            self.stop(error)
        elif examination := self._examination:
            examination.take(reply)
            if not examination.request:
                self._finish(examination)

    def stop(self, why: str = "") -> None:
        """Lets go of the questions, which hold the user's words."""
        if self._examination or self._preparing:
            self._examination, self._preparing, self._trouble = None, None, why

    def _finish(self, examination: Examination) -> None:
        try:
            if not self._life.witness("self", EXAMINATION, examination.counts()):
                raise Problem("The result could not be written to the record. Check the disk, and ask again.")
            self._finished += 1
            self.stop()
        except Problem as problem:
            self.stop(str(problem))
