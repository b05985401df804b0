"""The conf directory of each host of a real cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape

RM = "yarn.resourcemanager."
NM = "yarn.nodemanager."
GROUPS = "ann=staff,etl;bob=bi,etl;sam=analysts;root=root"
LIGHT = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --add-opens=java.base/java.lang=ALL-UNNAMED"
LOG4J = """log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
"""


@dataclass
class Layout:
    """What a cluster is made of."""

    release: str = "3.4"
    is_pair: bool = False
    nodes: int = 0
    # A configuration store: zk, fs, leveldb or memory.
    store: str = ""
    # Laid over every host's yarn-site.xml.
    site: dict[str, str] = field(default_factory=dict)

    @property
    def managers(self) -> list[str]:
        return ["rm1", "rm2"] if self.is_pair else ["rm1"]

    @property
    def workers(self) -> list[str]:
        return [f"nm{number}" for number in range(1, self.nodes + 1)]


def xml(settings: Mapping[str, str]) -> str:
    rows = (f"  <property><name>{key}</name><value>{escape(value)}</value></property>\n" for key, value in settings.items())
    return f"<configuration>\n{''.join(rows)}</configuration>\n"


def address(host: str) -> str:
    """Each daemon has a loopback address of its own, and so keeps Hadoop's usual ports."""
    return f"127.0.{1 if host.startswith('rm') else 2}.{host[2:]}"


def url(manager: str) -> str:
    return f"http://{address(manager)}:8088"


def manager_settings(home: Path, layout: Layout) -> dict[str, str]:
    site = {
        RM + "recovery.enabled": "true",
        RM + "store.class": "org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore",
        RM + "fs.state-store.uri": f"file://{home}/state",
        RM + "connect.retry-interval.ms": "500",
        # A job that has to begin again counts as lost.
        RM + "am.max-attempts": "1",
        "yarn.client.failover-sleep-base-ms": "100",
        "yarn.client.failover-sleep-max-ms": "500",
        "yarn.node-labels.enabled": "true",
        "yarn.node-labels.fs-store.root-dir": f"file://{home}/labels",
        "yarn.node-attribute.fs-store.root-dir": f"file://{home}/attributes",
    }
    if layout.is_pair:
        site |= {RM + "ha.enabled": "true", RM + "ha.automatic-failover.enabled": "false", RM + "cluster-id": "pair"}
        site |= {RM + "ha.rm-ids": ",".join(layout.managers)}
        for name in layout.managers:
            site |= {f"{RM}hostname.{name}": address(name), f"{RM}webapp.address.{name}": f"{address(name)}:8088"}
    else:
        site |= {RM + "hostname": address("rm1")}
    if layout.store:
        site |= {"yarn.scheduler.configuration.store.class": layout.store}
        site |= {"yarn.scheduler.configuration.fs.path": f"file://{home}/scheduler-conf"}
        site |= {"hadoop.zk.address": "127.0.0.1:2181"}
    return site


def job_settings(home: Path, jars: Path) -> dict[str, str]:
    """The nodes claim more memory than the machine has, so nothing holds containers to their sizes."""
    return {
        NM + "resource.memory-mb": "8192",
        NM + "resource.cpu-vcores": "8",
        NM + "pmem-check-enabled": "false",
        NM + "vmem-check-enabled": "false",
        NM + "container-monitor.enabled": "false",
        NM + "disk-health-checker.enable": "false",
        NM + "aux-services": "mapreduce_shuffle",
        NM + "env-whitelist": "JAVA_HOME,PATH,LANG,SPARK_LOCAL_IP,JAVA_TOOL_OPTIONS",
        "yarn.application.classpath": f"{home}/client/conf,{jars}/*,{jars}/shell/*",
    }


def own_settings(home: Path, host: str, layout: Layout) -> dict[str, str]:
    if host in layout.workers:
        ports = {"address": 8041, "localizer.address": 8040, "webapp.address": 8042}
        site = {NM + key: f"{address(host)}:{port}" for key, port in ports.items()}
        return site | {NM + "local-dirs": f"{home}/{host}/local", NM + "log-dirs": f"{home}/{host}/logs"}
    if host in layout.managers:
        site = {"yarn.scheduler.configuration.leveldb-store.path": f"{home}/{host}/leveldb"}
        return site | ({RM + "ha.id": host} if layout.is_pair else {})
    return {}


def write(home: Path, host: str, layout: Layout, jars: Path) -> None:
    conf = home / host / "conf"
    conf.mkdir(parents=True, exist_ok=True)
    core = {"fs.defaultFS": "file:///", "hadoop.tmp.dir": f"{home}/{host}/tmp", "hadoop.http.staticuser.user": "root"}
    core |= {"hadoop.user.group.static.mapping.overrides": GROUPS}
    if host == "operator":
        # A connection that is kept would be to a ResourceManager that has been restarted since.
        core |= {"ipc.client.connection.maxidletime": "0"}
    site = manager_settings(home, layout) | (job_settings(home, jars) if layout.nodes else {})
    mapreduce = {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": f"{home}/client/conf,{jars}/*",
        # The shuffle binds every address, so the nodes cannot share its port.
        "mapreduce.shuffle.port": "0",
        "yarn.app.mapreduce.am.command-opts": f"-Xmx160m {LIGHT}",
        "mapreduce.task.io.sort.mb": "4",
    }
    for task in ["map", "reduce"]:
        mapreduce |= {f"mapreduce.{task}.java.opts": f"-Xmx96m {LIGHT}", f"mapreduce.{task}.speculative": "false"}
    (conf / "core-site.xml").write_text(xml(core))
    (conf / "yarn-site.xml").write_text(xml(site | own_settings(home, host, layout) | layout.site))
    (conf / "mapred-site.xml").write_text(xml(mapreduce))
    (conf / "log4j.properties").write_text(LOG4J.replace("INFO", "WARN") if host == "operator" else LOG4J)
