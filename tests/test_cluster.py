"""`--dask` against a real scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from panoramas import PROGRAM, environment, names, panocrop, panorama, plug_in, program, save

distributed = pytest.importorskip("distributed")

# The first worker to fill says who it is and stalls, so that it is killed in the middle of a file.
STALLING = """
import os, time
from pathlib import Path

class Filler:
    name, model = "stalling", None

    def fill(self, image, known, **_):
        try:
            Path(__file__).with_name("stalled").symlink_to(str(os.getpid()))
            time.sleep(600)
        except FileExistsError:
            return image
"""


def scheduler():
    return distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers that have the stalling plug-in."""
    site = plug_in(tmp_path_factory.mktemp("site"), "stalling", "stalling", STALLING)
    with scheduler() as head, ExitStack() as stack:
        address = head.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        worker += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
        worker += ["--nthreads=1", f"--local-directory={site}"]
        workers = [
            stack.enter_context(started(worker, cwd=site, env=environment(site))) for _ in range(2)
        ]
        head.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, site=site, workers=workers)


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    """The working directory, which is not that of the workers, with six pictures in `in`."""
    monkeypatch.chdir(tmp_path)
    for shrink in range(8, 14):
        save(Path("in", f"{shrink}.png"), panorama(shrink))


def client(address, *words, path=None):
    command = [*PROGRAM, "fill", "in", "-o", "there", "--dask", address, *words]
    return started(command, env=environment(path), stderr=subprocess.PIPE, text=True)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)


def test_a_cluster_writes_the_bytes_of_a_local_run(cluster):
    Path("in/bad.png").touch()
    there = panocrop("run", "in", "-o", "there", "--json", "--dask", cluster.address)
    here = panocrop("run", "in", "-o", "here", "--json")
    assert there.exit_code == here.exit_code == 1
    assert there.stderr.splitlines()[-1] == "6 done, 0 skipped, 1 failed"
    assert json.loads(there.stdout.splitlines()[0])["output"] == str(Path("there/10.png"))
    for name in names(Path("here")):
        assert Path("there", name).read_bytes() == Path("here", name).read_bytes()

    save(Path("mask.png"), panorama()[..., 3])
    assert (
        panocrop("fill", "in/8.png", "--known", "mask.png", "--dask", cluster.address).exit_code
        == 0
    )


def test_killing_a_worker_loses_no_file(cluster):
    stalled = cluster.site / "stalled"
    with client(cluster.address, "--backend", "stalling", path=cluster.site) as batch:
        wait_until(stalled.is_symlink, batch)
        (worker,) = (each for each in cluster.workers if str(each.pid) == stalled.readlink().name)
        worker.kill()
        assert batch.wait(120) == 0
        assert batch.stderr.read().splitlines()[-1] == "6 done, 0 skipped, 0 failed"
    assert names(Path("there")) == names(Path("in"))


def test_losing_the_scheduler_fails_each_file_in_a_line():
    with scheduler() as head, client(head.scheduler_address) as batch:
        wait_until(lambda: len(head.scheduler.tasks) == 6, batch)
        head.close()
        assert batch.wait(120) == 1
        note, *errors, summary = batch.stderr.read().splitlines()
    assert "no workers yet" in note
    assert [line.startswith("error: in") for line in errors] == [True] * 6, errors
    assert summary == "0 done, 0 skipped, 6 failed"


def test_no_scheduler_is_one_clear_line():
    with socket.socket() as reserved:  # Bound, so no one else has the port, and never listening.
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = program("run", "in", "-o", "there", "--dask", address, timeout=120)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"no Dask scheduler answers at {address}" in line
    assert not Path("there").exists()


@pytest.mark.parametrize("address", ["", "pigeon://127.0.0.1:0", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_a_wrong_call(address):
    done = panocrop("run", "in", "--dask", address)
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
