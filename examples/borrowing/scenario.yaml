# etl borrows the whole idle cluster. When adhoc wakes up, preemption gives it its 40% back.
# Try it without: --set yarn.resourcemanager.scheduler.monitor.enable=false
site: yarn-site.xml
nodes: {count: 10, memory: 16g, vcores: 16}
events:
  - submit:
      name: nightly
      user: ann
      queue: etl
      am: {memory: 2g}
      containers: {count: 120, memory: 2g, duration: 10m}
  - at: 2m
    submit:
      name: report
      user: sam
      queue: adhoc
      am: {memory: 2g}
      containers: {count: 40, memory: 2g, duration: 3m}
until: 30m
expect:
  - {name: etl borrows what is idle, queue: etl, at: 1m, holds_at_least: 100%}
  - {app: report, lands_in: adhoc, starts_within: 60s}
  - {name: adhoc gets its share back, queue: adhoc, at: 4m, holds_at_least: 35%}
  - {name: etl keeps its guarantee, queue: etl, at: 4m, holds_at_least: 60%}
