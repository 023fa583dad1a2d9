"""The app in a real browser: python -m benchmarks.browser. It needs the test extra and chromium.

First, one tab revisits finished pages, with a tiny table and with 100 × 20,000. Then ten tabs share one
server, each on a study of its own. Times are by the clock, and the browser runs on the same cores.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.reading import write_table
from tests.browser.driver import Server, Visitor, launch

STEPS = {"Data": "Next: rank", "Rank": "Next: set", "Cutoff": "Next: search", "Search": "Start the search"}


def visit(users: list[Visitor], page: str) -> float:
    """Seconds until every tab has drawn the page's last button."""
    start = time.monotonic()
    for user in users:
        user.page.get_by_test_id("stSidebarNav").get_by_text(page).dispatch_event("click")
    for user in users:
        user.main.locator("button", has_text=STEPS[page]).wait_for()
    return time.monotonic() - start


def revisits(user: Visitor, table: Path) -> list[str]:
    user.upload("Drop", table)
    times = {page: [] for page in STEPS}
    for _ in range(6):
        for page in [*list(STEPS)[1:], "Data"]:
            times[page].append(visit([user], page))
            user.settle()
    return [f"{median(seconds[1:]):.2f} s" for seconds in times.values()]


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server, browser = Server(home, "--shared"), launch(playwright)
        try:
            print("| Table |", " | ".join(STEPS), "|\n|---|---|---|---|---|")
            for samples, features in [(40, 30), (100, 20_000)]:
                write_table(table := Path(home) / "table.csv", samples, features, "rows")
                user = Visitor(browser, server.url)
                print(f"| {samples} × {features:,} |", " | ".join(revisits(user, table)), "|")
                user.page.close()
            users = [Visitor(browser, f"{server.url}/?demo=golub") for _ in range(10)]
            print("\n| Ten tabs at once | Until the last is done |\n|---|---|")
            for page in list(STEPS)[1:]:
                print(f"| Open {page} | {visit(users, page):.1f} s |")
            start = time.monotonic()
            for user in users:
                user.main.locator("button", has_text="Start the search").dispatch_event("click")
            for user in users:
                user.sees("Download gene list")
            print(f"| The default search, validated | {time.monotonic() - start:.0f} s |")
        finally:
            server.close()


if __name__ == "__main__":
    main()
