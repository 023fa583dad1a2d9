import re
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from fslib.reading.demos import DEMOS


def test_from_an_upload_to_a_gene_list_across_a_refresh_and_a_restart(user, server, shared):
    user.upload("Drop", shared / "data/tables/alon.csv.gz")
    user.sees("2,000 genes")
    user.click("Next: rank")
    user.tick("F statistic")
    user.click("Next: set the cutoff")
    user.sees("always guess")
    user.click_point(-1, 20)  # 100% to 5%, then 70
    user.sees("70 genes retained")
    user.main.evaluate("main => main.scrollTo(0, 0)")
    expect(user.page.get_by_role("button", name="Next: search")).to_be_in_viewport(ratio=1)
    user.click("Next: search")
    user.choose("Or a search from the papers", "Tribrid search (HTS)")
    user.click("Start the search")
    user.sees("Cancel")
    user.page.reload()
    user.sees(re.compile("Best so far|The panel is"))
    address = user.page.url
    server.stop()
    server.start()
    user.page.goto(address)
    user.sees("Run 1")
    user.go("Results")  # which waits for the search by itself
    user.results()
    user.sees("the 70 genes retained")
    user.open_tab("Performance")
    estimate, searched = map(
        float,
        re.search(
            r"AUC of (\d\.\d+).*?not for reporting\)\s+(\d\.\d+)", user.main.inner_text(), re.S
        ).groups(),
    )
    assert 0.7 < estimate < 0.93 < searched
    panel = pd.read_csv(user.download("Download gene list"))
    assert list(panel)[:5] == ["feature", "rank", "direction", "effect_size", "selection_frequency"]
    assert panel["feature"].str.fullmatch(r"X\d+").all()
    assert panel["rank"].between(1, 70).all()
    user.go("Cutoff")
    user.type("Genes to retain", 30)
    user.go("Results")
    user.sees("Out of date")
    assert user.hosts == {"127.0.0.1"}


def test_a_counts_table_with_its_sample_sheet(user, shared):
    user.upload("Drop", shared / "data/formats/rnaseq/airway_rawcounts.csv")
    user.sees("64,102 genes")
    user.upload("Drop", shared / "data/formats/rnaseq/airway_metadata.csv")
    user.click('Take "dex" as the outcome')
    user.sees("treated (4) against control (4)")
    user.sees("log2(counts per million + 1)")
    user.page.reload()
    user.sees("treated (4) against control (4)")


def test_awkward_names_are_shown_literally_on_every_page(user, cases, visit):
    names = ["=1+1", "[M+H]+ <5>", "HLA-A*02:01 *b*", "![x](y.png)"]

    def shown(where):
        for name in names:
            expect(where).to_contain_text(re.compile("\u2060?".join(map(re.escape, name))))

    user.upload("Drop", cases / "awkward-names.csv")
    user.click("Next: rank")
    user.open_tab("Each filter")
    shown(user.main.get_by_test_id("stPlotlyChart").filter(has_text="share in the score"))
    user.go("Cutoff")
    user.go("Search")
    user.type("Or test exactly this panel", "\n".join(names))
    user.click("Test your panel")
    user.results()
    user.open_tab("Features")
    shown(user.main.get_by_test_id("stPlotlyChart").first)
    report = user.download("Report")
    assert "'=1+1" in zipfile.ZipFile(user.download("Everything")).read("panel.csv").decode()
    user.go("Predict")
    shown(user.main)
    offline = user.page.context.new_page()
    offline.context.set_offline(True)
    offline.goto(report.rename(report.with_suffix(".html")).as_uri())
    shown(offline.locator("table", has_text="Direction").first)
    shown(offline.locator("svg.main-svg", has_text="HLA").first)
    assert not [url for url in user.requests if "y.png" in url]


def test_bad_input_gets_one_message_and_loses_nothing(user, cases, tmp_path, saved, cohort):
    alerts = user.main.get_by_test_id("stAlertContentError")
    (tmp_path / "nothing.csv").touch()
    user.go("Rank")
    user.click("Go to Data")
    user.upload("Drop", tmp_path / "nothing.csv")
    expect(alerts).to_have_text([re.compile("nothing.csv is empty")])
    user.upload("Drop", saved(cohort().assign(**{"class": "tumour"})))
    user.change("Outcome")
    user.choose("Outcome", "class")
    expect(alerts).to_have_text([re.compile("only one class")])
    user.click("Start a new study")
    user.upload("Drop", cases / "tiny-class.csv")
    expect(alerts).to_have_text([re.compile('"relapse" has 1 sample')])
    user.go("Search")
    user.click("Start the search")
    expect(alerts).to_have_text([re.compile('"relapse" has 1 sample')])
    user.go("Data")
    user.click(re.compile("Leave out.*relapse"))
    expect(alerts).to_have_count(0)
    user.go("Studies")
    user.sees("tiny-class")


def test_a_run_is_cancelled_and_another_is_compared_and_applied(user, saved, cohort):
    user.upload("Drop", saved(cohort()))
    user.go("Search")
    user.tick("Model and validation")
    user.type("Permutations", 5000)
    user.click("Start the search")
    user.click("Cancel")
    user.sees("This run was cancelled")
    user.go("Compare")
    user.tick("Run several methods")
    user.click("Run the comparison")
    user.sees("corrected for that")
    user.go("Predict")
    new = cohort(seed=1)
    user.upload("New samples", saved(new, "new.csv"))
    user.sees("In 40 samples with a known outcome")
    assert np.mean(pd.read_csv(user.download("Download predictions"))["prediction"] == new["class"]) > 0.75


def test_a_point_on_the_cost_plot_becomes_a_validated_panel(user):
    user.click("Engine sensors")
    user.go("Search")
    user.tick("The best panel for its price")
    user.click("Start the search")
    user.results()
    user.sees("Best trade-offs")
    expect(user.main.get_by_test_id("stPlotlyChart").first).to_be_in_viewport(ratio=0.9)
    user.click_point(0, 0, chart="Performance against cost")
    selected = user.main.get_by_text("Selected: ").inner_text().removeprefix("Selected: ").split(", ")
    user.click("Validate this row")
    user.sees("The settings were picked")
    assert set(pd.read_csv(user.download("Download feature list"))["feature"]) == set(selected)


def test_a_shared_server_lists_no_one_elses_study(serve, visit):
    shared = serve("--shared")
    first, second = visit(f"{shared.url}/?demo=golub"), visit(shared.url)
    first.sees("3,051 genes")
    second.go("Studies")
    second.sees("There are no studies yet")
    assert str(shared.home) not in second.main.inner_text()
    second.page.goto(first.page.url)
    second.sees("3,051 genes")


def test_the_opening_screen_shows_each_demos_whole_name(user):
    cut_off = "button => [...button.querySelectorAll('*')].some(e => e.scrollWidth > e.clientWidth + 1)"
    for demo in DEMOS.values():
        button = user.page.get_by_role("button", name=demo.title)
        expect(button).to_be_in_viewport(ratio=1)
        assert not button.evaluate(cut_off), demo.title


def test_one_click_gives_a_panel_that_is_in_sight_and_can_be_copied(visit, server):
    user = visit(f"{server.url}/?demo=golub")
    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    user.click("Find a panel")
    user.results()
    table = user.main.locator("table").first
    expect(table).to_be_in_viewport(ratio=1)
    expect(user.page.get_by_role("button", name="Download gene list")).to_be_in_viewport(ratio=1)
    table.locator("td").first.dblclick(position={"x": 20, "y": 10})
    user.page.keyboard.press("Control+c")
    copied = user.page.evaluate("navigator.clipboard.readText()")
    assert copied in pd.read_csv(user.download("Download gene list")).iloc[0].tolist()
    user.go("Rank")
    grid = user.main.get_by_test_id("stDataFrame").first
    grid.hover()
    expect(grid.get_by_role("button", name="Search")).to_be_visible()
    expect(grid.get_by_role("button", name="Download as CSV")).to_be_hidden()


def test_an_expander_stays_open_and_a_double_click_deletes_one_study(server, visit):
    visit(f"{server.url}/?demo=sensors")
    user = visit(f"{server.url}/?demo=sensors")
    user.go("Search")
    user.tick("Model and validation")
    user.tick("The best panel for its price")
    expect(user.main.get_by_text("Permutations", exact=True)).to_be_visible()
    user.go("Studies")
    before = len(list(server.home.glob("studies/*")))
    user.click("Delete")
    box = user.page.get_by_role("button", name="Delete for good").bounding_box()
    for _ in range(3):
        user.page.mouse.click(box["x"] + 20, box["y"] + 10)
        user.page.wait_for_timeout(500)
    user.settle()
    assert len(list(server.home.glob("studies/*"))) == before - 1


def test_a_slow_connection_does_not_blank_the_results(visit, server):
    user = visit(f"{server.url}/?demo=golub")
    user.go("Search")
    user.click("Start the search")
    # Progress requests of the Search page now arrive while the Results page is being drawn.
    user.page.evaluate("""() => {
        const send = WebSocket.prototype.send
        WebSocket.prototype.send = function (data) {
            for (let delay = 0; delay < 1000; delay += 100) setTimeout(() => send.call(this, data), delay)
        }
    }""")
    user.page.wait_for_url("**/results*")
    user.results()
    user.page.wait_for_timeout(1500)
    user.sees("Download gene list")
