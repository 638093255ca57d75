# A rule may need several files at once, so each hook checks the repository, and not the files that changed.
- id: kubelore-check
  name: kubelore check
  description: Finds known Kubernetes pitfalls in manifests, with the kubelore on the PATH
  language: system
  entry: kubelore check
  args: [--since=HEAD]
  files: \.(ya?ml|json|tpl|tgz)$|(^|/)(kubelore\.toml|Kustomization)$
  pass_filenames: false
- id: kubelore-check-from-source
  name: kubelore check
  description: The same, with a kubelore that the cargo on the PATH builds at the first use
  # pre-commit's own `rust` would ignore Cargo.lock.
  language: script
  entry: ci/hook check
  args: [--since=HEAD]
  files: \.(ya?ml|json|tpl|tgz)$|(^|/)(kubelore\.toml|Kustomization)$
  pass_filenames: false
