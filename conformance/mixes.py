"""The mixes of replay-mixes.toml, run on a real cluster while `capsched record` watches."""

import json
import os
import signal
import subprocess
import time
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import sites
from daemons import SCHEDULER_FILE, UNFINISHED, Cluster, cluster_in
from jobs import PREFIX, SETTLING_SECONDS, Client, Fault, wait
from sites import Layout

NODES = 2
# The pauses between polls: one that suits jobs of a minute, and `record`'s default.
PAUSES = ["3s", "15s"]
REAL_FILE = "real.json"


@dataclass
class Variant:
    """A cluster on which a mix runs."""

    name: str
    # By full keys.
    scheduler: dict[str, str]
    nodes: int = NODES


@dataclass
class Mix:
    name: str
    about: str
    release: str
    jobs: list[tuple[int, str]]
    # The queues on which it is recorded.
    scheduler: dict[str, str]
    # Laid over `scheduler`, these make the other queues.
    other: dict[str, str]
    # For `recommend`: a leaf, and the seconds within which 95% of its AMs are to start.
    goal: tuple[str, int] | None = None

    def variants(self) -> list[Variant]:
        """The first is the one whose recording predicts them all."""
        own, other = ({PREFIX + key: value for key, value in keys.items()} for keys in (self.scheduler, self.other))
        return [Variant("same", own), Variant("queues", own | other), Variant("nodes", own, 4 * NODES)]


def mixes() -> list[Mix]:
    return [Mix(**row) for row in tomllib.loads(Path(__file__).with_name("replay-mixes.toml").read_text())["mix"]]


def recording(home: Path, pause: str) -> Path:
    return home / f"every-{pause}.jsonl"


@contextmanager
def recorder(cluster: Cluster, tool: Path, file: Path, pause: str) -> Iterator["subprocess.Popen[str]"]:
    """`capsched record`, which is ended as by Ctrl-C."""
    urls = [sites.url(name) for name in cluster.layout.managers]
    with file.with_suffix(".log").open("a") as log:
        process = cluster.spawn("client", tool, "record", *urls, "-o", file, "--every", pause, stdout=log, stderr=log)
    try:
        yield process
    finally:
        signal_within(process, signal.SIGINT)
        process.wait()


def signal_within(process: "subprocess.Popen[str]", number: int) -> None:
    """nsenter runs the command as its child, and passes no signal on."""
    if process.poll() is None:
        for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            os.kill(int(child), number)


def submit_all(cluster: Cluster, jobs: list[tuple[int, str]]) -> list[Client]:
    began = time.monotonic()
    clients: list[Client] = []
    for second, words in jobs:
        time.sleep(max(0, began + second - time.monotonic()))
        clients.append(Client(cluster, words.split(), cluster.home / f"job-{len(clients) + 1}.log"))
    return clients


def run(mix: Mix, variant: Variant, home: Path, tool: Path) -> None:
    """Leaves the scheduler's file, the recordings, and the times that the ResourceManager itself reports."""
    home.mkdir(parents=True)
    (home / SCHEDULER_FILE).write_text(sites.xml(variant.scheduler))
    with cluster_in(home / "cluster", Layout(mix.release, nodes=variant.nodes)) as cluster, ExitStack() as recorders:
        cluster.start(home / SCHEDULER_FILE)
        time.sleep(max(0, cluster.get("rm1", "info")["clusterInfo"]["startedOn"] / 1000 + SETTLING_SECONDS - time.time()))
        for pause in PAUSES:
            recorders.enter_context(recorder(cluster, tool, recording(home, pause), pause))
        clients = submit_all(cluster, mix.jobs)
        wait(lambda: all(client.process.poll() is not None for client in clients), "the last job's end", 600)
        wait(lambda: all(app["state"] not in UNFINISHED for app in cluster.apps()), "the last application's end")
        reports = [client.report() for client in clients]
    for client, report in zip(clients, reports, strict=True):
        if report.get("finalStatus") != "SUCCEEDED":
            raise Fault(f"a job did not succeed: see {client.log}")
    apps = [
        {"job": words, "id": report["id"], "queue": report["queue"]}
        | {"submitted": report["startedTime"], "launched": report["launchTime"], "finished": report["finishedTime"]}
        for (_, words), report in zip(mix.jobs, reports, strict=True)
    ]
    real = {"release": mix.release, "nodes": variant.nodes, "load": round(os.getloadavg()[1], 1), "apps": apps}
    (home / REAL_FILE).write_text(json.dumps(real, indent=1) + "\n")
