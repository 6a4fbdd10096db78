version: 1
subject: upgrades
id: gitops-reference
summary: A Flux object waits for a release, a source or values that it never gets.
mode: mend
symptom: the HelmRelease or Kustomization never gets ready
messages:
  - "dependency … is not ready"
  - "unable to get … dependency"
  - "could not resolve … chart values reference"
explanation: |
  Follows `dependsOn`, `sourceRef`, `chartRef`, `valuesFrom` and `substituteFrom`. A circle of `dependsOn` is
  an error.

  A release or source that is absent is reported only if the input should have it: under `--complete`, when
  `--base` shows it deleted, or when `--render` has followed a whole cluster. The source and Kustomization
  that `flux bootstrap` makes count as there. Every repair is unsafe, as it changes what is deployed.
