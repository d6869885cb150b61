"""An organiser and a member, from the first screen to a result, on a desktop and on a phone."""

from playwright.sync_api import expect

NAME = "Di <i {{7*7}}"


def test_an_organiser_starts_a_club_and_a_member_enters_a_score(tab, check, sharing):
    def press(name, role="button"):
        tab.get_by_role(role, name=name).first.press("Enter")

    def tap(score):
        tab.get_by_role("radio", name=score).check()

    press("Start a club", "link")
    tab.get_by_label("Members").fill(f"Ann\nBea\nCat\n{NAME}")
    press("Start the club")
    expect(tab.get_by_label("Name of the club")).to_be_focused()
    check("Start a club", axe=True)
    tab.keyboard.type("Elm Park\n")
    check("No competitions yet")
    press("New competition", "link")
    press("Box league", "link")
    tab.get_by_label("Most in a box").fill("2")
    press("Add the competition")
    tab.get_by_label("Box of Cat").select_option("1")
    press("Start the round")
    expect(tab.get_by_role("alert")).to_contain_text("must each hold")
    expect(tab.locator('[data-box="1"]')).to_contain_text("Cat")
    check("Proposed boxes", axe=True)
    tab.get_by_label(f"Box of {NAME}").select_option("1")
    press("Start the round")
    check("6 matches to play")

    press("Today", "link")
    press("Ann v Bea", "link")
    tab.get_by_role("radio", name="Set 1: Ann won 6-0").press("ArrowRight")
    for _ in range(2):
        tab.get_by_role("radio", name="Set 3: Bea won 6-0").press("Space")
    expect(tab.locator("input:checked")).to_have_count(1)
    press("Save the score")
    expect(tab.get_by_role("alert")).to_contain_text("not a finished match")
    check("Ann v Bea", axe=True)
    tap("Set 2: Ann won 7-5")
    press("Save the score")
    expect(tab.locator(".said")).to_contain_text("Ann beat Bea 6-1 7-5")
    tab.wait_for_load_state()
    tab.go_back()  # To the page that refused the first score.
    expect(tab.get_by_role("radio", name="Set 2: Ann won 7-5")).to_be_checked()
    tab.go_forward()
    tab.reload()
    press("Undo")
    expect(tab.locator(".said")).to_contain_text("Undid")
    press("Share", "link")
    press("Start sharing")
    expect(tab.get_by_role("img", name="QR code")).to_have_count(2)
    check("phones", axe=True)

    press(tab.locator("#link-score").inner_text(), "link")
    check("Matches to play", axe=True)
    tab.get_by_label("Find a name").fill("di cat")
    expect(tab.get_by_role("link", name="Enter score")).to_have_count(1)
    press("Enter score", "link")
    tap("Set 3: Cat won 6-0")
    tab.get_by_role("radio", name="Set 3: Cat won 6-0").click()  # A second tap takes it back.
    tap(f"Set 1: {NAME} won 6-3")
    tap(f"Set 2: {NAME} won 6-4")
    press("Save the score")
    expect(tab.locator(".said")).to_contain_text(f"{NAME} beat Cat 6-3 6-4")
    tab.wait_for_load_state()
    tab.go_back()
    tab.reload()
    expect(tab.locator(".standfirst")).to_contain_text(f"{NAME} beat Cat 6-3 6-4")
    press("Box league", "link")
    check(f"{NAME} is first", axe=True)
    tab.evaluate("addEventListener('copy', ({ target }) => (window.copied = target.value))")
    press("Copy as text")
    assert f"\n1 · {NAME} · 1–0 · 2\n" in tab.evaluate("copied")
