"""Ctrl-C, exceptions and warnings cross the library, and threads and forks are safe."""
import io
import os
import signal
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import colluvia
from support import ENDLESS, SMALL, children, hashes, start_python

PROMPT_S = 3  # on a busy machine

LONG_CALLS = {
    "run": "colluvia.run(set=ENDLESS, threads=1, out='out')",
    "side by side": "colluvia.compare(set=ENDLESS, engines='bullet,dem', seeds=2, threads=2, out='out')",
    "sweep": "colluvia.sweep(set=ENDLESS, vary={'material.friction': [0.4, 0.5]}, engines='dem', "
             "threads=2, out='out')",
    "simulation": "colluvia.Simulation(set=ENDLESS, threads=1).finish()",
}


@pytest.fixture
def start():
    started = []

    def start_long_call(call):
        started.append(start_python(f"import colluvia; print('ready'); {call}"))
        assert started[-1].stdout.readline() == "ready\n"
        time.sleep(1)
        return started[-1]

    yield start_long_call
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call(start, name):
    process = start(LONG_CALLS[name])
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=PROMPT_S)
    assert process.returncode == -signal.SIGINT
    assert errors.count("Traceback") == 1 and "\nKeyboardInterrupt: interrupted" in errors


def test_a_handlers_exit_stops_a_long_call(start):
    process = start("signal.signal(signal.SIGTERM, lambda *_: sys.exit(7)); " + LONG_CALLS["run"])
    process.terminate()
    assert process.wait(PROMPT_S) == 7


def test_workers_end_with_their_parent(start):
    process = start(LONG_CALLS["sweep"])
    while len(children(process.pid)) < 2:
        assert process.poll() is None
        time.sleep(0.1)
    process.kill()
    process.communicate(timeout=PROMPT_S)  # they hold its standard error open


@pytest.mark.parametrize("study", [
    lambda **keywords: colluvia.run(**keywords),
    lambda **keywords: colluvia.sweep(vary={"material.friction": [0.4]}, engines="dem", **keywords),
], ids=["run", "sweep"])
def test_interrupted_work_resumes_to_the_same_bits(study):
    def interrupt(activity, fraction):
        if fraction > 0.01:
            signal.raise_signal(signal.SIGINT)

    keywords = {"set": {**SMALL, "experiment.duration": 40}, "threads": 1}
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt, match="resume"):
        study(out="stopped", progress=interrupt, **keywords)
    assert signal.signal(signal.SIGINT, earlier) is signal.default_int_handler
    assert hashes(colluvia.resume("stopped")) == hashes(study(**keywords))


def test_no_signal_is_lost_whenever_it_comes():
    process = start_python("""
        import colluvia
        simulation = colluvia.Simulation(set={**ENDLESS, "grains.count": 20}, threads=1)
        simulation.observe(lambda seen: seen.read("grains.position"), every=3)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for attempt in range(1000):
            try:
                signal.setitimer(signal.ITIMER_REAL, 1e-4 + 1e-6 * attempt)
                while True:
                    simulation.step(4)
            except KeyboardInterrupt:
                pass
        signal.raise_signal(signal.SIGINT)
    """)
    try:
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()
        process.communicate()


def test_an_exception_of_the_progress_function_comes_out():
    with pytest.raises(ZeroDivisionError):
        colluvia.run(set=ENDLESS, threads=1, progress=lambda activity, fraction: 1 / 0)


def test_warnings_point_at_the_caller_and_can_be_errors():
    coarse = {"set": {**SMALL, "ca.cells": 32}, "engine": "ca"}
    with pytest.warns(colluvia.ColluviaWarning, match="raise ca.cells") as caught:
        results = colluvia.run(**coarse)
    assert [(str(one.message), one.filename) for one in caught] == [(text, __file__)
                                                                    for text in results["warnings"]]
    with warnings.catch_warnings(), pytest.raises(colluvia.ColluviaWarning):
        warnings.simplefilter("error")
        colluvia.run(**coarse)


@pytest.mark.parametrize("is_terminal, wanted", [(True, True), (True, False), (False, True)])
def test_progress_shows_in_a_terminal_alone(monkeypatch, is_terminal, wanted):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr("colluvia._progress._PAUSE_S", 0)
    colluvia.run(set={**SMALL, "experiment.duration": 3}, threads=1, progress=wanted)
    assert ("% " in screen.getvalue()) == (is_terminal and wanted)


def test_threads_do_not_disturb_each_other():
    def run(seed):
        return hashes(colluvia.run(set={**SMALL, "seed": seed}, threads=1))

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, [1, 2])) == [run(1), run(2)]


def test_a_forked_child_can_use_threads_after_its_parent():
    process = start_python("""
        import colluvia
        colluvia.grains("synthetic", threads=2)
        if os.fork() == 0:
            signal.alarm(30)
            print(len(colluvia.grains("synthetic", threads=2)["grains"]))
    """)
    assert process.communicate()[0] == "12\n"


def test_a_missing_library_is_an_import_error():
    process = start_python("import colluvia", COLLUVIA_LIBRARY=str(Path("absent.so")))
    assert "ImportError: Colluvia's library cannot be loaded" in process.communicate()[1]
