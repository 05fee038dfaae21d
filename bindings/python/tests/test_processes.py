"""The GIL, Ctrl-C, threads and forks."""

import contextlib
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

# It keeps a test that hangs from hanging CI. No test is about time.
PATIENCE_S = 120

# Its watcher can speak during the call only if the GIL is free. The call's threads end only if it was cancelled.
ENDLESS = """
import math, sys, threading, time
import numpy as np, psutil, hillwise

heights_m = np.random.default_rng(0).random((300, 300))
pickups = [{"kind": "pickup", "at": (7 * n % 290, 37 * n % 290), "energy_wh": 3 + n / 50} for n in range(60)]
terrain = hillwise.Terrain(heights_m, cell_size_m=5, resources=pickups)
robot = hillwise.Robot.bundled("husky").replace(stamina={"start_wh": 30, "reserve_wh": 0})
agent = hillwise.Agent(terrain, robot)
experiment = hillwise.Experiment(terrain, robots="husky", trips={"random": 300_000}, algorithms="bellman-ford")
no_limits = {"time_limit_s": math.inf, "memory_limit_mib": math.inf}
threads = lambda: {thread.id for thread in psutil.Process().threads()}

def watch():
    while not threads() - before - {threading.get_native_id()}:
        time.sleep(0.01)
    print("inside", flush=True)

before = threads()
threading.Thread(target=watch).start()
try:
    eval(sys.argv[1])
except KeyboardInterrupt:
    while threads() - before:
        time.sleep(0.01)
    print("stopped, then", agent.plan((0, 0), (3, 3)).outcome)
"""

FORK = """
import multiprocessing
import numpy as np, hillwise

def plan(size):
    return hillwise.Agent(hillwise.Terrain(np.zeros((size, size)), cell_size_m=1)).plan((0, 0), (9, 0))

plan(600)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(plan, [600]).get(100).distance_m)
"""


@contextlib.contextmanager
def child(*command):
    def hear_ctrl_c():
        # A shell has its background jobs ignore it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=hear_ctrl_c) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(process):
    pool = ThreadPoolExecutor(1)
    line = pool.submit(process.stdout.readline)
    pool.shutdown(wait=False)
    return line.result(PATIENCE_S)


@pytest.mark.parametrize(
    "call",
    [
        "experiment.run()",
        "agent.reach((0, 0), returns=True, **no_limits)",
        "agent.plan((0, 0), (299, 299), returns=True, objective='time', gap=0, **no_limits)",
    ],
)
def test_ctrl_c_stops_a_call_that_has_released_the_gil(call):
    with child(sys.executable, "-c", ENDLESS, call) as process:
        assert next_line(process) == "inside\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE_S) == ("stopped, then reached\n", "")


def test_ctrl_c_reaches_the_commands_own_handler(program, samples):
    with child(program, "view", "--no-open", "--port", "0") as process:
        assert "http://" in next_line(process)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=PATIENCE_S)[1]
        assert process.returncode == 0


def test_ctrl_c_ends_the_command_where_it_has_no_handler(program, tmp_path):
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    # Opening a pipe waits for its reader, which then waits for a map that never comes.
    with child(program, "info", tmp_path / "pipe") as process, open(tmp_path / "pipe", "w"):
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == -signal.SIGINT


def test_the_command_has_the_programs_exit_status():
    done = subprocess.run([sys.executable, "-m", "hillwise", "plan"], capture_output=True, text=True)
    assert (done.returncode, "Usage: hillwise plan" in done.stderr) == (2, True)


def test_threads_share_an_agent(agent):
    def plan(row):
        return agent.plan((0, row), "mast").to_dict()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(plan, range(30))) == [plan(row) for row in range(30)]


def test_a_forked_child_plans():
    assert subprocess.check_output([sys.executable, "-c", FORK], text=True) == "9.0\n"
