import re
from pathlib import Path

import pytest
from mutagen.mp3 import MP3
from playwright.sync_api import expect, sync_playwright
from pptx import Presentation

from tests.reports import edit, write_report

PATIENCE_MS = 120_000
# Chromium's own calls home, and any name but ours.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
OFFLINE += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
HOSTILE = "`<img src=x onerror=window.hacked=1>` ${window.hacked=1} {{value}}"

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def browser(needs_program):
    with sync_playwright() as playwright:
        program = needs_program("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(api, browser):
    page = browser.new_page(locale="en-US")
    page.set_default_timeout(PATIENCE_MS)
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(str(api.base_url))
    yield page
    assert [url for url in asked if not url.startswith((str(api.base_url), "data:", "blob:"))] == []
    assert errors == []


def upload(page, field, path):
    page.locator(f"#{field} input[type=file]").set_input_files(path)
    expect(page.locator(f"#{field} .file-preview")).to_contain_text(Path(path).stem)


def start(page):
    page.get_by_label("Length in minutes").fill("1")
    page.get_by_role("button", name="Make the podcast and deck").click()


def reaches(page, status):
    expect(page.locator(".dc-status")).to_have_attribute("data-status", status)


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def test_upload_play_download_and_edit(page, edge, report):
    edit(report, "## Costs", f"## Costs\n\nThe sign says {HOSTILE} at the door.")
    upload(page, "reports", report)
    start(page)
    reaches(page, "finished")

    line = page.locator(".dc-line", has_text="48,200").first
    line.locator(".dc-said").click()
    expect(line).to_have_attribute("aria-current", "true")
    begins = float(line.get_attribute("data-start"))
    page.wait_for_function("start => document.querySelector('audio').currentTime > start + 0.3", arg=begins)
    line.get_by_text("checked").click()
    expect(line.locator(".dc-passage").first).to_contain_text("the most since their opening")

    assert MP3(downloaded(page, "Podcast (MP3)")).info.length > 20
    assert "Alderwick" in Presentation(downloaded(page, "Deck (PPTX)")).slides[0].shapes.title.text

    asked = len(edge.requests)
    line.get_by_text("Edit", exact=True).click()
    line.locator("textarea").fill("Here is a line of my own.")
    line.get_by_role("button", name="Save and remake").click()
    expect(page.locator(".dc-said[data-seek]", has_text="Here is a line of my own.")).to_be_visible()
    assert edge.texts[asked:] == ["Here is a line of my own."]
    reaches(page, "finished")

    page.get_by_role("tab", name="Slides").click()
    slide = page.locator(".dc-slide").first
    slide.get_by_text("Edit", exact=True).click()
    slide.locator("textarea[name=title]").fill("My own title")
    slide.get_by_role("button", name="Save and remake").click()
    expect(page.locator(".dc-slide textarea[name=title]").first).to_have_text("My own title")
    reaches(page, "finished")
    assert Presentation(downloaded(page, "Deck (PPTX)")).slides[0].shapes.title.text == "My own title"

    page.get_by_role("tab", name="Report").click()
    expect(page.locator("#report-panel article")).to_contain_text(HOSTILE)
    assert page.evaluate("window.hacked") is None

    shared = page.context.browser.new_page(offline=True)
    shared.goto(downloaded(page, "Page to share").absolute().as_uri())
    shared.locator(".dc-said").nth(2).press("Enter")
    shared.wait_for_function("document.querySelector('audio').currentTime > 4")
    assert shared.evaluate("window.hacked") is None


def test_a_run_survives_a_reload_and_can_be_cancelled_resumed_and_deleted(page, edge, text, wait_until):
    edge.fault = lambda request: "stall"
    page.get_by_role("tab", name="Text").click()
    page.get_by_label("Your report").fill(text)
    start(page)
    expect(page).to_have_url(re.compile(r"\?run="))
    page.reload()
    reaches(page, "running")
    expect(page.locator(".dc-line").first).to_contain_text("Hello Deer")
    page.get_by_role("button", name="Cancel").click()
    reaches(page, "interrupted")
    edge.fault = lambda request: None
    page.get_by_role("button", name="Resume").click()
    reaches(page, "finished")

    asked = len(edge.requests)
    page.get_by_role("tab", name="Change").click()
    voices = page.get_by_label("Male voice", exact=True).locator("visible=true")
    expect(voices).to_have_value("Default")
    page.wait_for_timeout(1500)
    voices.click()
    page.get_by_role("option", name="en-GB-RyanNeural").click()
    page.get_by_role("button", name="Remake with these").click()
    wait_until(lambda: page.wait_for_timeout(100) or len(edge.requests) > asked)
    assert {request.voice for request in edge.requests[asked:]} == {"en-GB-RyanNeural"}

    page.get_by_role("tab", name="Library").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No episodes yet")).to_be_visible()
    assert not list(Path("out").iterdir())


def test_research_over_uploaded_documents_with_a_changed_plan(page):
    page.get_by_role("tab", name="Question").click()
    page.get_by_label("What should be researched?").fill("How many visits did the libraries of Alderwick record?")
    upload(page, "documents", write_report(Path("town.md")))
    start(page)
    reaches(page, "waiting")
    page.get_by_label("Your answer or change").fill("Also look at heating costs")
    page.get_by_role("button", name="Send").click()
    expect(page.locator(".dc-status .dc-card li", has_text="heating costs")).to_be_visible()
    page.get_by_role("button", name="Go ahead").click()
    reaches(page, "finished")
    page.get_by_role("tab", name="Report").click()
    expect(page.locator("#report-panel article")).to_contain_text("48,200")
    expect(page.locator("#report-panel article")).to_contain_text("31%")
    page.get_by_role("button", name="Replay the research").click()
    expect(page.locator(".dc-research")).to_contain_text("search")


def test_a_bad_file_shows_its_cause_and_remedy(page):
    Path("scan.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    upload(page, "reports", "scan.pdf")
    start(page)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"scan\.pdf.*\. \w+ .*\."))
    expect(page.get_by_role("button", name="Make the podcast and deck")).to_be_enabled()


def test_a_chinese_phone_gets_the_chinese_studio_and_its_sample(api, browser):
    page = browser.new_page(locale="zh-CN", viewport={"width": 390, "height": 800})
    page.goto(str(api.base_url))
    page.get_by_text("更多选项").click(timeout=PATIENCE_MS)
    page.get_by_label("合成语音之前先让我审阅").check()
    page.get_by_role("button", name="试试示例").click()
    reaches(page, "review")
    expect(page.get_by_role("button", name="生成音频")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
