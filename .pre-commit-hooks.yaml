- id: capsched
  name: capsched
  description: Checks capacity-scheduler.xml, with capsched built from source.
  entry: capsched check --force-exclude
  language: rust
  files: &files (^|/)((capacity-scheduler|yarn-site|resource-types)\.xml|capsched\.toml|capsched-baseline\.json)$
  require_serial: true

- id: capsched-system
  name: capsched
  description: Checks capacity-scheduler.xml, with the capsched on PATH.
  entry: capsched check --force-exclude
  language: system
  files: *files
  require_serial: true

- id: capsched-test
  name: capsched test
  description: Runs the scenarios that have expectations, with capsched built from source.
  entry: capsched test
  language: rust
  files: &played \.(xml|ya?ml|json)$|(^|/)capsched\.toml$
  pass_filenames: false

- id: capsched-test-system
  name: capsched test
  description: Runs the scenarios that have expectations, with the capsched on PATH.
  entry: capsched test
  language: system
  files: *played
  pass_filenames: false
