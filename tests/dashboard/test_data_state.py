"""The Data view's state, without a browser."""

import io
import re
from dataclasses import replace
from functools import partial

import networkx as nx
import pandas as pd
import pytest

from eigentree import ReferenceTable, read_study, read_table, simulate
from eigentree.choice import default_loss
from eigentree.files import Selection, graph_bytes, reading_of
from eigentree.models import Plan
from eigentree.reference.runner import local
from eigentree.reference.table import rows_of
from eigentree.support import Upload, silent
from eigentree_dashboard.components.estimates import EstimatesPanel
from eigentree_dashboard.state import exports, loading
from eigentree_dashboard.state.examples import TO_TRY, example
from eigentree_dashboard.state.question import Pool
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data import pictures
from eigentree_dashboard.views.data.design import Design, Range
from eigentree_dashboard.views.data.form import StudyForm
from eigentree_dashboard.views.data.marking import Marking
from eigentree_dashboard.views.data.state import DataState
from eigentree_dashboard.views.data.step_read import ReadStep
from eigentree_dashboard.views.data.step_seriate import SeriateStep

COUNTS = "site,plain,incised,painted\nA,90,10,0\nB,60,35,5\nC,30,40,30\nD,10,20,70\nE,2,8,90\n"
OTHER = COUNTS.replace("35", "45")
SHARES = "site,a,b\nA,30.3,69.7\nB,10,90\nC,20,80\n"
PLACES = "site,x,y\nA,0,0\nB,1000,0\nC,2000,500\nD,3000,0\nE,4000,900\n"
PUBLISHED = (
    "no,site,p,q,plain,incised,painted\n"
    "1,A,0,0,90,10,0\n2,B,1000,5,60,35,5\n3,C,2000,9,30,40,30\n4,D,3000,2,10,20,70\n"
)
QUICK = """
generations = 5
burn_in = 5
population = 40
network = "complete"
[models.calm]
innovation = [1e-5, 1e-4]
[models.restless]
innovation = [1e-3, 1e-2]
"""


def file(name, text):
    return Upload(name, text.encode())


class Tab(DataState):
    def do(self, action, *arguments, **keywords):
        action(*arguments, **keywords)
        self.workspace.jobs.settle()
        return self

    def bring(self, text=COUNTS, name="mine.csv"):
        return self.do(self.reader.upload, file(name, text))

    def quick(self, runs):
        self.planner.upload(file("quick.toml", QUICK))
        return self.do(self.planner.change, runs=str(runs))

    def simulate(self, analyse=False):
        return self.do(self.simulation.start, analyse=analyse)

    def click(self, tool, *cells):
        marking = Marking(tool)
        for cell in cells:
            marking, selection = marking.click(self.reader.sheet.grid, *cell)
        return self.do(self.reader.select, selection)

    def cancel_once_runs_arrive(self):
        self.simulation.start(analyse=False)
        self.workspace.jobs.settle(lambda: "calm" in self.pool.models)
        return self.do(self.simulation.cancel)

    def made(self, export):
        return export(self.workspace)(silent)

    @property
    def estimates(self):
        (found,) = EstimatesPanel(self.workspace).prepare()(silent).values()
        return found

    @property
    def pool(self):
        return self.workspace.question.pool.table

    @property
    def notices(self):
        return " ".join(self.workspace.notices.messages)


@pytest.fixture
def open_tab(monkeypatch):
    """The shipped question with few runs and few resamples, so that each step is quick."""
    tabs, dataset = [], example().dataset
    few = ReferenceTable.from_graphs({"paths": [nx.path_graph(len(dataset.graph))] * 3})
    question = replace(example(), pool=Pool(few, example_for=dataset), chosen=few.models)
    monkeypatch.setattr(pictures, "order", partial(pictures.order, resamples=2))

    def open_(query="view=data"):
        tabs.append(Tab(Workspace(question, query=query)))
        return tabs[-1].do(lambda: None)

    yield open_
    for tab in tabs:
        tab.workspace.jobs.close()


@pytest.fixture
def tab(open_tab):
    return open_tab()


@pytest.fixture
def made(monkeypatch):
    """Every run that is simulated, as its model and number."""
    runs, run = [], Plan.run
    monkeypatch.setattr(Plan, "run", lambda plan, *which: runs.append(which) or run(plan, *which))
    return runs


def test_the_table_to_try_is_observed_only_on_request(tab):
    assert tab.reader.file.upload.name == TO_TRY and not tab.reader.is_observed and not tab.matched
    tab.do(tab.planner.change, runs="0").simulate()
    assert "at least 1" in tab.notices and not tab.reader.is_observed
    tab.do(tab.planner.change, runs="5")
    assert not tab.notices
    assert tab.do(tab.reader.observe).reader.is_observed and not tab.matched


def test_a_table_that_cannot_be_read_shows_its_cells_and_changes_nothing(tab):
    observed = tab.bring().workspace.question.dataset.graph
    tab.bring(COUNTS.replace("B,", "A,"), "twice.csv")
    assert "--repeats" in tab.reader.sheet.problem and len(tab.reader.sheet.grid.cells) == 6
    assert tab.workspace.question.dataset.graph is observed and tab.pictures.ordered is None
    assert "no counts" in tab.simulate().notices
    tab.do(tab.reader.select, Selection(repeats="add"))
    assert tab.workspace.question.dataset.counts.loc["A", "plain"] == 150 and not tab.notices
    assert tab.do(tab.reader.show, tab.reader.earlier).reader.file.upload.name == "mine.csv"


def test_a_refused_file_or_setting_leaves_the_table_and_its_error_ends(tab):
    sheet = tab.bring().reader.sheet
    for action, fault in (
        (lambda: tab.reader.upload(file("empty.csv", "")), "empty.csv"),
        (lambda: tab.reader.place(file("places.csv", PLACES[:-11])), "no position for: E"),
        (lambda: tab.reader.seriate_by(method="frequency", confidence=95), "below 1"),
    ):
        assert fault in tab.do(action).notices and len(tab.workspace.notices.shown) == 1
        assert tab.reader.sheet is sheet and tab.reader.file == sheet.file
    tab.do(tab.reader.place, file("places.csv", PLACES))
    assert not tab.notices and tab.reader.dataset.spatial.p_value < 0.05


@pytest.mark.slow
def test_clicks_say_what_the_table_is(tab):
    tab.bring("Sherds of 1951,,,,,,\n" + PUBLISHED)
    tab.click("header", (1, 0)).click("names", (3, 1)).click("types", (0, 6), (2, 4))
    tab.click("xy", (None, 2), (None, 3)).click("row", (3, None)).click("column", (None, 6))
    question = tab.workspace.question
    assert question.dataset.counts.to_dict("list") == {
        "plain": [90, 30, 10],
        "incised": [10, 40, 20],
    }
    assert question.dataset.data.coordinates.x.to_dict() == {"A": 0, "C": 2000, "D": 3000}
    assert {"B", "painted", "no"} <= {
        part.name for part in reading_of(question.dataset.counts).left_out
    }
    tab.click("row", (3, 0)).click("column", (0, 6))
    assert tab.workspace.question.dataset.counts.shape == (4, 3)


def test_three_clicks_read_a_long_table(tab):
    wide = pd.read_csv(io.StringIO(COUNTS))
    long = wide.melt("site", var_name="p", value_name="q")[["q", "p", "site"]]
    tab.bring(long.to_csv(index=False)).click("long", (1, 2), (1, 1), (1, 0))
    assert tab.reader.dataset.counts.to_dict() == wide.set_index("site").to_dict()


@pytest.mark.parametrize("typed", [{}, {"confidence": 0}])
def test_a_confidence_of_0_does_not_carry_over(tab, typed):
    tab.bring(SHARES).do(tab.reader.seriate_by, method="frequency", **typed)
    assert tab.workspace.question.dataset.data.seriation["confidence"] == 0
    assert tab.bring().workspace.question.dataset.data.seriation["confidence"] == 0.95


def test_a_method_chosen_while_counts_are_read_is_for_them(tab):
    tab.reader.upload(file("mine.csv", COUNTS))
    tab.do(tab.reader.seriate_by, method="occurrence")
    assert tab.workspace.question.dataset.graph.name == "mine.csv, occurrence"


def test_the_earliest_turns_the_order_and_belongs_to_one_table(tab):
    assert not tab.bring().pictures.ordered.order.oriented
    tab.do(tab.pictures.want, earliest="E").do(tab.reader.seriate_by, method="frequency")
    assert tab.pictures.ordered.order.order == tuple("EDCBA")
    assert list(tab.pictures.figure("ford").y.ticks.values()) == list("EDCBA")
    assert not tab.bring(OTHER, "other.csv").pictures.ordered.order.oriented


@pytest.mark.slow
def test_a_reload_shows_the_same(tab, open_tab):
    tab.bring(PUBLISHED).click("types", (0, 4), (0, 6))
    tab.do(tab.reader.seriate_by, method="frequency")
    tab.do(tab.reader.place, file("places.csv", PLACES)).do(tab.pictures.want, earliest="D")
    tab.do(tab.pictures.want, show="map").do(tab.pictures.mark, "C", "B").quick(7)
    tab.do(tab.planner.use, tab.planner.design.with_prior("migration", Range("0.01", "0.3", True)))
    again = open_tab(tab.workspace.link.query)
    assert again.reader.file == tab.reader.file and again.reader.is_observed
    assert again.planner.design == tab.planner.design
    assert (again.pictures.tab, again.pictures.path) == ("map", ("C", "B"))
    assert again.pictures.ordered.order.order[0] == "D" and not again.notices


def test_back_returns_to_the_table_before(tab):
    before = tab.bring().do(tab.pictures.want, earliest="E").workspace.link.query
    tab.bring(OTHER.replace("E,", "F,"), "other.csv").do(tab.workspace.link.open, before)
    assert tab.reader.file.upload.name == "mine.csv" and tab.reader.is_observed
    assert tab.pictures.ordered.order.order[0] == "E" and not tab.notices
    assert tab.workspace.link.query == before


def test_a_link_says_what_it_cannot_show_and_keeps_the_rest(open_tab):
    tab = open_tab("data.counts=mine.csv~00&data.method=frequency&study.runs=9&study.kind=odd")
    assert "mine.csv" in tab.notices and "study.kind" in tab.notices
    assert tab.reader.file.method == "continuity" and tab.planner.design.runs == "9"
    tab = open_tab("data.select={&data.method=Frequency&seriation.earliest=Nowhere")
    assert "data.select" in tab.notices and "Nowhere" in tab.notices
    assert tab.reader.dataset.data.seriation["method"] == "frequency"


@pytest.mark.slow
def test_simulate_carries_on_after_a_finish_and_a_second_click(tab, made):
    tab.bring().quick(4).simulation.start(analyse=False)
    assert "Finished, with 4 runs" in tab.simulate().simulation.status and tab.matched
    assert "Ask for more" in tab.simulate().simulation.status
    tab.quick(9).simulate()
    assert sorted(made) == [(model, run) for model in ("calm", "restless") for run in range(9)]
    assert len(tab.quick(2).simulate().pool) == 18


@pytest.mark.slow
def test_simulate_carries_on_after_cancel_and_its_files_remake_the_runs(tab, made, monkeypatch):
    monkeypatch.setattr(local, "_WORTH_PROCESSES", 10**9)  # `made` counts in this process alone.
    so_far = tab.bring().quick(100_000).cancel_once_runs_arrive().pool.runs["calm"]
    assert f"Stopped, with {so_far:,} run" in tab.simulation.status
    tab.quick(so_far + 200).simulate()
    assert made.count(("calm", 0)) == 1 and tab.pool.runs["calm"] >= so_far + 200
    study = read_study(Upload("study.toml", tab.simulation.study_file()(silent)))
    saved = read_table(Upload("table.parquet", tab.made(exports.table_file)))
    assert rows_of(saved)["weight"][:6].equals(rows_of(simulate(study, 3))["weight"])


@pytest.mark.slow
def test_old_runs_answer_for_no_other_counts_or_method_and_are_not_lost(tab, made):
    tab.bring().quick(4).simulate().do(tab.reader.seriate_by, method="frequency")
    assert not tab.matched and not tab.simulation.status
    assert tab.do(tab.reader.seriate_by, method="continuity").matched
    assert not tab.bring(OTHER).matched and tab.workspace.question.pool.objections(
        tab.reader.dataset
    )
    assert tab.simulate().matched and len(made) == 16
    assert tab.bring().simulate().matched and len(made) == 16


@pytest.mark.slow
def test_a_map_leaves_the_runs_going_and_other_counts_stop_them(tab):
    tab.bring().quick(100_000).simulation.start(analyse=False)
    tab.reader.place(file("places.csv", PLACES))
    tab.workspace.jobs.settle(lambda: tab.workspace.question.dataset.data.coordinates is not None)
    assert tab.simulation.activity
    assert "Stopped, because" in tab.bring(OTHER).simulation.status and not tab.matched


@pytest.mark.slow
def test_a_table_uploaded_for_the_same_counts_shows_its_runs_and_grows(tab, made):
    counts = tab.bring().reader.dataset.counts
    table = simulate(read_study(file("s.toml", QUICK)), 3, like=counts, seed=5)
    assert tab.do(tab.workspace.use, Pool(table)).matched
    assert (tab.planner.design.kind, tab.planner.design.seed) == ("loaded", "5")
    tab.do(tab.planner.change, runs="5").simulate()
    assert len(tab.pool) == len(made) == 10
    assert tab.bring(OTHER).planner.design == Design()


def test_the_form_has_distance_and_log_priors(tab):
    tab.bring().do(tab.planner.change, kind="hand", models=frozenset({"even", "distance"}))
    assert "needs coordinates" in tab.simulate().notices
    dataset = tab.do(tab.reader.place, file("places.csv", PLACES)).reader.dataset
    design = tab.planner.design.with_prior("migration", Range("0.001", "0.3", log=True))
    written = """
        migration = { log = [0.001, 0.3] }
        models.even = { network = "even" }
        models.distance = { network = "distance", decay = { log = [3, 30] } }
    """
    expected = read_study(file("s.toml", written)).like(dataset.counts, dataset.data.coordinates)
    assert design.plan(dataset.data, tab.pool).study == expected


@pytest.mark.slow
def test_analyse_ends_in_a_verdict_estimates_and_a_report(tab):
    tab.do(tab.reader.observe).quick(80).simulate(analyse=True)
    assert tab.workspace.choice.verdict and tab.matched and not tab.notices
    assert "innovation" in tab.estimates.parameters and tab.simulation.activity is None
    assert "report" in tab.workspace.worked.found
    assert tab.workspace.choice.verdict.encode() in tab.made(exports.report_file).lower()


@pytest.mark.slow
def test_analyse_warns_before_the_wait_and_the_warning_ends_with_the_counts(tab):
    tab.do(tab.reader.observe).quick(100_000).simulation.start(analyse=True)
    tab.workspace.jobs.settle(lambda: tab.simulation.warnings or "calm" in tab.pool.models)
    assert tab.simulation.warnings and tab.simulation.activity
    assert not tab.bring().simulation.warnings


@pytest.mark.slow
def test_a_graph_alone_is_set_against_families(tab):
    hubs = Upload("hubs.gml", graph_bytes(nx.barabasi_albert_graph(60, 2, seed=1), ".gml"))
    tab.bring().do(loading.upload_observed, tab.workspace, hubs)
    assert tab.reader.graph_only and not tab.matched and tab.pictures.dataset is None
    families = frozenset({"uniform", "preferential"})
    tab.do(tab.planner.change, runs="80", kind="hand", models=families).simulate(analyse=True)
    assert set(tab.pool.nodes) == {60} and tab.workspace.choice.winner == "preferential"
    assert tab.estimates and "report" in tab.workspace.worked.found
    assert (
        tab.do(tab.reader.show, tab.reader.earlier).reader.file.upload.name == "mine.csv"
        and not tab.matched
    )


@pytest.mark.slow
def test_the_loss_follows_the_default_until_the_user_chooses_against_it(tab, graph_file):
    def loss():
        return tab.workspace.choice.distance.loss

    def usual():
        return default_loss(tab.workspace.choice.data, tab.workspace.choice.table)

    assert tab.bring() and loss() == usual() and not loss().learned
    assert tab.quick(4).simulate() and loss() == usual() and loss().learned
    tab.do(loading.upload_observed, tab.workspace, graph_file("g.gml", nx.path_graph(5)))
    assert loss() == usual() and not loss().learned
    tab.bring().do(tab.workspace.set_loss, False)
    assert tab.bring(OTHER).simulate().matched and not loss().learned


@pytest.mark.slow
def test_a_reload_during_analyse_keeps_the_question_and_says_how_far_it_got(tab, open_tab, made):
    tab.bring().quick(100_000).simulation.start(analyse=True)
    tab.workspace.jobs.settle(lambda: "calm" in tab.workspace.choice.models)
    tab.workspace.close()
    again = open_tab(tab.workspace.link.query)
    runs = again.pool.runs["calm"]
    assert f"Stopped, with {runs:,} runs of each model, of 100,000" in again.simulation.status
    assert f"Only {runs:,} of 100,000 runs" in " ".join(again.workspace.choice.warnings)
    assert again.workspace.choice.groups and again.workspace.choice.verdict
    assert again.quick(runs + 5).simulate().pool.runs["calm"] == runs + 5
    assert made.count(("calm", 0)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("graph", [False, True])
def test_a_table_dropped_on_the_view_gives_the_result_that_it_gave(open_tab, graph_file, graph):
    def with_data():
        tab, file = open_tab(), graph_file("hubs.gml", nx.barabasi_albert_graph(20, 2, seed=1))
        return tab.do(loading.upload_observed, tab.workspace, file) if graph else tab.bring()

    first, families = with_data(), frozenset({"uniform", "preferential"})
    first.quick(20).do(first.planner.change, kind="hand" if graph else "file", models=families)
    first.simulation.start(analyse=True)
    first.workspace.jobs.settle(lambda: not first.workspace.growing and first.workspace.is_final)
    second = with_data()
    second.do(second.reader.upload, Upload("table (1)", first.made(exports.table_file)))
    assert second.matched and second.workspace.choice.groups
    assert second.workspace.choice.to_dict() == first.workspace.choice.to_dict()


def test_the_form_follows_a_second_network(tab, graph_file):
    form = StudyForm(tab)
    form.layout.set_open(True)
    for nodes in (17, 23):
        tab.do(loading.upload_observed, tab.workspace, graph_file("g.gml", nx.wheel_graph(nodes)))
        assert f"nodes = {nodes}" in form.models.html


def test_dates_and_one_site_are_clicks_and_time_can_be_turned(tab):
    step, dated = ReadStep(tab), "level,year,a,b\nA,1300,90,10\nB,1200,50,50\nC,1100,10,90\n"
    tab.bring(dated).click("dates", (None, 1))
    assert tab.reader.is_observed and tab.pictures.ordered.order.order == tuple("CBA")
    assert "from 1100 (earliest)" in step.said.html and 'data-click="back"' in step.said.html
    assert tab.do(step.clicked, "back").workspace.choice.data.times.tolist() == [0, 0.5, 1]
    tab.bring().do(step.clicked, "one-site").do(step.clicked, "back")
    assert tab.pictures.ordered.order.order == tuple("EDCBA")
    plan = tab.planner.design.plan(tab.reader.dataset.data, tab.pool)
    assert plan.models == ("unbiased", "conformist", "anti-conformist", "fashion")
    assert tab.do(step.clicked, "one-site").reader.file.selection == Selection()


@pytest.mark.slow
def test_nothing_that_is_shared_or_drawn_holds_a_true_position(tab):
    far = "site,x,y\n" + "".join(
        f"{s},{763100 + 917 * n**2},{3851200 + 613 * n}\n" for n, s in enumerate("ABCDE")
    )
    step = SeriateStep(tab)
    tab.bring().do(tab.reader.place, file("places.csv", far)).do(tab.pictures.want, show="map")
    tab.do(tab.planner.change, kind="hand", models=frozenset({"even", "distance"}), runs="3")
    assert not tab.simulate().notices
    table = read_table(Upload("t.parquet", tab.made(exports.table_file)))
    files = [step.file(name)[1](silent) for name in ("map.gml", "map.svg")]
    drawn, study = tab.pictures.drawings["map"].svg(), tab.simulation.study_file()(silent)
    for shared in (*files, drawn, study, table.metadata, tab.workspace.link.query):
        assert not re.search(r"\b(76[34]\d{3}|385\d{4})\b", str(shared))
    assert nx.parse_gml(files[0].decode()).nodes["B"]["x"] == 917


@pytest.mark.slow
def test_the_second_example_shows_its_counts_and_needs_no_more_runs(open_tab, made):
    tab = open_tab("view=data&start=region")
    assert tab.reader.is_observed and tab.matched and "map" in tab.pictures.drawings
    assert "data." not in tab.workspace.link.query
    assert not tab.do(tab.reader.seriate_by, method="frequency").matched
    assert tab.do(tab.reader.seriate_by, method="continuity").simulate().matched and not made
    assert "decay" in tab.estimates.parameters
