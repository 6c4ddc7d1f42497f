"""Real processes: scripts, signals and a Dask cluster. All must end with the same bytes."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import networkx as nx
import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest

from eigentree import InputError, Study, read_study, read_table, sample_file, simulate
from eigentree.models import adding_rounds
from eigentree.reference.runner import cluster, local, remote
from toy_plan import same

pytestmark = pytest.mark.slow

STUDY = Study(
    {"plain": {"network": "complete"}, "biased": {"network": "split", "conformity": 0.01}},
    communities=8,
    generations=10,
    burn_in=20,
    population=20,
    assemblages=12,
    sherds=80,
)
# A shell makes its background jobs, and so perhaps these tests, ignore Ctrl-C.
COMMAND = (
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from eigentree.cli.main import app; app()"
)

DASK = "from dask.__main__ import main; main()"
BARE_DASK = f"import sys; sys.modules['eigentree'] = None; {DASK}"
SCRIPT = """
import dataclasses, functools, os, sys
import eigentree, networkx as nx
import shapes

@dataclasses.dataclass(frozen=True)
class Sizes:
    words: frozenset = frozenset({"one", "two", "three"})

@functools.cache
def smallest():
    return len(Sizes().words)

def model(rng, extra: int):
    graph = shapes.shape(smallest() + extra)
    nx.set_edge_attributes(graph, float(os.getpid()), "weight")
    return graph

study = eigentree.Study({"m": {"simulator": model, "extra": (0, 5)}})
table = eigentree.simulate(study, int(sys.argv[1]), path="t.parquet", workers=2)
print(len(table), os.getpid() in table.to_frame()["weight"].explode().tolist())
"""


@contextmanager
def process(*arguments, **options):
    words = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(words, text=True, **{"stderr": subprocess.DEVNULL} | options) as started:
        try:
            yield started
        finally:
            started.kill()


def wait_until(condition, running):
    while not condition():
        assert running.poll() is None
        time.sleep(0.05)


def is_the_uninterrupted_table(path, runs):
    simulate(STUDY, runs, path=(whole := path.with_name("whole.parquet")))
    return path.read_bytes() == whole.read_bytes()


@pytest.fixture
def study_file(tmp_path):
    (tmp_path / "s.toml").write_text(STUDY.to_toml())
    return tmp_path / "s.toml"


def test_a_script_needs_no_main_guard(study_file, tmp_path):
    (tmp_path / "script.py").write_text(
        "import eigentree\n"
        "print(len(eigentree.simulate(eigentree.read_study('s.toml'), 10, workers=2)))\n"
    )
    with process("script.py", cwd=tmp_path, stdout=subprocess.PIPE) as script:
        assert script.communicate(timeout=300)[0] == "20\n"


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
def test_a_script_with_its_own_function_carries_on_after_a_kill(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "shapes.py").write_text("import networkx\nshape = lambda n: networkx.path_graph(n)")
    first = tmp_path / "t.parquet.partial" / "000000000.parquet"
    with process("script.py", 10**6, cwd=tmp_path) as script:
        wait_until(first.exists, script)
        workers = psutil.Process(script.pid).children()
    kept = read_table(first)
    with process("script.py", len(kept) + 5, cwd=tmp_path, stdout=subprocess.PIPE) as script:
        assert script.communicate(timeout=300)[0] == f"{len(kept) + 5} False\n"
    # A weight is the process that made it, so equal weights were not made again.
    assert nx.utils.graphs_equal(read_table(tmp_path / "t.parquet").graph(0), kept.graph(0))
    _, left = psutil.wait_procs(workers, timeout=20)
    assert len(workers) >= 2 and all(one.status() == psutil.STATUS_ZOMBIE for one in left)

    (tmp_path / "shapes.py").write_text(
        "import networkx\nshape = lambda n: networkx.wheel_graph(n)"
    )
    with process("script.py", 10**6, cwd=tmp_path, stderr=subprocess.PIPE) as script:
        assert "has changed" in script.communicate(timeout=300)[1]


def test_a_notebooks_running_event_loop_is_no_obstacle():
    async def cell():
        return simulate(STUDY, 3, workers=2)

    with ThreadPoolExecutor() as thread:  # The browser tests keep a loop running on this one.
        assert thread.submit(asyncio.run, cell()).result().runs == {"plain": 3, "biased": 3}


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(("how", "status"), [("SIGKILL", -9), ("SIGTERM", -15), ("SIGINT", 130)])
def test_a_stopped_command_carries_on(how, status, study_file, tmp_path, cli):
    path, folder = tmp_path / "t.parquet", tmp_path / "t.parquet.partial"
    words = ("simulate", study_file, "-o", path, "--runs")
    with process("-c", COMMAND, *words, 10**6, stderr=subprocess.PIPE) as command:
        wait_until(lambda: list(folder.glob("0*.parquet")), command)
        second = cli(*words, 10**6)
        assert second.exit_code == 2 and "another simulation" in second.stderr
        command.send_signal(getattr(signal, how))
        assert command.wait(60) == status
        assert "Traceback" not in command.stderr.read()
    assert not path.exists()
    saved = sum(pq.read_metadata(file).num_rows for file in folder.glob("0*.parquet"))
    runs = saved // 2 + 5
    assert cli(*words, runs).stderr.startswith(f"Simulating: {saved:,} of {2 * runs:,} runs")
    assert is_the_uninterrupted_table(path, runs) and not folder.exists()


@pytest.fixture
def dask(tmp_path):
    """The manual's `dask scheduler`: its process, its address, and a way to start a worker.

    The scheduler lacks Eigentree. It gives a task up at the first death of a worker, as one
    with the usual settings does at the fourth.
    """
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    words = ("-c", BARE_DASK, "scheduler", *local, "--port=0", "--scheduler-file", file)
    impatient = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    with process(*words, env=impatient) as scheduler:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
        address = json.loads(file.read_text())["address"]
        worker = ("worker", address, *local, "--nthreads=1", "--no-nanny")
        yield scheduler, address, lambda code=DASK: process("-c", code, *worker, cwd=tmp_path)


def test_a_worker_without_the_package_is_named(dask, study_file, tmp_path, cli):
    _, address, start_worker = dask
    with start_worker(BARE_DASK):
        words = ("--runs", 2, "-o", tmp_path / "t.parquet", "--scheduler", address)
        refused = cli("simulate", study_file, *words)
    assert refused.exit_code == 2 and "Install it on every worker" in refused.stderr


def tree(rng):
    return nx.random_labeled_tree(8, seed=rng)


def test_a_function_outlives_worker_after_worker(dask):
    _, address, start_worker = dask
    doomed = f"import os; os.environ['DOOMED'] = 'yes'; {DASK}"

    def model(rng):
        return os._exit(1) if os.getenv("DOOMED") else tree(rng)

    study, workers = Study({"m": {"simulator": model}}), []
    with ExitStack() as stack:

        def replace_the_worker(done, total):
            if not workers or workers[-1].poll() is not None:
                workers.append(
                    stack.enter_context(start_worker(doomed if len(workers) < 2 else DASK))
                )

        table = simulate(study, 1, scheduler=address, progress=replace_the_worker)
    assert len(workers) == 3 and same(table, simulate(study, 1, workers=1))


def test_a_cluster_that_loses_its_only_worker_waits_for_another(dask, tmp_path):
    _, address, start_worker = dask
    path = tmp_path / "t.parquet"
    with start_worker() as doomed, ExitStack() as later:

        def replace_the_worker(done, total):
            if done > total / 8 and doomed.poll() is None:
                doomed.kill()
                doomed.wait()
                later.enter_context(start_worker())
                later.enter_context(start_worker())

        simulate(STUDY, 100, path=path, scheduler=address, progress=replace_the_worker)
        assert doomed.poll() is not None
    assert is_the_uninterrupted_table(path, 100)


def test_a_cluster_without_workers_says_so_once(dask, caplog):
    calls = iter(range(4))

    def give_up(*_):
        if next(calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate(STUDY, 1, scheduler=dask[1], progress=give_up)
    assert caplog.text.count("Waiting for a worker") == 1


def test_runs_outlive_the_scheduler(dask, study_file, tmp_path, cli):
    scheduler, address, start_worker = dask
    path, folder = tmp_path / "t.parquet", tmp_path / "t.parquet.partial"
    words = ("simulate", study_file, "-o", path, "--runs")
    on_cluster = ("-c", COMMAND, *words, 10**6, "--scheduler", address)
    with start_worker(), process(*on_cluster, stderr=subprocess.PIPE) as command:
        wait_until(lambda: list(folder.glob("0*.parquet")), command)
        scheduler.kill()
        messages = command.communicate(timeout=120)[1]
    assert command.returncode == 2 and f"Error: The cluster at {address}" in messages
    assert "Traceback" not in messages
    runs = sum(pq.read_metadata(file).num_rows for file in folder.glob("0*.parquet")) // 2 + 5
    assert cli(*words, runs).exit_code == 0
    assert is_the_uninterrupted_table(path, runs)


def test_analyse_on_a_cluster_carries_on_after_a_kill(dask, study_file, tmp_path, cli_json):
    _, address, start_worker = dask
    counts = sample_file("simulated-counts.csv")
    path, folder = tmp_path / "r-table.parquet", tmp_path / "r-table.parquet.partial"
    study_file.write_text("top_up = true\n" + STUDY.to_toml().replace("ties = 8", "ties = 20"))
    words = ("analyse", counts, "--study", study_file, "-o", tmp_path / "r.html")
    on_cluster = (*words, "--scheduler", address, "--runs")
    with start_worker():
        with process("-c", COMMAND, *on_cluster, 10**5) as command:
            wait_until(lambda: list(folder.glob("0*.parquet")), command)
        # The runs that try the models may already be in the table.
        saved = *tmp_path.glob(path.name), *folder.glob("0*.parquet")
        runs = sum(pq.read_metadata(file).num_rows for file in saved) // 2 + 30
        assert cli_json(*on_cluster, runs)["summary"]
    simulate(read_study(tmp_path / "r-study.toml"), runs, path=tmp_path / "whole.parquet")
    assert path.read_bytes() == (tmp_path / "whole.parquet").read_bytes()
    assert (tmp_path / "r.html").exists() and not folder.exists()


def test_an_absent_scheduler_is_refused(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            simulate(STUDY, 1, path=tmp_path / "t.parquet", scheduler=address)
        with pytest.raises(InputError, match="not both"):
            simulate(STUDY, 1, workers=2, scheduler=address)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "needs TLS certificates"),
        ({"ca-file": "absent.pem", "client.cert": "absent.pem"}, "certificates .* cannot be used"),
    ],
)
def test_a_tls_address_without_certificates_is_refused(settings, cause):
    dask = pytest.importorskip("dask")
    pytest.importorskip("distributed")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        configured = dask.config.set({f"distributed.comm.tls.{k}": v for k, v in settings.items()})
        with configured, pytest.raises(InputError, match=cause):
            simulate(STUDY, 1, scheduler=f"tls://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_worker_on_another_python_is_named(dask, tmp_path):
    _, address, start_worker = dask
    posing = (
        "import distributed.versions as v; real = v.get_package_info; "
        f"v.get_package_info = lambda p: real(p) | {{'python': '3.99.0.final.0'}}; {DASK}"
    )
    study = Study({"m": {"simulator": lambda rng: time.sleep(600)}})
    with start_worker(posing), pytest.raises(InputError, match=r"worker at .* runs Python 3\.99"):
        simulate(study, 1, path=tmp_path / "t.parquet", scheduler=address)
    assert not list(tmp_path.glob("*t.parquet*"))


def test_a_worker_unpacks_nothing_from_another_python():
    with pytest.raises(ImportError, match=r"it has Eigentree .* on Python 3"):
        remote.simulate("Eigentree 0.3.0 on Python 3.99", b"no pickle", 0, 1)


def test_threads_of_a_cluster_repeat_no_draw_and_serve_rounds():
    distributed = pytest.importorskip("distributed")
    shared = np.random.default_rng(0)

    def model(rng, level):
        first = shared.random()
        time.sleep(0.001)
        return nx.Graph([(0, 1, {"weight": first}), (1, 2, {"weight": np.random.rand()})])  # noqa: NPY002

    study = Study({"m": {"simulator": model, "level": (0, 1)}})
    options = {"n_workers": 1, "threads_per_worker": 3, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        processes=False, protocol="tcp", host="127.0.0.1", **options
    ) as c:
        table = simulate(study, 60, scheduler=c.scheduler_address)
        with adding_rounds(table, study, scheduler=c.scheduler_address) as add:
            table = add("m", {"level": [0.5] * 20}, [-1] * 20)
    assert len(set(np.concatenate(table.to_frame()["weight"]))) == 160
    assert table.log_weights.sum() == -20


def test_a_worker_of_graphs_starts_without_the_heavy_libraries():
    def model(rng):
        heavy = {"numba", "pandas", "pyarrow", "scipy"} & set(sys.modules)
        return nx.path_graph(2 + len(heavy))

    table = simulate(Study({"m": {"simulator": model}}), 20, workers=2)
    assert set(table.nodes) == {2}


@pytest.mark.slow
def test_a_long_job_of_compiled_runs_goes_to_processes_and_gives_the_same_rows(monkeypatch):
    study = Study({"m": {"network": "even", "fashion": (1, 5)}}, population=20, burn_in=0, types=6)
    here = simulate(study, 8, workers=2).to_frame()
    monkeypatch.setattr(local, "_WORTH_PROCESSES", 8)
    monkeypatch.delattr(local, "_threads")
    assert simulate(study, 8, workers=2).to_frame().equals(here)
