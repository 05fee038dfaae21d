"""Experiments on a real cluster of several processes, on loopback."""

import os
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster, Reschedule

from hillwise import Experiment, InputError
from hillwise._dask import Inputs

WORKERS = 3
# It keeps a test that hangs from hanging CI. No test is about time.
PATIENCE_S = 120
STUDY = """
terrains = ["terrain/survey.toml", "terrain/crossing.toml"]
robots = ["configs/robots/husky.toml", "spot"]
trips.pairs = "trips.csv"
sweep.stamina.capacity_wh = [200, 900]
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path_factory.mktemp("dask"),
    )
    with cluster, Client(cluster) as client:
        yield client


def plugins(client):
    return client.run_on_scheduler(
        lambda dask_scheduler: [name for name in dask_scheduler.worker_plugins if name.startswith("hillwise")]
    )


def preparations(client):
    """How often each worker has prepared a terrain."""

    def look(dask_worker):
        own = [plugin for name, plugin in dask_worker.plugins.items() if name.startswith("hillwise")]
        return sum(plugin.resident.preparations() for plugin in own if plugin.resident)

    return client.run(look).values()


@pytest.mark.filterwarnings("ignore::hillwise.InputWarning")
def test_a_file_runs_with_no_shared_disk(client, samples, assert_same_rows, monkeypatch):
    trips = "".join(f"{n % 7},{n % 5},{3 + n % 11},{n % 9}\n" for n in range(150))
    (samples / "trips.csv").write_text("from_col,from_row,to_col,to_row\n" + trips)
    (samples / "study.toml").write_text(STUDY)
    experiment = Experiment.open("study.toml")
    expected = experiment.run()
    for path in list(samples.iterdir()):
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    counts, unregister = [], client.unregister_worker_plugin

    def count_first(name):
        counts.extend(preparations(client))
        unregister(name)

    monkeypatch.setattr(client, "unregister_worker_plugin", count_first)
    assert_same_rows(experiment.run(client=client), expected)
    assert max(counts) == 2, "each of the two terrains is prepared once on a worker"
    assert sum(count > 0 for count in counts) > 1
    assert plugins(client) == []


def test_objects_and_a_shard(client, hill, husky, assert_same_rows):
    experiment = Experiment(hill, robots=husky, trips={"random": 50}, generate={"size": 20, "count": 5})
    assert_same_rows(experiment.run(client=client, shard="2/3"), experiment.run(shard="2/3"))


def hold_from(client, trial):
    """Has each worker wait inside any task from that trial on, so that a kill falls mid-run at any speed."""

    def hold(dask_worker):
        plain, dask_worker.is_held, dask_worker.go_on = Inputs.trials, False, threading.Event()

        def held(self, first, end):
            trials = plain(self, first, end)
            if first >= trial:
                dask_worker.is_held = True
                dask_worker.go_on.wait(PATIENCE_S)
            return trials

        Inputs.trials = held

    client.run(hold)


@pytest.mark.parametrize("victims", [1, WORKERS])
def test_no_trial_is_lost_or_doubled_with_a_worker(client, hill, husky, assert_same_rows, victims):
    """With all killed, none that had the inputs is left, and only restarted workers can finish."""
    client.wait_for_workers(WORKERS, timeout=PATIENCE_S)
    experiment, pids = Experiment(hill, robots=husky, trips={"random": 300}), client.run(os.getpid)
    doomed, spared = list(pids)[:victims], list(pids)[victims:]
    hold_from(client, 100)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(experiment.run, client=client)
        while not all(client.run(lambda dask_worker: dask_worker.is_held).values()):
            assert not run.done(), run.result()
            time.sleep(0.05)
        tasks, was_running = client.processing(), not run.done()
        for address in doomed:
            os.kill(pids[address], signal.SIGKILL)
        if spared:
            client.run(lambda dask_worker: dask_worker.go_on.set(), workers=spared)
        results = run.result(PATIENCE_S)
    assert was_running and all(tasks[address] for address in doomed), "the kill fell mid-run"
    assert results.rows["trial"].tolist() == list(range(300))
    assert_same_rows(results, experiment.run())
    client.wait_for_workers(WORKERS, timeout=PATIENCE_S)
    assert set(pids.values()) & set(client.run(os.getpid).values()) == {pids[address] for address in spared}


def test_a_closing_worker_hands_back_its_trials(hill):
    inputs = Inputs(*Experiment(hill, trips={"random": 9})._native.__getnewargs__())
    inputs.setup(None)
    assert inputs.trials(0, 4)
    inputs.teardown(None)
    with pytest.raises(Reschedule):
        inputs.trials(4, 9)


def test_so_does_one_that_closes_while_it_prepares(hill):
    inputs = Inputs(*Experiment(hill, trips={"random": 9})._native.__getnewargs__())

    class Preparing:
        def stop(self):
            pass

        def trials(self, first, end):
            inputs.teardown(None)
            raise InputError("the run was cancelled.")

    inputs.setup(None)
    inputs.resident = Preparing()
    with pytest.raises(Reschedule):
        inputs.trials(0, 4)


def test_ctrl_c_clears_the_cluster(client, hill):
    def interrupt():
        while not any(client.run(lambda dask_worker: dask_worker.is_held).values()):
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    hold_from(client, 10)
    # A shell has its background jobs ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        Experiment(hill, trips={"random": 300}).run(client=client)
    client.run(lambda dask_worker: dask_worker.go_on.set())
    assert plugins(client) == []
    assert len(Experiment(hill, trips={"random": 20}).run(client=client)) == 20
