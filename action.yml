name: soundlaw validate
description: Validate a CLDF dataset or a soundlaw workspace, and annotate the pull request with the findings.

inputs:
  path:
    description: A CLDF metadata file or folder, or a soundlaw workspace.
    default: .
  strict:
    description: Fail on warnings too.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        TARGET: ${{ inputs.path }}
        STRICT: ${{ inputs.strict == 'true' && '--strict' || '' }}
      # -I keeps the validated repository's own files off Python's import path.
      run: |
        "$PYTHON" -I -m pip install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        "$PYTHON" -I -m soundlaw validate --format github ${STRICT:+"$STRICT"} -- "$TARGET"
