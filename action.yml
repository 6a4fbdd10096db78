name: kubemend
description: Report broken references between Kubernetes manifests, as annotations
inputs:
  paths:
    description: Files and folders, one on each line
    required: true
  namespace:
    description: The release's namespace, for objects that state none
  config:
    description: The config file to use instead of the nearest .kubemend.yaml
  fail-on:
    description: The findings that fail the step (error, warning or never)
  render:
    description: Render the charts, kustomizations, HelmReleases and Applications in the paths (true or false)
  vary:
    description: Also look for faults under other values of each chart (true or false)
  base:
    description: Render, and report only what has been broken since this revision, such as origin/main
  baseline:
    description: A file of known findings, which do not fail the step
  binary:
    description: A kubemend binary to use, instead of building one with cargo
runs:
  using: composite
  steps:
    - name: Install kubemend
      shell: bash
      env:
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        root="$RUNNER_TEMP/kubemend"
        if [ -z "$INPUT_BINARY" ]; then
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$root" --force
        elif ! [ "$INPUT_BINARY" -ef "$root/bin/kubemend" ]; then
          mkdir -p "$root/bin"
          install -m 755 -- "$INPUT_BINARY" "$root/bin/kubemend"
        fi
        echo "$root/bin" >>"$GITHUB_PATH"
    - name: Check the manifests
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_VARY: ${{ inputs.vary }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BASELINE: ${{ inputs.baseline }}
      run: |
        paths=()
        while read -r path; do
          [ -z "$path" ] || paths+=("$path")
        done <<<"$INPUT_PATHS"
        # GitHub does not enforce `required`, and an empty stdin would pass the check.
        if [ "${#paths[@]}" -eq 0 ]; then
          echo "::error::kubemend: the paths input is empty"
          exit 2
        fi
        flags=(--format=github)
        if [ "$INPUT_VARY" = true ]; then
          flags+=(--render --vary)
        elif [ "$INPUT_RENDER" = true ] || [ -n "$INPUT_BASE" ]; then
          flags+=(--render)
        fi
        kubemend check "${flags[@]}" \
          ${INPUT_BASE:+"--base=$INPUT_BASE"} \
          ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"} \
          ${INPUT_NAMESPACE:+"--namespace=$INPUT_NAMESPACE"} \
          ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} \
          -- "${paths[@]}"
