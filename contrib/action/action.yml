name: crashmatch
description: >-
  Comments on a new issue with its likely duplicates, and on a red pull request with whose fault
  each failure is.

inputs:
  token:
    description: Needs write access to issues and pull requests, and read access to the rest.
    default: ${{ github.token }}
  post:
    description: Set to true to comment. Otherwise the comment is printed in the job's log.
    default: "false"
  options:
    description: More lines for the `github` section of the configuration.
    default: ""
  program:
    description: The path of a crashmatch that the runner already has. Otherwise one is built.
    default: ""

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/plan" >>"$GITHUB_OUTPUT"'
    - id: program
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crashmatch-program
        key: ${{ steps.plan.outputs.program-key }}
    - if: inputs.program == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" "$RUNNER_TEMP/crashmatch-program"'
    - if: >-
        inputs.program == '' && steps.program.outputs.cache-hit != 'true' &&
        steps.plan.outputs.may-save == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crashmatch-program
        key: ${{ steps.plan.outputs.program-key }}
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/crashmatch-state
        key: crashmatch-state-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: crashmatch-state-
    - shell: bash
      run: >-
        "$GITHUB_ACTION_PATH/run" "${INPUT_PROGRAM:-$RUNNER_TEMP/crashmatch-program/crashmatch}"
        "$RUNNER_TEMP/crashmatch-state"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_PROGRAM: ${{ inputs.program }}
    - if: always() && steps.plan.outputs.may-save == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/crashmatch-state
        key: crashmatch-state-${{ github.run_id }}-${{ github.run_attempt }}
