"""Signals go to every process, as a scheduler or a closing terminal sends them. No checkpoint is ever due."""
import os
import signal
from pathlib import Path

import pytest

import colluvia
from support import SMALL, children, hashes, start_python

KEYS = {**SMALL, "experiment.duration": 50}  # long enough to be caught under way on a fast machine
RUN = f"colluvia.run(set={KEYS}, threads=1, out='out', progress=progress)"
SWEEP = (f"colluvia.sweep(set={KEYS}, vary={{'material.friction': [0.4, 0.5]}}, engines='dem', threads=2, "
         "out='out', progress=progress)")


@pytest.fixture
def start():
    """Returns once the runs are under way."""
    started = []

    def start_runs(call, prelude="pass", **environment):
        started.append(start_python(f"""
            signal.signal(signal.SIGHUP, signal.SIG_DFL)
            {prelude}
            import colluvia
            def progress(activity, fraction, told=[]):
                if activity.startswith(("0 of", "dem")) and fraction > 0.02 and not told:
                    told.append(print("running"))
            {call}
        """, **environment))
        assert started[-1].stdout.readline() == "running\n"
        return started[-1]

    yield start_runs
    for process in started:
        process.kill()
        process.communicate()


def stop(process, number):
    os.killpg(process.pid, number)
    _, errors = process.communicate(timeout=60)
    return process.returncode, errors


def count_checkpoints():
    return len(list(Path("out/checkpoints").glob("*.newest.clv")))


@pytest.mark.parametrize("call, runs, number", [(SWEEP, 2, signal.SIGTERM), (RUN, 1, signal.SIGHUP)],
                         ids=["sweep", "run"])
def test_work_is_saved_before_a_signal_ends_the_process(start, call, runs, number):
    status, errors = stop(start(call), number)
    assert status == -number and "`colluvia resume out`" in errors and "Traceback" not in errors
    assert count_checkpoints() == runs
    unbroken = eval(call.replace("'out'", "'whole'"), {"colluvia": colluvia, "progress": False})
    assert hashes(colluvia.resume("out")) == hashes(unbroken)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU])
def test_workers_save_under_a_handler_of_the_programs_own(start, number):
    status, _ = stop(start(SWEEP, f"signal.signal({int(number)}, lambda *_: sys.exit(7))"), number)
    assert status == 7 and count_checkpoints() == 2


def test_a_signal_to_the_workers_alone_is_no_failure_of_their_runs(start):
    process = start(SWEEP)
    for worker in children(process.pid):
        os.kill(worker, signal.SIGTERM)
    assert "RunError: interrupted" in process.communicate(timeout=60)[1]
    assert count_checkpoints() == 2


def test_under_nohup_a_hangup_stops_nothing(start):
    assert stop(start(SWEEP, "signal.signal(signal.SIGHUP, signal.SIG_IGN)"), signal.SIGHUP)[0] == 0


def test_a_handler_that_c_has_set_is_left_alone(start):
    process = start(RUN, "import faulthandler; faulthandler.register(signal.SIGUSR1)")
    status, errors = stop(process, signal.SIGUSR1)
    assert status == 0 and "most recent call first" in errors


@pytest.mark.parametrize("prelude", ["pass", "import ctypes; ctypes.CDLL('libgomp.so.1')"])
def test_openmps_variables_bind_no_worker(start, prelude):
    process = start(SWEEP, prelude, OMP_PROC_BIND="true", OMP_PLACES="threads")
    assert list(map(os.sched_getaffinity, children(process.pid))) == 2 * [os.sched_getaffinity(0)]
