"""How the pages' routes say no: one line of plain text, which a page shows as it is."""

from flask import Blueprint, Response
from werkzeug.exceptions import HTTPException

from assistant.messages import Problem


def refuse_plainly(routes: Blueprint) -> None:
    @routes.errorhandler(Problem)
    @routes.errorhandler(HTTPException)
    def refuse(error: Exception) -> Response:
        why, status = (error.description, error.code) if isinstance(error, HTTPException) else (error, 400)
        return Response(f"{why}\n".encode(errors="replace"), status, mimetype="text/plain")
