import csv

from playwright.sync_api import expect

from browser import DASHBOARD, serving
from eigentree import Acceptance, Loss, choose_model, read_graph, validate, write_graph, write_table
from reports import words
from trees import stringy, table_of, uniform

MARKUP = "<img src=//x.invalid> $$x$$"


def test_checks_follow_the_settings_and_can_be_taken_away(open_page, tmp_path):
    table = table_of(a=(uniform, 40), **{MARKUP: (stringy, 30)})
    write_table(table, tmp_path / "table.parquet")
    write_graph(table.graph(50), tmp_path / "observed.gml")
    given = (tmp_path / "observed.gml", "--table", tmp_path / "table.parquet", "--no-show")
    settings = Loss(trim=0.5), Acceptance(quantile=0.2)
    choice = choose_model(read_graph(tmp_path / "observed.gml"), table, *settings)

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.path().read_text("utf-8-sig")

    with serving(*DASHBOARD, *given) as server:
        page = open_page("?view=Checks", server.url)
        expect(page.locator("#check-validation")).to_contain_text(validate(table).summary)
        expect(page.locator("#check-forest")).to_contain_text("out-of-bag error")
        expect(page.get_by_text("sherds").locator("visible=true")).to_have_count(0)

        page.locator('[data-click="0.5 0.2"]').click()
        expect(page.locator("#trim")).to_have_text("0.5")
        validation = validate(table, *settings)
        expect(page.locator("#check-validation")).to_contain_text(validation.summary)

        report = download("Report")
        assert choice.summary in words(report)
        assert validation.summary in words(report)
        rows = list(csv.DictReader(download("Losses as CSV").splitlines()))
        assert [float(row["loss"]) for row in rows] == choice.losses()["loss"].tolist()

        page.locator('#check-ranking.fresh [data-click="heat 1"]').click()
        expect(page.get_by_text("does not apply")).to_be_visible()

        page.locator('#check-ranking.fresh [data-click^="learned"]').click()
        expect(page.locator("#check-summaries.fresh")).to_contain_text("true model")
        page.get_by_role("switch", name="Show every summary").click()
        expect(page.locator(".bk-Figure:visible")).to_have_count(6)
        hover_over(page, MARKUP)
        expect(page.locator(".bk-tooltip-row-value", has_text=MARKUP).first).to_be_visible()
        page.close()


def hover_over(page, model):
    """Move the pointer to one of the model's bars in the first plot."""
    plot = page.locator(".bk-Figure:visible").first
    plot.scroll_into_view_if_needed()
    x, y = plot.evaluate(
        """(el, model) => {
            const view = [...Bokeh.index.all_views()].find((one) => one.el === el)
            const data = view.model.renderers[1].data_source.data
            const row = data.tip0.indexOf(model), box = el.getBoundingClientRect()
            return [
                box.left + view.frame.x_scale.compute((data.x0[row] + data.x1[row]) / 2),
                box.top + view.frame.y_scale.compute(data.y0[row]),
            ]
        }""",
        model,
    )
    page.mouse.move(x, y, steps=3)
