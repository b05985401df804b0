"""Seeded commands of `capsched edit`, each with what a fresh start on its result must show."""

from collections.abc import Callable
from dataclasses import dataclass, field

from configs import USERS, Cluster
from harness import within


@dataclass
class Edit:
    flags: list[str]
    # The queue that gets another path, and that path. A removed queue has none.
    goes: tuple[str, str | None] | None = None
    # Guarantees may change only in and below these queues.
    resized: list[str] = field(default_factory=list)
    # The part of another queue's guarantee, as it was before, that each of these queues must have.
    shares: dict[str, tuple[str, float]] = field(default_factory=dict)
    # A new leaf, and the one whose limits it must have.
    alike: tuple[str, str] | None = None
    # A user, and the leaf in which that user's jobs must be accepted when they name no queue.
    lands: tuple[str, str] | None = None

    def fate(self, path: str) -> str | None:
        if not self.goes or not within(path, [self.goes[0]]):
            return path
        return self.goes[1] and self.goes[1] + path.removeprefix(self.goes[0])


def parent_of(path: str) -> str:
    return path.rsplit(".", 1)[0]


def children(cluster: Cluster, parent: str) -> list[str]:
    return [f"{parent}.{name}" for name in cluster.conf.get(f"{parent}.queues", "").split(",") if name]


def parents(cluster: Cluster) -> list[str]:
    return [key.removesuffix(".queues") for key in cluster.conf if key.endswith(".queues")]


def any_queue(cluster: Cluster) -> str:
    return cluster.pick.choice([path for parent in parents(cluster) for path in children(cluster, parent)])


def any_leaf(cluster: Cluster) -> str:
    return cluster.pick.choice(cluster.leaves or ["root"])


def onboard(cluster: Cluster) -> Edit:
    model, percent, user = any_leaf(cluster), cluster.pick.choice([10, 15, 25]), cluster.pick.choice(list(USERS))
    parent, who = parent_of(model), f"u:{user}" if cluster.chance(0.6) else f"g:{USERS[user][0]}"
    path = f"{parent}.new"
    flags = ["--add", f"{path}={percent}", "--like", model, "--allow", who, "--map", who]
    # A mapping of one user stays ahead of a new one for a group.
    has_own = who[0] == "g" and any(f"u:{user}:" in value or f'"{user}"' in value for value in cluster.conf.values())
    return Edit(flags, resized=children(cluster, parent), shares={path: (parent, percent / 100)}, alike=(path, model), lands=None if has_own else (user, path))


def remove(cluster: Cluster) -> Edit:
    path = any_queue(cluster)
    siblings = [it for it in children(cluster, parent_of(path)) if it != path]
    heirs = [cluster.pick.choice(siblings)] if siblings and cluster.chance(0.5) else []
    return Edit(["--remove", path, *(["--to", *heirs] if heirs else [])], goes=(path, None), resized=heirs or siblings)


def rename(cluster: Cluster) -> Edit:
    path = any_queue(cluster)
    return Edit(["--rename", f"{path}=new"], goes=(path, f"{parent_of(path)}.new"))


def move(cluster: Cluster) -> Edit:
    path = any_queue(cluster)
    home = cluster.pick.choice([it for it in parents(cluster) if it != parent_of(path) and not within(it, [path])] + ["root.new"])
    return Edit(["--move", f"{path}={home}"], goes=(path, f"{home}.{path.rsplit('.', 1)[1]}"))


def split(cluster: Cluster) -> Edit:
    path, first = any_leaf(cluster), cluster.pick.choice([50, 60, 75])
    parent, name = path.rsplit(".", 1) if cluster.chance(0.3) else (path, "one")
    shares = {f"{parent}.{name}": (path, first / 100), f"{parent}.two": (path, 1 - first / 100)}
    return Edit(["--split", f"{path}={name}:{first},two:{100 - first}"], goes=(path, f"{parent}.{name}"), resized=[path], shares=shares)


def migrate(cluster: Cluster) -> Edit:
    forms = ["percentages"] * (cluster.mode != "percent") + ["weights"] * (cluster.mode != "weight" and cluster.release >= "3.4")
    forms += ["json-mappings"] * ("queue-mappings" in cluster.conf and cluster.release >= "3.4")
    return Edit(["--migrate", cluster.pick.choice(forms)] if forms else [])


KINDS: list[Callable[[Cluster], Edit]] = [onboard, remove, rename, move, split, migrate, migrate]
