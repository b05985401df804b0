# AMs may take 10% of the queue, which has room for one of 2 GB. Jobs run one at a time on a mostly idle cluster.
# Try a larger share: --against examples/am-share/larger.xml
nodes: {count: 3, memory: 8g, vcores: 8}
events:
  - repeat: 4
    every: 10s
    submit:
      name: job
      user: ann
      am: {memory: 2g}
      containers: {count: 2, memory: 2g, duration: 2m}
until: 10m
expect:
  - {app: job-1, starts_within: 5s}
  - {app: job-2, at: 1m, state: ACCEPTED, reason: queue-am-limit}
  - {name: the cluster is mostly idle, queue: default, at: 1m, holds_at_most: 25%}
  - {app: job, state: FINISHED}
