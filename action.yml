name: capsched
description: Checks Hadoop YARN's capacity-scheduler.xml and annotates the lines at fault, plans a change to it, or tests its promises.

inputs:
  mode:
    description: check; plan, to write what a pull request would do to the job summary; or test, to run the scenarios.
    default: check
  since:
    description: In plan mode, the revision to compare with.
    default: ${{ github.event.pull_request.base.sha }}
  paths:
    description: Files or directories to cover, one on each line.
    default: .
  hadoop:
    description: The Hadoop release, or several with commas, of which a plan takes the first. Without it, capsched.toml decides.
  fail-on:
    description: For check and plan, the least severity that fails the job (note, warning or error). Without it, capsched.toml decides.

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      run: '"$GITHUB_ACTION_PATH/release/action" key >>"$GITHUB_OUTPUT"'
    - name: Restore capsched
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/capsched
        key: ${{ steps.build.outputs.key }}
    # From the action's own directory, so that the repository under check cannot steer the build.
    - name: Build capsched
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --quiet --path . --root "$RUNNER_TEMP/capsched"
    # Now and not at the end of the job, when nothing is saved if the gate has failed.
    - name: Save capsched
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/capsched
        key: ${{ steps.build.outputs.key }}
    # Inputs come in as variables, so that their text is never run.
    - name: Run capsched
      shell: bash
      env:
        CAPSCHED_MODE: ${{ inputs.mode }}
        CAPSCHED_SINCE: ${{ inputs.since }}
        CAPSCHED_PATHS: ${{ inputs.paths }}
        CAPSCHED_HADOOP: ${{ inputs.hadoop }}
        CAPSCHED_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/release/action" run'
