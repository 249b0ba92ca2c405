name: proofcheck
description: Check the mathematics in notes and proof files, and annotate the slips.
inputs:
  paths:
    description: Files and folders, one a line. By default, those of the settings.
    default: ""
  format:
    description: github, text, json, junit or sarif.
    default: github
  output:
    description: A file to write the report to, instead of the log.
    default: ""
  strict:
    description: Whether unknown and skipped steps fail a document, as true or false.
    default: ""
  min-coverage:
    description: The least percentage of steps that must be decided.
    default: ""
  baseline:
    description: A file of accepted findings.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  python-version:
    description: The Python that runs proofcheck.
    default: "3.12"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install proofcheck
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps modules in the repository that is being checked from being imported.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/proofcheck"
        "$RUNNER_TEMP/proofcheck/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        PATHS: ${{ inputs.paths }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        STRICT: ${{ inputs.strict }}
        MIN_COVERAGE: ${{ inputs.min-coverage }}
        BASELINE: ${{ inputs.baseline }}
      run: |
        arguments=("--format=$FORMAT")
        case "$STRICT" in
          true) arguments+=(--strict) ;;
          false) arguments+=(--no-strict) ;;
          "") ;;
          *) echo "::error::the input strict must be true or false"; exit 2 ;;
        esac
        if [[ -n "$MIN_COVERAGE" ]]; then arguments+=("--min-coverage=$MIN_COVERAGE"); fi
        if [[ -n "$BASELINE" ]]; then arguments+=("--baseline=$BASELINE"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [[ -n "$path" ]]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        if [[ -n "$OUTPUT" ]]; then exec > "$OUTPUT"; fi
        "$RUNNER_TEMP/proofcheck/bin/proofcheck" check "${arguments[@]}"
