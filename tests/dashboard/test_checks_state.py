"""The Checks view and its downloads, without a browser."""

import io
import zipfile

import pytest

from eigentree import Acceptance, Loss, validate
from eigentree_dashboard.views.checks import ChecksView
from questions import question_of
from reports import skip_drawing
from trees import stringy, table_of, uniform

pytestmark = pytest.mark.slow


@pytest.fixture
def workspace(open_tab):
    table = table_of(a=(uniform, 30), b=(stringy, 30))
    return open_tab(question=question_of(table.graph(40), table))


def test_a_second_download_leaves_the_report_alone_and_the_zip_has_the_checks(
    workspace, monkeypatch
):
    skip_drawing(monkeypatch)
    files = {}
    downloads = workspace.downloads
    downloads.param.watch(lambda e: e.new and files.update([e.new]), "delivered")
    for button in ChecksView(workspace).buttons:
        button.clicks += 1
    workspace.change(acceptance=Acceptance(quantile=0.5))
    workspace.jobs.settle()
    assert set(files) == {"report.html", "losses.csv", "figures.zip", "table.parquet"}
    assert b"--quantile 0.05" in files["report.html"]
    names = zipfile.ZipFile(io.BytesIO(files["figures.zip"])).namelist()
    assert {"losses.svg", "fit.svg", "calibration.svg", "importance.svg"} <= set(names)


def test_the_checks_follow_the_loss_and_rerun_only_what_a_setting_affects(workspace):
    workspace.view = "Checks"
    panels = ChecksView(workspace).panels
    workspace.jobs.settle()
    assert not panels["summaries"].layout.visible
    assert not panels["resampling"].layout.visible

    workspace.set_loss(learned=True)
    workspace.jobs.settle()
    assert panels["summaries"].layout.visible
    assert [name for name, plot in panels["fit"].outcome.plots.items() if plot.folded] == [
        "fit-graph"
    ]

    fit, acceptance = panels["fit"].outcome.found, Acceptance(quantile=0.3)
    workspace.change(acceptance=acceptance)
    workspace.jobs.settle()
    assert panels["fit"].outcome.found is fit
    expected = validate(workspace.choice.table, Loss(learned=True), acceptance)
    assert panels["validation"].outcome.found.confusion == expected.confusion
    assert not workspace.notices.messages
