version: 1
subject: upgrades
id: hook-order
summary: A pre-install hook or a workload needs an object that Helm creates after it.
mode: mend
symptom: the first install hangs, then fails
messages:
  - "failed pre-install: timed out waiting for the condition"
  - "failed pre-install"
explanation: |
  Covers the ConfigMaps, Secrets, claims and account of a hook's pod. The repair makes a ConfigMap
  or Secret an earlier hook, which is unsafe: Helm no longer tracks it. Hooks of one weight
  run in the order of their names. Hooks of other events find
  the release's objects in place.

  Helm 3 sends no hooks to a post-renderer, so run `kubemend check` on the output of `helm
  template`.

  A Deployment, StatefulSet or DaemonSet that needs what a post-install hook makes gets a warning:
  under `--wait`, each waits for the other.
