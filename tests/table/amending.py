"""Works the rules desk in Chromium, as a dealer does."""

import io
import os
import re
import time
from pathlib import Path

import pypdf

# Set these to see the desk as a dealer does: with a whole review, and pictures in that folder.
EFFORT = () if os.environ.get("RULEC_WHOLE_REVIEW") else ("--test-games", 1)
PICTURES = os.environ.get("RULEC_PICTURES")


class Dealer:
    def __init__(self, tab, url, folder):
        self.tab, self.url, self.folder = tab, url, folder
        self.started = time.monotonic()

    def open(self, ruleset, search=""):
        self.started = time.monotonic()
        self.tab.goto(f"{self.url}rules?ruleset={ruleset}")
        self.tab.get_by_label("Search the rules").fill(search)

    def clause(self, id):
        return self.tab.locator(f"#clause-{id}")

    def press(self, name, within=None):
        """Waits for the desk's answer."""
        with self.tab.expect_response(lambda reply: reply.request.method == "POST") as reply:
            (within or self.tab).get_by_role("button", name=name).first.click()
        assert reply.value.ok, reply.value.text()
        self.tab.locator("[aria-busy]").wait_for(state="detached")

    def type_over(self, element, text):
        element.click()
        self.tab.locator(".editing > :first-child").fill(text)
        self.tab.keyboard.press("Enter")
        self.tab.locator(".editing").wait_for(state="detached")

    def say(self, words, sentence, *answers):
        """Types some words, takes the sentence that holds `sentence`, and fills in more blanks."""
        self.tab.locator("#saying input").fill(words)
        self.press("Make a rule")
        self.picture("sentences")
        self.press(re.compile(sentence), self.tab.locator(".offer"))
        self.fill(*answers)

    def fill(self, *answers):
        for name, answer in answers:
            blank = self.tab.locator(f'.sentence [name="blank:{name}"]')
            blank.evaluate("box => box.form.id = 'stale'")
            is_menu = blank.evaluate("box => box.matches('select')")
            blank.select_option(label=answer) if is_menu else blank.fill(answer)
            self.tab.locator("#stale").wait_for(state="detached")

    def trial(self):
        self.tab.locator("#trial .outcomes").wait_for()
        return self.tab.locator("#trial .outcomes").inner_text()

    def review(self):
        self.tab.get_by_role("link", name="Review and adopt").first.click()
        self.wait()

    def wait(self):
        self.tab.locator("#verdict:not(:has([data-pending]))").wait_for()
        return self.tab.locator("#view").inner_text()

    def adopt(self, name):
        """Takes each mend that is proposed, and confirms a case."""
        self.picture(f"review-{name}")
        mend = self.tab.locator("form.stops button[data-verb]")
        while mend.count():
            self.press(mend.first.inner_text(), self.tab.locator("form.stops"))
            self.wait()
        if self.tab.get_by_role("button", name="Yes, I mean that").count():
            self.press("Yes, I mean that")
        assert "What stops it" not in (page := self.wait()), page
        self.tab.get_by_label("Why the rules change").fill("The players asked for it.")
        self.tab.get_by_role("button", name="Adopt it as").click()
        self.tab.get_by_text("is adopted").wait_for()
        print(f"{name}: {time.monotonic() - self.started:.0f} s")
        self.picture(f"adopted-{name}")

    def printed(self, link):
        with self.tab.expect_download() as download:
            self.tab.get_by_role("link", name=link).click()
        pages = pypdf.PdfReader(io.BytesIO(Path(download.value.path()).read_bytes())).pages
        return " ".join(" ".join(each.extract_text() for each in pages).split())

    def picture(self, name):
        if PICTURES:
            size = self.tab.viewport_size
            if "review" in name:  # A bar sticks to the foot of the window.
                self.tab.set_viewport_size({**size, "height": 1500})
            self.tab.screenshot(path=f"{PICTURES}/{name}.png")
            self.tab.set_viewport_size(size)
