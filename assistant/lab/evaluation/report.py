"""An evaluation's results for people: tables for the terminal, and one page that needs no other file."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assistant.lab.evaluation.summary import Figures

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=lambda name: bool(name and name.endswith(".html")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"percent": "{:.0%}".format, "plain": "{:g}".format, "chance": "{:.2g}".format}


def page(results: Figures) -> str:
    return _render("report.html", results)


def tables(results: Figures) -> str:
    """In Markdown."""
    return _render("report.md", results)


def _render(name: str, results: Figures) -> str:
    rows = results["conditions"]
    ladder = [row for row in rows if "prediction" not in row]
    ablations = [row for row in rows if "prediction" in row]
    return _TEMPLATES.get_template(name).render(results, ladder=ladder, ablations=ablations)
