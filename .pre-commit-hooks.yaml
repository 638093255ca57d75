# A rule may need several files at once, so each hook is given folders, in `args`, and not the files that changed.
- id: kubelore-check
  name: kubelore check
  description: Finds known Kubernetes pitfalls in manifests, with the kubelore on the PATH
  language: system
  entry: kubelore check
  args: [.]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
- id: kubelore-check-from-source
  name: kubelore check
  description: The same, with a kubelore that pre-commit builds
  language: rust
  entry: kubelore check
  args: [.]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
