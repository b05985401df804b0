"""Where capsched's output differs from one of Hadoop's answers."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

WORDING = {"diagnostics", "error", "seconds"}
PERCENT_TOLERANCE = 0.01


def difference(want: Any, got: Any, at: str = "") -> str | None:
    """The first place where `got` lacks or contradicts something in `want`."""
    if at.endswith(".request_refused"):
        return None if got else f"{at}: Hadoop refuses the request"
    if isinstance(want, dict) and isinstance(got, dict):
        pairs = [(f"{at}.{key or '(default)'}", value, got.get(key)) for key, value in want.items() if key not in WORDING]
    elif isinstance(want, list) and isinstance(got, list):
        if len(want) != len(got):
            return f"{at}: Hadoop has {len(want)} entries, capsched {len(got)}"
        names = [w.get("path", w.get("name", i)) if isinstance(w, dict) else i for i, w in enumerate(want)]
        pairs = [(f"{at}[{name}]", w, g) for name, w, g in zip(names, want, got)]
    else:
        close = isinstance(want, float) and isinstance(got, (int, float)) and abs(want - got) <= PERCENT_TOLERANCE
        return None if close or want == got else f"{at}: Hadoop {want!r:.80}, capsched {got!r:.80}"
    return next(filter(None, (difference(w, g, where) for where, w, g in pairs)), None)


def as_recorded(release: str, command: str) -> list[str]:
    """The reference schedules on heartbeats, even where the release by default does not."""
    is_default = release.startswith("3.5") and command in ("simulate", "explain", "test", "recommend")
    return ["--set=yarn.scheduler.capacity.schedule-asynchronously.enable=false"] if is_default else []


def ask(tool: Path, root: Path, answer: dict, command: str) -> dict:
    nodes = ["--nodes", "10x64g:16"] if command == "show" and answer["case"].endswith(".xml") else []
    argv = [tool, command, answer["case"], *nodes, *as_recorded(answer["hadoop"], command), "--hadoop", answer["hadoop"], "--format", "json"]
    try:
        return json.loads(subprocess.run(argv, cwd=root, capture_output=True, timeout=20).stdout)
    except (subprocess.TimeoutExpired, ValueError):
        return {}


def is_modelled(answer: dict, aspect: str) -> bool:
    """Of 2.7, what becomes of applications is not."""
    return not answer["hadoop"].startswith("2.7.") or aspect == "requests" or not answer["apps"]


def judge(tool: Path, root: Path, answer: dict) -> Iterator[tuple[str, str | None]]:
    if "loaded" not in answer:
        got = ask(tool, root, answer, "cgroup")
        if "error" in answer:
            yield "cgroup", None if got.get("error") else "the NodeManager refuses this"
        else:
            same = all(answer[key] == got.get(key) for key in ("node_vcores", "parent", "container"))
            yield "cgroup", None if same else f"Hadoop {answer['parent']} {answer['container']}, capsched {got}"
        return
    checked = (ask(tool, root, answer, "check").get("files") or [{}])[0]
    yield "verdict", difference(answer["loaded"], checked.get("loads"), "loads")
    if "queues" not in answer:
        return
    if not answer["apps"] and not answer["requests"]:
        yield "limits", difference(answer["queues"], ask(tool, root, answer, "show").get("queues"), "queues")
        return
    got = ask(tool, root, answer, "simulate")
    for aspect, key in (("requests", "requests"), ("apps", "apps"), ("usage", "queues"), ("trace", "allocations"), ("placing", "reservations")):
        if answer.get(key) and is_modelled(answer, aspect):
            yield aspect, difference(answer[key], got.get(key), key)
