"""Carries out the steps of a plan on the reference while applications run, and judges what came of it."""

import json
from pathlib import Path
from typing import Any

from harness import Json, within

SCENARIOS = ["fresh", "direct", "stepwise"]
# Figures that follow what runs, or the order in which things came about.
TRANSIENT = {"am_limit", "user_am_limit"}


def write(home: Path, cluster: Json, plan: Json, running: list[tuple[Json, str]]) -> list[Path]:
    """`home` has old.xml, new.xml and the steps. Each running application is a submission and the path of its queue."""
    apps = {submission["name"]: path for submission, path in running}
    events: list[Json] = [{"at": 0, "submit": submission} for submission, _ in running]
    at = 5
    for step in plan["steps"]:
        events += [{"at": at, "refresh": step["file"]}] * (step["action"] == "refresh")
        events += [{"at": at + 2, "kill": name} for name, path in apps.items() if within(path, step["wait_for"])]
        apps, at = {name: path for name, path in apps.items() if not within(path, step["wait_for"])}, at + 5
    plan["survivors"] = list(apps.values())
    scenarios: list[Json] = [
        {"config": "new.xml"},
        {"config": "old.xml", "events": [{"at": 0, "refresh": "new.xml"}], "until": 1},
        {"config": "old.xml", "events": events + [{"at": at, "kill": name} for name in apps], "until": at + 4},
    ]
    for name, scenario in zip(SCENARIOS, scenarios):
        (home / f"{name}.json").write_text(json.dumps(cluster | scenario))
    return [home / f"{name}.json" for name in SCENARIOS]


def lasting(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: lasting(inner) for key, inner in value.items() if key not in TRANSIENT}
    return value


def differs(key: str, ours: Any, theirs: Any) -> bool:
    """A count of applications may be off by the last bit of a share."""
    is_count = key.startswith("max_applications") and ours and theirs
    return bool(abs(ours - theirs) > 1 if is_count else ours != theirs)


def judge(plan: Json, fresh: Json, direct: Json, stepwise: Json) -> str:
    """The outcome, which begins with FAULT if it is one."""
    accepted = direct["requests"][0]["accepted"] if direct["loaded"] else None
    if (plan["refresh"]["accepted"], plan["restart"]["accepted"]) != (accepted, fresh["loaded"]):
        return f"FAULT: Hadoop's verdicts are {accepted} and {fresh['loaded']}"
    if not (direct["loaded"] and fresh["loaded"]):
        return "a side does not start"
    refreshes = [request for request in stepwise["requests"] if request["kind"] == "refresh"]
    if refused := [request["error"] for request in refreshes if not request["accepted"]]:
        return f"FAULT: a step is refused: {refused[0]}"
    if plan["needs_restart"]:
        return "needs a restart"
    got, wanted = ({queue["path"]: lasting(queue) for queue in answer["queues"]} for answer in (stepwise, fresh))
    if orphaned := [path for path in plan["survivors"] if not got.get(path, {}).get("leaf")]:
        return f"FAULT: {orphaned[0]} goes without a wait"
    # A parent without children creates its own, and those outlive their applications.
    creators = {path for path, queue in wanted.items() if not queue["leaf"]} - {path.rpartition(".")[0] for path in wanted}
    for path in sorted(wanted.keys() | {path for path in got if not within(path, list(creators))}):
        ours, theirs = got.get(path, {}), wanted.get(path, {})
        if keys := [key for key in ours.keys() | theirs.keys() if differs(key, ours.get(key), theirs.get(key))]:
            return f"FAULT: {path} ends with {keys[0]} {ours.get(keys[0])}, not {theirs.get(keys[0])}"
    return f"steps: {len(refreshes)}"
