"""Both pages against the real app, with the scripted stand-in as its model."""

from command import ready, started
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def test_the_pages_show_and_steer_the_running_mind(browser, tmp_path):
    with started(tmp_path, "--mock", "--text-only") as app, browser().new_context() as context:
        url, faults = ready(app), []
        context.on("weberror", lambda error: faults.append(error.error))
        inside = context.new_page()
        inside.goto(f"{url}inspect")
        inside.get_by_label("Choose a mood").select_option("joyful")
        expect(inside.locator("#mood-about")).to_contain_text("joyful")

        talk = context.new_page()
        talk.goto(url)
        talk.get_by_role("button", name="Start").click()
        talk.locator("#conversation summary").click()
        expect(talk.locator("#conversation .because")).to_contain_text("to speak")
        talk.get_by_role("button", name="Settings").click()
        talk.get_by_label("How often it speaks up").press("End")
        talk.reload()
        talk.get_by_role("button", name="Start").click()
        expect(talk.locator("#initiative")).to_have_value("1")
        assert faults == []
