# With a minimum of 25%, the queue is split evenly among up to four users. A fifth has to wait for one of them.
nodes: {count: 10, memory: 10g, vcores: 10}
events:
  - {at: 0m, submit: {name: first, user: ann, containers: &work {count: 2000, memory: 1g, duration: 30s}}}
  - {at: 2m, submit: {name: second, user: bob, containers: *work}}
  - {at: 4m, submit: {name: third, user: eve, containers: *work}}
  - {at: 6m, submit: {name: fourth, user: sam, containers: *work}}
  - {at: 8m, submit: {name: fifth, user: zoe, containers: *work}}
until: 10m
expect:
  - {queue: default, user: ann, at: 1m59s, holds_at_least: 95%}
  # A user is served while at or under the limit, and so can pass it by a container or two.
  - {queue: default, user: ann, at: 3m59s, holds_at_least: 48%, holds_at_most: 52%}
  - {queue: default, user: ann, at: 5m59s, holds_at_least: 32%, holds_at_most: 36%}
  - {queue: default, user: ann, at: 7m59s, holds_at_least: 23%, holds_at_most: 27%}
  - {app: fifth, state: ACCEPTED, reason: partition-full}
