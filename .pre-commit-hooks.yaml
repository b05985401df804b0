# A cluster may read a file of any name or kind, so each hook is given all that changed, and capsched picks. They also
# run when nothing is given, since pre-commit does not name deleted files.
- id: capsched
  name: capsched
  description: Checks each cluster that reads a changed file, with capsched built from source.
  entry: capsched check --changed
  language: rust
  types: []
  always_run: true
  require_serial: true

- id: capsched-system
  name: capsched
  description: Checks each cluster that reads a changed file, with the capsched on PATH.
  entry: capsched check --changed
  language: system
  types: []
  always_run: true
  require_serial: true

- id: capsched-test
  name: capsched test
  description: Runs each scenario that reads a changed file, with capsched built from source.
  entry: capsched test --changed
  language: rust
  types: []
  always_run: true
  require_serial: true

- id: capsched-test-system
  name: capsched test
  description: Runs each scenario that reads a changed file, with the capsched on PATH.
  entry: capsched test --changed
  language: system
  types: []
  always_run: true
  require_serial: true
