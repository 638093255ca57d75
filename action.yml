name: kubelore
description: Checks manifests for known pitfalls, runs scenarios on real Kubernetes clusters, and writes the job summary

inputs:
  check:
    description: Manifests to check, such as folders and charts, one on each line. By default, what kubelore.toml says, if there is one
  check-flags:
    description: Further flags of `kubelore check`, one on each line, such as --values=prod.yaml or --prove
  scenarios:
    description: Folders, files or built-in scenarios, one on each line. With nothing to run or to check, kubelore is only installed
  k8s:
    description: A Kubernetes version, or several joined by commas
  shard:
    description: K/N, to run one of N parts
  version:
    description: The release of kubelore. By default, that of this action
  releases:
    description: The address under which vVERSION/ARCHIVE is found. By default, this action's own releases

outputs:
  findings:
    description: A folder with findings.json, findings.sarif, findings.xml and findings.md
    value: ${{ steps.check.outputs.findings }}
  reports:
    description: A folder with report.json, report.xml, report.html, report.md and the artifacts of failures
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" install'
      env:
        INPUT_VERSION: ${{ inputs.version }}
        # An action that is used by its path has no repository of its own.
        INPUT_RELEASES: >-
          ${{ inputs.releases || format('{0}/{1}/releases/download', github.server_url, github.action_repository || github.repository) }}
    - id: check
      if: inputs.check != '' || hashFiles('kubelore.toml') != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" check'
      env:
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_CHECK_FLAGS: ${{ inputs.check-flags }}
        INPUT_K8S: ${{ inputs.k8s }}
    - id: run
      # A finding fails the step before this one, and the scenarios still run.
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.scenarios != '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" run'
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_K8S: ${{ inputs.k8s }}
        INPUT_SHARD: ${{ inputs.shard }}
