"""The Data view in a real browser."""

import io
import re

import pandas as pd
import psutil
from playwright.sync_api import expect

from eigentree import read_study, read_table, simulate
from eigentree.reference.table import rows_of

COUNTS = (
    "site;plain;incised;<i>painted</i>\n"
    "<img src=x onerror=alert(1)>;90;10;0\n007;60;35;5\nÇatal;30;40;30\nNA;10;20;70\nLate;2;8;90\n"
)
QUICK = 'generations = 20\nburn_in = 20\n[models.quick]\nnetwork = "complete"\n'
DRAG = """([name, text]) => {
    const dragged = new DataTransfer()
    dragged.items.add(new File([text], name))
    return dragged
}"""
# The labels in the chart, such as "split\n3 of 44 accepted", give each model's number of runs.
RUNS_DRAWN = """() => [...Bokeh.documents[0].all_models]
    .filter((model) => model.data?.accepted_x ?? model.data?.get?.("accepted_x"))
    .flatMap((source) => source.get_column("label"))
    .map((label) => Number(label.match(/of ([\\d,]+)/)[1].replace(",", "")))"""


def upload(page, what, name, content):
    buffer = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}
    page.locator(f".upload-{what} input[type=file]").set_input_files(file)


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def open_data(open_page):
    page = open_page("?view=Data")
    expect(page.locator(".battleships")).to_contain_text("T01-1")
    return page


def start_a_long_simulation(page):
    page.get_by_label("Runs per model").fill("20000")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.locator(".simulation-status")).to_contain_text("of 100,000 runs")


def test_the_example_is_observed_only_on_request(open_page):
    page = open_data(open_page)
    expect(page.locator(".observed")).to_contain_text("Mississippi")
    page.get_by_label("Runs per model").fill("0")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("at least 1")
    expect(page.locator(".observed")).to_contain_text("Mississippi")
    for name in ("T03-1", "T03-2"):
        page.locator(".seriation circle", has_text=name).click()
        expect(page.locator(".path-to")).to_contain_text(name)
    expect(page.locator(".battleships")).to_contain_text("2 on the marked path")
    page.get_by_role("button", name="Use as the observed graph").click()
    expect(page.locator(".observed")).to_contain_text("simulated-counts.csv")


def test_an_upload_is_seriated_and_a_bad_one_changes_nothing(open_page):
    page = open_data(open_page)
    dragged = page.evaluate_handle(DRAG, ["mine.csv", COUNTS])
    page.get_by_text("Drop a counts file").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator(".observed")).to_contain_text("mine.csv, continuity")
    expect(page.locator(".battleships")).to_contain_text("5 on the marked path")
    expect(page.locator(".battleships")).to_contain_text("<i>painted</i>")
    expect(page.locator(".path-to")).not_to_contain_text("T10-2")
    page.locator(".path-to").get_by_role("combobox").click()
    page.get_by_role("menuitem", name="Çatal").click()
    expect(page.locator(".battleships")).to_contain_text("3 on the marked path")
    assert not page.locator("img[src=x]").count()

    upload(page, "counts", "bad.csv", COUNTS.replace("35", "many"))
    expect(page.locator(".notice.error")).to_contain_text(re.compile(r"bad\.csv.*many"))
    upload(page, "counts", "empty.csv", "")
    expect(page.locator(".notice.error")).to_contain_text("empty.csv")
    upload(page, "coordinates", "places.csv", "site,x,y\n007,1,2\nNA,3,4\n")
    expect(page.locator(".notice.error")).to_contain_text(
        re.compile(r"places\.csv.*no position for")
    )
    upload(page, "study", "s.toml", '[models.a]\nnetwork = ["slice.gml"]')
    expect(page.locator(".notice.error")).to_contain_text("cannot name network files")
    expect(page.locator(".seriation")).to_contain_text("mine.csv, continuity")

    page.get_by_role("button", name="frequency").click()
    expect(page.locator(".observed")).to_contain_text("mine.csv, frequency")


def test_percentages_seriate_by_frequency_but_cannot_be_matched(open_page):
    page = open_data(open_page)
    upload(page, "counts", "shares.csv", "site,a,b\nA,30.5,69.5\nB,10,90\nC,20,80\n")
    expect(page.locator(".observed")).to_contain_text("shares.csv")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("needs counts of sherds")
    page.get_by_role("button", name="frequency").click()
    expect(page.locator(".notice")).to_contain_text("confidence was set to 0")
    expect(page.locator(".seriation")).to_contain_text("shares.csv, frequency")
    upload(page, "counts", "mine.csv", COUNTS)
    expect(page.locator(".seriation")).to_contain_text("mine.csv")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_method_chosen_while_counts_are_seriated_is_for_them(open_page):
    page = open_data(open_page)
    rows = "".join(f"S{row},{row},{row * row % 997},{2000 - row}\n" for row in range(1500))
    upload(page, "counts", "long.csv", "site,a,b,c\n" + rows)
    expect(page.get_by_text(re.compile(r"Seriating|long\.csv")).first).to_be_visible()
    page.get_by_role("button", name="frequency").click()
    expect(page.locator(".seriation")).to_contain_text("long.csv, frequency")


def test_a_workbook_offers_its_sheets(open_page):
    page, book = open_data(open_page), io.BytesIO()
    counts = pd.DataFrame(
        {"a": [9, 6, 4, 1], "b": [1, 4, 7, 9]}, pd.Index(list("WXYZ"), name="site")
    )
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"About": ["Dug in two seasons."]}).to_excel(
            writer, sheet_name="notes", index=False
        )
        counts.to_excel(writer, sheet_name="north")
        counts[:3].to_excel(writer, sheet_name="south")
    upload(page, "counts", "book.xlsx", book.getvalue())
    expect(page.locator(".seriation")).to_contain_text("4 assemblages")
    expect(page.locator(".sheet")).to_contain_text("north")
    page.locator(".sheet").get_by_role("combobox").click()
    page.get_by_role("menuitem", name="south").click()
    expect(page.locator(".seriation")).to_contain_text("3 assemblages")


def test_runs_arrive_until_cancelled_and_the_study_remakes_them(open_page, tmp_path):
    page = open_data(open_page)
    page.locator(".study-models").get_by_role("checkbox", name="conformist").click()
    page.get_by_label("Runs per model").fill("20,000")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.locator(".notice.error")).to_contain_text("'20,000' is not a number")
    page.get_by_label("Runs per model").fill("20000")
    page.locator(".prior-migration").get_by_label("to", exact=True).fill("0.2")
    page.get_by_role("button", name="Simulate", exact=True).click()
    status = page.locator(".simulation-status")
    expect(status).to_contain_text("of 80,000 runs")
    page.wait_for_function(f"({RUNS_DRAWN})().length == 4")
    first = page.evaluate(RUNS_DRAWN)[0]
    page.wait_for_function(f"({RUNS_DRAWN})().every((runs) => runs > {first})")
    page.locator(".seriation circle", has_text="T05-1").click()
    expect(page.locator(".path-to")).to_contain_text("T05-1")
    page.get_by_role("button", name="Cancel", exact=True).last.click()
    expect(status).to_contain_text("Stopped, with")

    table = read_table(saved := download(page, "Table", tmp_path))
    study = read_study(download(page, "Its study", tmp_path))
    assert table.models == ("complete", "split", "coalesce", "neighbours")
    assert table.metadata["study"]["models"]["split"]["migration"] == [0.05, 0.2]
    assert rows_of(table).slice(0, 4).equals(rows_of(simulate(study, 1)))
    assert len(simulate(study, table.runs["split"] + 1, path=saved)) == len(table) + 4


def test_an_uploaded_study_runs_to_its_end(open_page):
    page = open_data(open_page)
    upload(page, "study", "s.toml", QUICK)
    expect(page.locator(".study-models")).to_contain_text("Study of 1 model")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.locator(".simulation-status")).to_contain_text("Finished, with 200 runs")
    page.wait_for_function(f"({RUNS_DRAWN})().join() == '200'")
    expect(page.locator(".simulation-verdict")).to_be_visible()
    page.get_by_role("button", name="frequency").click()
    expect(page.locator(".awaiting")).to_be_visible()


def test_a_map_leaves_the_runs_going_and_other_counts_stop_them(open_page):
    page = open_data(open_page)
    upload(page, "counts", "mine.csv", COUNTS)
    expect(page.locator(".observed")).to_contain_text("mine.csv")
    start_a_long_simulation(page)
    names = [line.split(";")[0] for line in COUNTS.splitlines()[1:]]
    rows = "".join(f"{name},{index},{index**2}\n" for index, name in enumerate(names))
    upload(page, "coordinates", "places.csv", "site,x,y\n" + rows)
    page.get_by_role("button", name="Remove map").click()
    expect(page.get_by_role("button", name="Remove map")).to_be_hidden()
    expect(page.locator(".simulation-status")).to_contain_text("left")
    upload(page, "counts", "other.csv", COUNTS.replace("35", "45"))
    expect(page.locator(".simulation-status")).to_contain_text("Stopped")


def test_closing_the_tab_stops_its_simulation(open_page, server):
    page = open_data(open_page)
    start_a_long_simulation(page)
    process = psutil.Process(server.pid)
    assert process.cpu_percent(interval=1) > 10
    page.close()
    assert any(process.cpu_percent(interval=1) < 5 for _ in range(60))
