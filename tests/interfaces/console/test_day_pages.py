"""The daily audit in the console."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from croupier.application import commands as c
from support.console import field, signed_in
from support.serving import serving
from support.worked_day import COUNT, DAY, play_worked_day

SHEET = b"Count room\n\nTable;Box;Closer;Drop\nT1;1;185.000,00;50.000,00\nT1;2;;30.000,00\n"
PAGE = f"/days/{DAY}"


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def count_twice(house, **figures):
    for counter in (house.cashier, house.supervisor):
        counter.do(c.CountTable(**COUNT | figures))


@pytest.mark.slow
def test_a_short_day_is_counted_explained_prepared_and_signed(controlled, page_as):
    play_worked_day(controlled)
    second_auditor = controlled.hire("auditor")
    with serving(controlled.reopen()) as served:
        page = page_as(controlled.tokens["cashier"], served)
        page.goto("/")
        follow(page, "Count")
        for name, text in (("table", "t1"), ("closer", "185,000.00"), ("drop", "80000")):
            page.locator(f"[name={name}]").fill(text)
        press(page, "Record my count")
        expect(page.get_by_role("status")).to_contain_text("waits for a second person")

        page = page_as(controlled.tokens["supervisor"], served)
        page.goto(PAGE)
        assert "185,000" not in page.content()
        follow(page, "Upload a count sheet")
        sheet = {"name": "counts.csv", "mimeType": "text/csv", "buffer": SHEET}
        page.get_by_label("File").set_input_files(sheet)
        press(page, "Check it")
        expect(page.get_by_role("row").last).to_contain_text("185,000.0080,000.00")
        assert "185,100" not in page.content() and "Agreed" not in page.content()
        press(page, "Record my count")
        expect(page.get_by_role("row").last).to_contain_text("Agreed")

        page = page_as(controlled.tokens["auditor"], served)
        page.goto("/")
        expect(page.locator("#daily-audit")).to_contain_text("1 of 1 table counted, 100.00 short")
        follow(page, "Sat 14 Mar 2026")
        expect(page.locator("#games tbody tr").first.locator("td")).to_have_text(
            [
                *("T1", "200,000.00", "50,000.00", "10,000.00", "185,000.00", "80,000.00"),
                *("25,000.00", "31.25%", "25,100.00", "100.00 short"),
            ]
        )
        for link in page.get_by_role("link", name="See the rows").all():
            rows = page.request.get(link.get_attribute("href"))
            assert rows.ok and "No activity" not in rows.text(), rows.url
        follow(page, "Start signing from this day")
        press(page, "Make it the first day")
        for box in page.locator("#exceptions li input").all():
            box.check()
        expect(page.get_by_label("sign-in of Simulated cashier (S4) were")).to_be_checked()
        page.get_by_label("Table T1 is 100.00 short").uncheck()
        page.get_by_label("Explanation").fill("The venue opened today.")
        press(page, "Explain those ticked")
        expect(page.locator("#standing")).to_contain_text("1 exception needs an explanation")
        expect(page.get_by_role("link", name="Sign the day")).to_have_count(0)
        page.get_by_label("Table T1 is 100.00 short").check()
        page.get_by_label("Explanation").fill("<b>A chip</b> was paid twice.")
        press(page, "Explain those ticked")
        follow(page, "Prepare the day")
        expect(page.get_by_role("row").last).to_have_text("T1100.00 short")
        assert controlled.casino.day(DAY)["postings"] == []
        press(page, "Prepare and post")
        expect(page.locator("#postings")).to_contain_text("T1: 100.00 short")
        expect(page.locator("#standing")).to_contain_text("You prepared it")

        page = page_as(second_auditor, served)
        page.goto("/days")
        follow(page, "Audit this day")
        expect(page.locator("#exceptions")).to_contain_text("<b>A chip</b> was paid twice.")
        follow(page, "Sign the day")
        expect(page.get_by_text("Signing is for ever")).to_be_visible()
        press(page, "Sign for good")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Signed")
        expect(page.locator("#standing")).to_contain_text("Simulated auditor (S7)")
        expect(page.get_by_role("checkbox")).to_have_count(0)
        book = page.get_by_role("link", name="The day's book")
        expect(book).to_have_attribute("href", f"{PAGE}/book.pdf")
    assert controlled.casino.verify()["ok"]


@pytest.mark.slow
def test_an_amended_count_keeps_its_old_figure_in_view(house, page_as):
    play_worked_day(house)
    count_twice(house)
    with serving(house.reopen()) as served:
        page = page_as(house.tokens["supervisor"], served)
        page.goto(PAGE)
        follow(page, "Amend T1's count")
        expect(page.get_by_role("listitem")).to_contain_text("Closer 185,000.00")
        page.get_by_label("Right closer").fill("185100")
        page.get_by_label("Reason").fill("A stack was missed.")
        press(page, "Ask for approval")

        second = page_as(house.tokens["compliance"], served)
        second.goto(page.url)
        expect(second.locator(".differences")).to_contain_text("185,000.00185,100.00")
        press(second, "Approve")
        second.goto(PAGE)
        expect(second.locator("#counts")).to_contain_text("Closer 185,100.00")
        expect(second.locator("#counts")).to_contain_text("Was: closer 185,000.00")


@pytest.mark.slow
def test_preparing_posts_only_what_its_page_showed_and_only_once(house):
    play_worked_day(house)
    house.auditor.do(c.StartSigning(day=DAY))
    with serving(house.reopen()) as served:
        client = signed_in(served, house.tokens["auditor"])

        def confirm(page):
            form = {name: field(page, name) for name in ("csrf", "key", "shown")}
            return client.post(f"{PAGE}/prepare", data=form)

        uncounted = client.get(f"{PAGE}/prepare")
        count_twice(house)
        refused = confirm(uncounted)
        assert "preview_outdated" in refused.text and "100.00 short" in refused.text
        assert [confirm(refused).status_code for _ in range(2)] == [303, 303]
        assert "no over or short is left to post" in client.get(f"{PAGE}/prepare").text
    assert [one["amount"] for one in house.casino.day(DAY)["postings"]] == ["-100.00"]


@pytest.mark.slow
def test_one_tick_explains_every_exception_of_a_kind_and_no_tick_loses_no_note(house):
    play_worked_day(house)
    with serving(house.reopen()) as served:
        client = signed_in(served, house.tokens["auditor"])
        form = {"csrf": client.csrf, "key": "k", "note": "Simulated hiring"}
        refused = client.post(PAGE, data=form).text
        assert "Tick the exceptions" in refused and "Simulated hiring" in refused
        every = field(client.get(PAGE), "tick_all_access_changed")
        assert client.post(PAGE, data=form | {"tick_all": every}).status_code == 303
    explained = {(one["kind"], one["explained"]) for one in house.casino.day(DAY)["exceptions"]}
    assert {kind for kind, is_explained in explained if is_explained} == {"access_changed"}
    assert ("access_changed", False) not in explained


def test_the_list_of_days_is_paged_newest_first(house):
    house.clock.advance(days=32)
    house.customer()
    with serving(house.reopen()) as served:
        client = signed_in(served, house.tokens["auditor"])
        latest, earlier = client.get("/days").text, client.get("/days?until=2026-03-15").text
    assert 'href="/days?until=2026-03-15"' in latest and PAGE not in latest
    assert earlier.index("/days/2026-03-15") < earlier.index(PAGE)


@pytest.mark.slow
def test_the_overview_names_the_oldest_day_that_waits_for_a_signature(house):
    def waiting():
        return re.findall(r'href="/days/([-\d]+)"', signed_in(served, token).get("/").text)

    token = house.tokens["auditor"]
    with serving(house.reopen()) as served:
        assert waiting() == []
        house.clock.advance(days=3)
        assert waiting() == ["2026-03-16"]
        house.auditor.do(c.StartSigning(day="2026-03-15"))
        for day in ("2026-03-15", "2026-03-16"):
            assert waiting() == [day]
            house.auditor.do(c.PrepareDay(day=day))
            house.compliance.do(c.SignDay(day=day))
        assert waiting() == []


@pytest.mark.slow
def test_every_exception_of_the_demo_leads_to_a_page(demo):
    client, links = signed_in(demo, demo.tokens["auditor"]), set()
    for one in demo.casino.days():
        page = client.get(f"/days/{one['day']}")
        assert page.status_code == 200
        links |= set(re.findall('href="([^"]*)">See the rows', page.text))
    assert {link.split("/")[1] for link in links} >= {"reports", "corrections"}
    for link in links:
        assert client.get(unescape(link)).status_code == 200, link
