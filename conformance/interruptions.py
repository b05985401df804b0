"""Kills `capsched record` and fails over an HA pair under it, while real jobs run. No application may be lost."""

import json
import shutil
import signal
import time
from pathlib import Path

import install
import mixes
from daemons import SCHEDULER_FILE, UNFINISHED, Cluster, cluster_in
from harness import Json
from jobs import Client, Fault, wait
from mixes import PAUSES, REAL_FILE
from sites import Layout

NAME = "interrupted"
REPORTED = ["id", "startedTime", "finishedTime", "memorySeconds", "finalStatus"]


def play(cluster: Cluster, tool: Path, recording: Path) -> None:
    def submit(words: str) -> Client:
        return Client(cluster, words.split(), cluster.home / f"{words.split()[3]}.log")

    def has_recorded(text: str) -> bool:
        return recording.exists() and text in recording.read_text()

    with mixes.recorder(cluster, tool, recording, PAUSES[0]) as first:
        lasting = submit("shell ann etl lasting 5 45 -container_memory 2048")
        wait(lambda: has_recorded('"held"'), "the first container")
        mixes.signal_within(first, signal.SIGKILL)
        first.wait()
    submit("shell bob default unseen 1 3").process.wait()
    with mixes.recorder(cluster, tool, recording, PAUSES[0]):
        wait(lambda: has_recorded('"totals"'), "the job that ran unseen")
        # The active one dies, and none answers until the standby is made active.
        cluster.stop_managers("rm1")
        time.sleep(10)
        if not cluster.activate("rm2"):
            raise Fault(f"rm2 did not become active: {cluster.last_cause('rm2')}")
        clients = [lasting, submit("mapreduce sam adhoc later 2 5")]
        wait(lambda: all(client.process.poll() is not None for client in clients), "the last job's end", 400)
        wait(lambda: all(app["state"] not in UNFINISHED and app["runningContainers"] <= 0 for app in cluster.apps()), "an idle cluster")


def run(home: Path, tool: Path) -> None:
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    shutil.copyfile(install.REAL / SCHEDULER_FILE, home / SCHEDULER_FILE)
    with cluster_in(home / "cluster", Layout(is_pair=True, nodes=mixes.NODES)) as cluster:
        cluster.start(home / SCHEDULER_FILE)
        play(cluster, tool, mixes.recording(home, PAUSES[0]))
        apps = [{key: app[key] for key in REPORTED} for app in cluster.apps()]
    (home / REAL_FILE).write_text(json.dumps({"apps": apps}, indent=1) + "\n")


def is_as_reported(own: Json, real: Json, failover: int) -> bool:
    """Of one that ended before the failover, the new ResourceManager has only the totals from before its AM's exit."""
    memory = own.get("totals", {}).get("memory_seconds", 0)
    has_totals = memory >= real["memorySeconds"] if real["finishedTime"] < failover else memory == real["memorySeconds"]
    return bool(has_totals and [own.get("submitted"), own.get("ended")] == [real["startedTime"], real["finishedTime"]])


def check(home: Path, tool: Path) -> bool:
    """Whether the gaps are marked, the nodes stay, and each application is recorded as the ResourceManager last had it."""
    if not (home / REAL_FILE).exists():
        run(home, tool)
    polls = [json.loads(line) for line in mixes.recording(home, PAUSES[0]).read_text().splitlines()[1:]]
    recorded: dict[str, Json] = {}
    for poll in polls:
        for app, change in poll.get("apps", {}).items():
            recorded.setdefault(app, {}).update(change)
    real = json.loads((home / REAL_FILE).read_text())["apps"]
    watches = [poll["watch"]["after"] for poll in polls if "watch" in poll]
    node_changes = sum("nodes" in poll for poll in polls[1:])
    failover = max(poll["watch"]["active_since"] for poll in polls if "watch" in poll)
    same = sum(is_as_reported(recorded.get(app["id"], {}), app, failover) for app in real)
    print(f"{NAME}: {same} of {len(real)} applications as reported; watches after {', '.join(watches)}; {node_changes} changes of nodes")
    return same == len(real) and watches == ["start", "start", "failover"] and not node_changes
