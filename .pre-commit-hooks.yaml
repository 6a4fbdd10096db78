# References cross files, so each hook reads whole folders, named in `args`, and not the changed files.
- id: kubemend-check
  name: kubemend check
  description: Report broken references between Kubernetes manifests
  language: rust
  entry: kubemend check --no-stdin
  args: [.]
  files: \.(ya?ml|json|tpl)$
  pass_filenames: false
- id: kubemend-fix
  name: kubemend fix
  description: Mend broken references between Kubernetes manifests, in place
  language: rust
  entry: kubemend fix
  args: [.]
  files: \.(ya?ml|json)$
  pass_filenames: false
