"""The manual's table of settings is generated from their source."""

from pathlib import Path

from assistant import settings


def test_the_manual_lists_every_setting() -> None:
    page = (Path(__file__).parents[1] / "docs/settings.md").read_text("utf-8")
    assert f"\n\n{settings.manual()}\n\n" in page, "Paste in what assistant.settings.manual() returns."


def test_every_setting_has_a_description() -> None:
    assert all(field.description for field in settings.Settings.model_fields.values())
