name: capsched
description: Checks Hadoop YARN's capacity-scheduler.xml, and annotates the lines at fault, or plans a change to it.

inputs:
  mode:
    description: check, or plan to write what a pull request would do to the job summary.
    default: check
  since:
    description: In plan mode, the revision to compare with.
    default: ${{ github.event.pull_request.base.sha }}
  paths:
    description: Files or directories to check, one on each line.
    default: .
  hadoop:
    description: The Hadoop release, or several with commas, of which a plan takes the first. Without it, capsched.toml decides.
  fail-on:
    description: The least severity that fails the job (note, warning or error). Without it, capsched.toml decides.

runs:
  using: composite
  steps:
    # From the action's own directory, so that the repository under check cannot steer the build.
    - name: Build capsched
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --quiet --path . --root "$RUNNER_TEMP/capsched"
    # Inputs come in as variables, so that their text is never run.
    - name: Plan
      if: inputs.mode != 'check'
      shell: bash
      env:
        CAPSCHED_MODE: ${{ inputs.mode }}
        CAPSCHED_SINCE: ${{ inputs.since }}
        CAPSCHED_PATHS: ${{ inputs.paths }}
        CAPSCHED_HADOOP: ${{ inputs.hadoop }}
        CAPSCHED_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        if [[ $CAPSCHED_MODE != plan || -z $CAPSCHED_SINCE ]]; then
          echo "::error::mode is check or plan, and outside a pull request plan needs since"
          exit 2
        fi
        worst=0
        while IFS= read -r path; do
          if [[ -z $path ]]; then continue; fi
          "$RUNNER_TEMP/capsched/bin/capsched" plan --format markdown "--since=$CAPSCHED_SINCE" \
            ${CAPSCHED_HADOOP:+"--hadoop=${CAPSCHED_HADOOP%%,*}"} ${CAPSCHED_FAIL_ON:+"--fail-on=$CAPSCHED_FAIL_ON"} \
            -- "$path" >>"$GITHUB_STEP_SUMMARY" </dev/null || worst=$(($? > worst ? $? : worst))
        done <<<"$CAPSCHED_PATHS"
        exit "$worst"
    - name: Check
      if: inputs.mode == 'check'
      shell: bash
      env:
        CAPSCHED_PATHS: ${{ inputs.paths }}
        CAPSCHED_HADOOP: ${{ inputs.hadoop }}
        CAPSCHED_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<<"$CAPSCHED_PATHS"
        "$RUNNER_TEMP/capsched/bin/capsched" check --format github \
          ${CAPSCHED_HADOOP:+"--hadoop=$CAPSCHED_HADOOP"} ${CAPSCHED_FAIL_ON:+"--fail-on=$CAPSCHED_FAIL_ON"} \
          -- "${paths[@]}"
