import csv

from playwright.sync_api import expect

from browser import DASHBOARD, serving
from eigentree import Acceptance, Loss, choose_model, read_graph, validate, write_graph, write_table
from trees import stringy, table_of, uniform


def test_checks_follow_the_settings_and_can_be_taken_away(open_page, tmp_path):
    table = table_of(a=(uniform, 90), b=(stringy, 60))
    write_table(table, tmp_path / "table.parquet")
    write_graph(table.graph(100), tmp_path / "observed.gml")
    words = (tmp_path / "observed.gml", "--table", tmp_path / "table.parquet", "--no-show")
    settings = Loss(trim=0.5), Acceptance(quantile=0.2)
    choice = choose_model(read_graph(tmp_path / "observed.gml"), table, *settings)

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.path().read_text("utf-8-sig")

    with serving(*DASHBOARD, *words) as server:
        page = open_page("?view=Checks", server.url)
        expect(page.locator("#check-validation")).to_contain_text(validate(table).summary)
        expect(page.locator("#check-resampling")).to_contain_text("needs the counts")
        expect(page.locator("#check-forest")).to_contain_text("out-of-bag error")

        page.locator('[data-click="0.5 0.2"]').click()
        expect(page.locator("#trim")).to_have_text("0.5")
        validation = validate(table, *settings)
        expect(page.locator("#check-validation")).to_contain_text(validation.summary)

        report = download("Report")
        assert choice.summary in report
        assert validation.summary in report
        rows = list(csv.DictReader(download("Losses as CSV").splitlines()))
        assert [float(row["loss"]) for row in rows] == choice.losses()["loss"].tolist()

        page.locator('#check-ranking.fresh [data-click="heat 1"]').click()
        expect(page.get_by_text("does not apply")).to_be_visible()
        page.close()
