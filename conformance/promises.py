"""A scenario's `expect` entries, made from one run and judged on another. Nothing here asks capsched."""

import math
from random import Random

from harness import Json

PERCENTILES = [50, 90, 95, 99]
MOMENTS = {"wait": "started_at", "starts": "started_at", "finish": "finished_at", "finishes": "finished_at"}
SUBJECTS = {"queue": "queue", "user": "user", "app": "name"}


def measure(subject: str, name: str, claim: str, events: list[Json], answer: Json) -> float:
    """The figure that a claim bounds. What has not happened by the end takes for ever."""
    told = {app["name"]: app for app in answer["apps"]}
    own = [(event["at"], told[event["submit"]["name"]]) for event in events if event["submit"][SUBJECTS[subject]] == name]
    if claim == "preempted_at_most":
        # An AM does not count its own container, but each loss of that shows as one more AM.
        masters = [row["app"] for row in answer["allocations"] if row["am"]]
        return sum(app.get("preempted", 0) + max(0, masters.count(app["name"]) - 1) for _, app in own)
    moment, _, rank = claim.partition("_")
    times = sorted(math.inf if app.get(MOMENTS[moment]) is None else app[MOMENTS[moment]] - at for at, app in own)
    percent = 100 if rank == "within" else int(rank[1:])
    return times[math.ceil(len(times) * percent / 100) - 1]


def derive(dice: Random, events: list[Json], answer: Json) -> list[Json]:
    """Something for each queue, and now and then for a user or an application. Every application must have finished."""
    submissions = [event["submit"] for event in events]
    wanted = []
    for queue in sorted({submit["queue"] for submit in submissions}):
        moments = dice.choice([["wait"], ["finish"], ["finish"], ["wait", "finish"]])
        wanted += [("queue", queue, f"{moment}_p{dice.choice(PERCENTILES)}") for moment in moments]
    for subject, claim in [("app", "finishes_within"), ("app", "starts_within"), ("user", "starts_within"), ("queue", "preempted_at_most")]:
        if dice.random() < 0.3:
            wanted.append((subject, dice.choice(submissions)[SUBJECTS[subject]], claim))
    slack = dice.choice([1.15, 1.25, 1.5])
    return [{subject: name, claim: math.ceil(measure(subject, name, claim, events, answer) * slack) + 15} for subject, name, claim in wanted]


def unkept(expect: list[Json], events: list[Json], answer: Json) -> list[str]:
    """Each promise that an answer breaks, with its figure."""
    if not answer.get("loaded") or "crashed" in answer or "reference_fault" in answer:
        return [f"it does not run: {answer.get('error') or answer.get('crashed') or answer.get('reference_fault')}"]
    faults = []
    for entry in expect:
        (subject, name), (claim, bound) = entry.items()
        if (actual := measure(subject, name, claim, events, answer)) > bound:
            faults.append(f"{claim} of {name} is {actual}, over {bound}")
    return faults
