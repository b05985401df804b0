"""Seeded small clusters that are busy and soundly configured, and the known changes that break them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from harness import Json

Settings = dict[str, str]
PREFIX = "yarn.scheduler.capacity."
MONITOR = "yarn.resourcemanager.scheduler.monitor.enable"
LABEL = "ssd"
KINDS = ["capacity", "maximum", "am-share", "user-limit-factor", "minimum-user-limit-percent", "ordering", "preemption"]
NAMES = ["etl", "adhoc", "reports", "ml", "ingest", "search", "billing", "dev", "ads", "audit", "feeds", "qa", "ops"]
USERS = ["ann", "bob", "cat", "dan", "eve", "fay", "gus"]
# Applications arrive for this many seconds.
ARRIVALS = 1200


@dataclass
class Queue:
    path: str
    # By partition: its percentage of its parent, and its part of the whole.
    percent: dict[str, int]
    part: dict[str, float]
    # The partition that a leaf's applications ask for.
    label: str = ""
    children: list["Queue"] = field(default_factory=list)

    def families(self) -> Iterator[tuple["Queue", "Queue"]]:
        """Each queue below it, after its parent."""
        for child in self.children:
            yield self, child
            yield from child.families()

    def key(self, name: str, label: str = "") -> str:
        return f"{PREFIX}{self.path}.{f'accessible-node-labels.{label}.' if label else ''}{name}"


def split(dice: Random, count: int) -> list[int]:
    """Percentages in steps of 5, none under 15."""
    shares = [15] * count
    eager = [dice.random() ** 2 + 0.05 for _ in shares]
    while sum(shares) < 100:
        shares[dice.choices(range(count), eager)[0]] += 5
    return shares


class Cluster:
    def __init__(self, dice: Random):
        self.dice = dice
        self.mode, is_labelled = dice.choices([("percent", False), ("weight", False), ("absolute", False), ("percent", True)], [5, 3, 1, 1])[0]
        size = {"memory": dice.choice([16, 24, 32]) * 1024, "vcores": 16}
        self.nodes: list[Json] = [{"count": dice.randint(8, 16)} | size]
        if is_labelled:
            self.nodes.append({"count": dice.randint(5, 8), "label": LABEL} | size)
        self.memory = {group.get("label", ""): group["count"] * group["memory"] for group in self.nodes}
        self.root = Queue("root", dict.fromkeys(self.memory, 100), dict.fromkeys(self.memory, 1.0))
        names = iter(dice.sample(NAMES, len(NAMES)))
        self.grow(self.root, dice.randint(2, 4), names)
        for top in dice.sample(self.root.children, dice.randint(len(self.root.children) == 2, 2)):
            self.grow(top, dice.randint(2, 3), names)
        self.leaves = [queue for _, queue in self.root.families() if not queue.children]
        for leaf in dice.sample(self.leaves, 2) if is_labelled else []:
            leaf.label = LABEL
        self.sound = self.settings()
        self.events = sorted((event for leaf in self.leaves for event in self.work(leaf)), key=lambda event: event["at"])

    def grow(self, parent: Queue, count: int, names: Iterator[str]) -> None:
        shares = {label: split(self.dice, count) for label in self.memory}
        for number in range(count):
            percent = {label: own[number] for label, own in shares.items()}
            part = {label: parent.part[label] * percent[label] / 100 for label in percent}
            parent.children.append(Queue(f"{parent.path}.{next(names)}", percent, part))

    def absolute(self, part: float) -> str:
        return f"[memory={int(part * self.memory[''])},vcores={int(part * self.nodes[0]['count'] * self.nodes[0]['vcores'])}]"

    def capacity(self, parent: Queue, percent: int) -> str:
        if self.mode == "absolute":
            return self.absolute(parent.part[""] * percent / 100)
        return f"{percent}w" if self.mode == "weight" else str(percent)

    def settings(self) -> Settings:
        dice = self.dice
        values = {MONITOR: dice.choice(["true", "false"])}
        if LABEL in self.memory:
            values |= {"yarn.node-labels.enabled": "true", self.root.key("capacity", LABEL): "100"}
        for parent, queue in self.root.families():
            values[parent.key("queues")] = ",".join(child.path.rpartition(".")[2] for child in parent.children)
            values |= {queue.key("capacity", label): self.capacity(parent, percent) for label, percent in queue.percent.items()}
            if self.mode != "absolute" and dice.random() < 0.3:
                values[queue.key("maximum-capacity")] = str(min(100, queue.percent[""] + dice.choice([30, 40, 50])))
        for leaf in self.leaves:
            values[leaf.key("user-limit-factor")] = str(dice.choice([2, 3, 4, 5]))
            values[leaf.key("minimum-user-limit-percent")] = str(dice.choice([25, 25, 50, 100]))
            values[leaf.key("maximum-am-resource-percent")] = str(dice.choice([0.3, 0.4, 0.5]))
            values[leaf.key("ordering-policy")] = dice.choice(["fifo", "fair"])
        return values

    def work(self, leaf: Queue) -> Iterator[Json]:
        """Small jobs, large ones or both, which together ask for about the leaf's guarantee."""
        dice = self.dice
        users = dice.sample(USERS, dice.randint(1, 4))
        sizes = dice.choice([[1], [1], [1, 1, 1, 10], [1, 1, 1, 10], [1, 3]])
        count = dice.randint(5, 9) if sizes == [1, 3] else dice.randint(10, 20)
        jobs = [dice.choice(sizes) * dice.uniform(0.5, 1.5) for _ in range(count)]
        total = leaf.part[leaf.label] * self.memory[leaf.label] * ARRIVALS * dice.uniform(0.5, 1.15)
        for number, job in enumerate(jobs, 1):
            memory, seconds = dice.choice([1024, 2048, 2048, 4096]), dice.randint(30, 90) * (1 if job < 1.5 else 3)
            request = {"count": max(1, round(total * job / sum(jobs) / memory / seconds)), "memory": memory, "duration": seconds}
            name = leaf.path.rpartition(".")[2]
            submit = {"name": f"{name}{number}", "user": dice.choice(users), "queue": name, "containers": [request]}
            yield {"at": dice.randrange(ARRIVALS), "submit": submit | ({"label": leaf.label} if leaf.label else {})}

    def breakage(self, kind: str) -> Settings:
        """What one careless edit of this kind sets. It may be what is set already."""
        dice = self.dice
        parent, leaf = dice.choice([(parent, queue) for parent, queue in self.root.families() if not queue.children])
        percent = leaf.percent[leaf.label]
        if kind == "capacity":
            less = max(1, percent // dice.choice([3, 5, 10]))
            other = dice.choice([child for child in parent.children if child is not leaf])
            shares = [(leaf, less)] + ([] if self.mode == "weight" else [(other, other.percent[leaf.label] + percent - less)])
            return {queue.key("capacity", leaf.label): self.capacity(parent, share) for queue, share in shares}
        if kind == "maximum":
            return {leaf.key("maximum-capacity", leaf.label): self.capacity(parent, percent).removesuffix("w")}
        if kind == "am-share":
            return {leaf.key("maximum-am-resource-percent"): dice.choice(["0.001", "0.01", "0.02"])}
        if kind == "user-limit-factor":
            return {leaf.key(kind): dice.choice(["0.25", "0.5", "1"])}
        if kind == "minimum-user-limit-percent":
            return {leaf.key(kind): "10" if self.sound[leaf.key(kind)] == "100" else "100"}
        if kind == "ordering":
            return {leaf.key("ordering-policy"): "fair" if self.sound[leaf.key("ordering-policy")] == "fifo" else "fifo"}
        return dice.choice([{MONITOR: "false"}, {MONITOR: "false"}, {leaf.key("disable_preemption"): "true"}])
