"""An examination as the loop's background work. It is never spoken, and only its counts are kept."""

from concurrent.futures import Future
from functools import partial

from assistant.lab.index.examination import Examination
from assistant.lab.index.measures import EXAMINATION, Fields
from assistant.life.life import Life
from assistant.messages import Elsewhere, Problem
from assistant.models.queue import ModelCall, ModelQueue, Priority, Reply


class BackgroundExam:
    def __init__(self, life: Life, model: ModelQueue, elsewhere: Elsewhere) -> None:
        self._life, self._model, self._elsewhere = life, model, elsewhere
        self._preparing: object = None  # marks the latest preparation, so that a stopped one is ignored
        self._call: ModelCall | None = None
        self._examination: Examination | None = None
        self._finished, self._trouble = 0, ""

    def clear(self) -> None:
        self.stop("It stopped so that something could be forgotten. Ask again.")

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
            self._preparing, self._trouble = object(), ""
            prepare = partial(Examination, life.record.folder, life.memory if life.remembers else None)
            self._elsewhere(prepare, partial(self._prepared, self._preparing))

    def stop(self, why: str = "") -> None:
        """Lets go of the questions, which hold the user's words."""
        if self._examination or self._preparing:
            self._model.cancel(self._call)
            self._examination, self._preparing, self._call, self._trouble = None, None, None, why

    def _prepared(self, mark: object, prepared: Future[Examination]) -> None:
        if mark is not self._preparing:
            return
        self._preparing = None
        try:
            self._examination = prepared.result()
        except Problem as problem:
            self._trouble = str(problem)
        else:
            self._go_on(self._examination)

    def _go_on(self, examination: Examination) -> None:
        if request := examination.request:
            self._call = self._model.ask(request, Priority.EXAM, partial(self._answered, examination))
        else:
            self._finish(examination)

    def _answered(self, examination: Examination, reply: Reply) -> None:
        if reply.error:
            self.stop(reply.error)
        else:
            examination.take(reply.text)
            self._go_on(examination)

    def _finish(self, examination: Examination) -> None:
        try:
            if not self._life.witness("self", EXAMINATION, examination.counts()):
                raise Problem("The result could not be written to the record. Check the disk, and ask again.")
            self._finished += 1
            self.stop()
        except Problem as problem:
            self.stop(str(problem))
