"""Seeded random cases of each kind, and the smaller cases that one can be cut down to."""

import copy
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from configs import USERS, Cluster

# A scenario in which `files` has the settings of each XML file.
Case = dict[str, Any]
CONFIG = "capacity-scheduler.xml"
RESERVATIONS = "yarn.resourcemanager.reservation-system."


def base(cluster: Cluster) -> Case:
    return {"files": {CONFIG: cluster.conf}, "set": cluster.site, "users": dict(USERS), "labels": cluster.labels, "nodes": cluster.nodes}


def submission(cluster: Cluster, number: int) -> dict[str, Any]:
    pick, user = cluster.pick, cluster.pick.choice(list(USERS))
    queues = [cluster.called(path) for path in cluster.leaves] + ["default", *(f"{path}.{user}" for path in cluster.creators)][not cluster.creators :]
    app = {"name": f"a{number}", "user": user, "queue": pick.choice(queues), "containers": [request(cluster) for _ in range(pick.choice([0, 1, 1, 1, 2]))]}
    extras: list[tuple[float, dict[str, Any]]] = [(0.3, {"am": {"memory": pick.choice([1500, 2048, 3072])}}), (0.15, {"priority": pick.randint(0, 5)}), (0.3 * len(cluster.labels), {"label": "ssd"}), (0.04, {"blacklist": ["node1"]})]
    return app | {key: value for probability, extra in extras if cluster.chance(probability) for key, value in extra.items()}


def request(cluster: Cluster) -> dict[str, Any]:
    pick = cluster.pick
    ask = {"count": pick.choice([1, 3, 8, 20, 40]), "memory": pick.choice([700, 1024, 2048, 2048, 3072, 4096, 7000]), "vcores": pick.choice([1, 1, 2, 3])}
    extras: list[tuple[float, dict[str, Any]]] = [
        (0.65, {"duration": pick.choice([3, 10, 25])}),
        (0.1, {"nodes": ["node1"], "relax_locality": cluster.chance(0.8)}),
        (0.4 * cluster.has_gpus, {"resources": {"yarn.io/gpu": 1}}),
    ]
    return ask | {key: value for probability, extra in extras if cluster.chance(probability) for key, value in extra.items()}


def config(cluster: Cluster) -> Case:
    case = base(cluster)
    for _ in range(cluster.pick.choice([0, 1, 1, 2])):
        case["files"][CONFIG] = cluster.edited(case["files"][CONFIG])
    return case


def refresh(cluster: Cluster) -> Case:
    case, new = base(cluster), cluster.conf
    events = [{"at": at, "submit": submission(cluster, at)} for at in range(cluster.pick.randint(0, 3))]
    for at in [6, 10, 14][: cluster.pick.choice([1, 1, 2, 3])]:
        is_revert = at > 6 and cluster.chance(0.2)
        case["files"][f"at-{at}.xml"] = new = cluster.conf if is_revert else cluster.edited(new)
        events += [{"at": at, "refresh": f"at-{at}.xml"}, {"at": at + 1, "submit": submission(cluster, at)}]
    return case | {"events": events, "until": 19, "trace": True}


def workload(cluster: Cluster) -> Case:
    pick, case = cluster.pick, base(cluster)
    times = sorted(pick.randint(0, 30) for _ in range(pick.randint(2, 7)))
    events = [{"at": at, "submit": submission(cluster, number)} for number, at in enumerate(times)]
    nodes = [f"node{number + 1}" for number in range(sum(group["count"] for group in cluster.nodes))]
    for node in pick.sample(nodes, min(len(nodes), pick.choice([0, 0, 1, 2]))):
        number, leaf = pick.randrange(len(times)), pick.choice(cluster.leaves or ["root"])
        others: list[dict[str, Any]] = [
            {"add_nodes": cluster.node_group()},
            {"remove_node": node},
            {"unhealthy": node},
            {"resize": node, "memory": pick.choice([4096, 24576]), "vcores": 8},
            {"kill": f"a{number}"},
            {"move": f"a{number}", "to": cluster.called(leaf)},
            {"release": f"a{number}", "count": 2},
            {"stop_queue": leaf},
            *[{"relabel": node, "label": pick.choice(["", "ssd"])}] * len(cluster.labels),
        ]
        events.append({"at": times[number] + pick.randint(1, 20)} | pick.choice(others))
    return case | {"events": sorted(events, key=lambda event: event["at"]), "until": 70, "trace": True}


def booking(cluster: Cluster) -> Case:
    """On a plain tree, since Hadoop starts on few others with a reservable queue."""
    pick, share = cluster.pick, cluster.pick.choice([30, 50, 80])
    cluster.conf = {key: value for key, value in cluster.conf.items() if key in ("resource-calculator", "maximum-am-resource-percent")}
    cluster.conf |= {"root.queues": "default,plan", "root.default.capacity": str(100 - share), "root.plan.capacity": str(share), "root.plan.reservable": "true"}
    cluster.site, cluster.labels, cluster.creators, cluster.leaves, cluster.has_gpus = {f"{RESERVATIONS}enable": "true"}, [], [], ["root.default", "root.plan"], False
    cluster.nodes = [cluster.node_group() | {"count": 4}]
    choices: dict[str, list[object]] = {
        "instantaneous-max-capacity": [25, 50],
        "average-capacity": [10, 30],
        "reservation-window": [20000, 60000],
        "reservation-move-on-expiry": ["false"],
        "user-limit-factor": [2, 4],
    }
    for key, values in choices.items():
        cluster.maybe(0.4, cluster.conf, f"root.plan.{key}", *values)
    cluster.maybe(0.15, cluster.conf, "root.plan.reservation-agent", "org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.GreedyReservationAgent")
    cluster.maybe(0.15, cluster.site, f"{RESERVATIONS}favor-early-allocation", "false")
    cluster.maybe(0.15, cluster.site, f"{RESERVATIONS}planfollower.time-step", 2000, "5s")
    if cluster.chance(0.2):
        cluster.site |= {"yarn.acl.enable": "true", "yarn.acl.reservation-enable": "true"}
        cluster.conf |= {"root.plan.acl_submit_reservations": "ann", "root.plan.acl_administer_reservations": pick.choice(["*", " bi"])}
    events: list[dict[str, Any]] = []
    for number in range(pick.randint(1, 5)):
        at, duration, gang = pick.randint(1, 15), pick.choice([5, 10, 17]), pick.choice([1, 2, 4])
        arrival, queue = at + pick.randint(0, 15), cluster.called("root.plan") if cluster.chance(0.3) else "root.plan" if cluster.release >= "3.3" else "plan"
        terms = {"name": f"b{number}", "user": pick.choice(["ann", "ann", "bob", "cat"]), "queue": queue, "arrival": arrival, "duration": duration, "gang": gang}
        containers = {"count": gang * pick.randint(1, 4) + cluster.chance(0.05), "memory": pick.choice([1024, 2048, 4096])}
        events.append({"at": at, "reserve": terms | {"deadline": arrival + duration + pick.choice([-1, 0, 0, 5, 20, 33]), "containers": containers}})
        app = submission(cluster, number) | ({"queue": queue, "reservation": f"b{number}"} if cluster.chance(0.7) else {})
        events.append({"at": max(at, arrival + pick.randint(-1, 6)), "submit": app})
    others: list[dict[str, Any]] = [{"refresh": CONFIG}, {"refresh": CONFIG}, {"add_nodes": cluster.node_group()}, {"remove_node": "node2"}]
    events += [{"at": pick.randint(5, 40)} | other for other in others if cluster.chance(0.4)]
    return base(cluster) | {"events": sorted(events, key=lambda event: event["at"]), "until": pick.randint(15, 80), "trace": True}


KINDS: dict[str, Callable[[Cluster], Case]] = {"config": config, "refresh": refresh, "workload": workload, "booking": booking}


def generate(kind: str, seed: int, release: str) -> Case:
    return KINDS[kind](Cluster(random.Random(f"{kind} {seed}"), release).build())


def write(case: Case, home: Path) -> Path:
    home.mkdir(parents=True, exist_ok=True)
    for name, settings in case["files"].items():
        rows = (f"  <property><name>yarn.scheduler.capacity.{key}</name><value>{escape(value)}</value></property>\n" for key, value in settings.items())
        (home / name).write_text(f"<configuration>\n{''.join(rows)}</configuration>\n")

    def text(key: str, value: Any) -> str:
        return "[\n" + ",\n".join(f"    {json.dumps(it)}" for it in value) + "\n  ]" if key == "events" else json.dumps(value)

    parts = (f'  "{key}": {text(key, value)}' for key, value in case.items() if key != "files" and value not in ([], {}))
    (home / "case.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")
    return home / "case.json"


def cuts(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """The place of each part that can go, the larger and the later first."""
    keys = list(value) if isinstance(value, dict) else list(range(len(value))) if isinstance(value, list) else []
    kept = ("at", "name", "submit", "files", "until", "trace", "count")
    yield from ((*path, key) for key in reversed(keys) if key not in kept and path != ("files",))
    for key in reversed(keys):
        yield from cuts(value[key], (*path, key))


def shrink(case: Case, still_differs: Callable[[Case], bool]) -> Case:
    """Takes out whatever the disagreement does not need. A key goes from every file at once."""

    def without(places: list[tuple[Any, ...]]) -> Case | None:
        smaller = copy.deepcopy(case)
        try:
            for *path, last in places:
                holder = smaller
                for key in path:
                    holder = holder[key]
                del holder[last]
        except (KeyError, IndexError):
            return None
        return smaller

    for place in sorted(cuts(case), key=lambda place: place[0] != "events" or len(place) > 2):
        places = [("files", name, place[2]) for name, settings in case["files"].items() if place[2] in settings] if place[0] == "files" else [place]
        if place[0] == "files" and place[2].endswith((".queues", ".capacity")) or not places:
            continue
        if (smaller := without(places)) and still_differs(smaller):
            case = smaller
    step = case.get("until", 0) // 2
    while step:
        if case["until"] >= step and still_differs(case | {"until": case["until"] - step}):
            case["until"] -= step
        else:
            step //= 2
    return case
