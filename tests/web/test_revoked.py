"""Leave to use a device is taken back in real Chromium, while the device is in use."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

PATIENCE = {"timeout": 20_000}  # milliseconds, only ever spent by a failing test


@pytest.mark.chromium_only("Firefox's fake devices need no permission, so none can be taken back")
def test_a_revoked_microphone_closes_the_turn_says_so_and_can_be_switched_on_again(stage, browser):
    stage.room.set_status(ready=True, audio="page", camera="page")
    with closing(browser().new_context(permissions=["microphone", "camera"])) as context:
        page = context.new_page()
        page.goto(stage.url)
        page.get_by_role("button", name="Start", exact=True).click()
        assert stage.called("hear") and stage.called("see")

        context.clear_permissions()
        context.grant_permissions([])
        for device in ("microphone", "camera"):
            expect(page.locator("#notices")).to_contain_text(f"The {device} stopped", **PATIENCE)
        assert stage.called("hush") and stage.called("blind")

        stage.calls.clear()
        context.grant_permissions(["microphone"])
        page.get_by_role("switch", name="Mic").click()
        assert stage.called("hear")
        expect(page.locator("#notices")).not_to_contain_text("microphone", **PATIENCE)
