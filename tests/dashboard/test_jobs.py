"""Jobs, their notices and downloads. Events, not waits, put the threads in order."""

import threading

import pytest

from eigentree.support import InputError, warn
from eigentree_dashboard.components.downloads import download_button
from eigentree_dashboard.state.jobs import Jobs
from eigentree_dashboard.state.notices import Notices


@pytest.fixture
def notices():
    return Notices()


@pytest.fixture
def jobs(notices):
    jobs = Jobs(notices)
    yield jobs
    jobs.close()


def refuse(_):
    raise InputError("No good.")


def endless(started, ended):
    def work(progress):
        started.set()
        try:
            while True:
                progress(1, 2)
        finally:
            ended.set()

    return work


def test_work_runs_on_a_thread_and_its_result_on_the_page(jobs):
    threads = []
    here = threading.current_thread
    jobs.start("a", lambda _: here(), lambda worker: threads.extend([worker, here()]))
    assert jobs.running("a")
    jobs.settle()
    assert threads[0] is not here()
    assert threads[1] is here()
    assert not jobs.running("a")


@pytest.mark.parametrize("how", ["cancel", "replace", "close"])
def test_a_job_that_is_ended_stops_and_calls_nothing_back(jobs, how):
    started, ended, results = threading.Event(), threading.Event(), []
    jobs.start(
        "a", endless(started, ended), results.append, progress=lambda *at: results.append(at)
    )
    assert started.wait(60)
    if how == "replace":
        jobs.start("a", lambda _: "second", results.append)
    else:
        jobs.cancel("a") if how == "cancel" else jobs.close()
    assert ended.wait(60)
    jobs.settle()
    assert results == ["second"] * (how == "replace")


def test_an_error_lasts_until_its_job_is_tried_again(jobs, notices):
    failures = []
    jobs.start("a", refuse, print, failed=lambda: failures.append("a"))
    jobs.start("b", lambda _: warn("Careful."), lambda _: None)
    jobs.start("c", lambda _: warn("Unheard."), lambda _: None, quiet=True)
    jobs.settle()
    assert (failures, sorted(notices.messages)) == (["a"], ["Careful.", "No good."])
    jobs.start("a", lambda _: 1, lambda _: None)
    assert notices.messages == ["Careful."]


def test_a_refusal_that_is_asked_for_is_not_shown(jobs, notices):
    heard = []
    jobs.start("a", refuse, heard.append, failed=lambda: heard.append(0), refused=heard.append)
    jobs.settle()
    assert (list(map(str, heard)), notices.messages) == (["No good."], [])


def test_a_fault_of_ours_is_shown_and_not_swallowed(jobs, notices):
    jobs.start("a", lambda _: 1 / 0, print)
    jobs.settle()
    assert "ZeroDivisionError" in notices.messages[0]


def test_a_late_result_ends_only_the_notices_from_before_its_click(jobs, notices):
    notices.show("warning", ["Old."], "old")
    jobs.start("a", lambda _: None, lambda _: notices.moved_on("data"))
    notices.show("warning", ["New."], "new")
    jobs.settle()
    assert notices.messages == ["New."]


def delivered_to(workspace):
    files = []
    workspace.downloads.param.watch(lambda e: e.new and files.append(e.new), "delivered")
    return files


def test_every_click_gives_a_file_even_if_it_equals_the_last(open_tab):
    workspace = open_tab()
    files = delivered_to(workspace)
    button = download_button(workspace, "Graph", "a.gml", lambda: lambda _: b"same")
    for _ in range(2):
        button.clicks += 1
        workspace.jobs.settle()
    assert files == [("a.gml", b"same")] * 2


def test_a_download_neither_cancels_another_nor_is_made_twice_at_once(open_tab):
    workspace, release = open_tab(), threading.Event()
    files = delivered_to(workspace)
    slow = download_button(workspace, "", "slow", lambda: lambda _: release.wait(60) and b"1")
    quick = download_button(workspace, "", "quick", lambda: lambda _: b"2")
    for button in (slow, slow, quick):
        button.clicks += 1
    workspace.jobs.settle(until=lambda: files)
    assert [name for name, *_ in workspace.downloads.making.values()] == ["Making slow"]
    release.set()
    workspace.jobs.settle()
    assert files == [("quick", b"2"), ("slow", b"1")]
    assert not workspace.downloads.making


def test_a_download_that_fails_or_is_cancelled_leaves_the_tray(open_tab):
    workspace, ended = open_tab(), threading.Event()
    downloads = workspace.downloads
    downloads.start("bad", refuse)
    downloads.start("endless", endless(threading.Event(), ended))
    downloads.cancel(list(downloads.making)[-1])
    workspace.jobs.settle()
    assert (downloads.making, downloads.delivered) == ({}, None)
    assert workspace.notices.messages == ["No good."]
