version: 1
subject: fields
id: removed-api
summary: An object has an API version that the cluster no longer serves.
mode: mend
symptom: the install fails before anything is applied
messages:
  - "no matches for kind … in version"
  - "resource mapping not found"
explanation: |
  With `--assume kubernetes=VERSION`, or Argo CD's `KUBE_VERSION`, an object of a removed alpha or
  beta version moves to the served one and keeps the defaults that it had: update strategies, a
  workload's selector, a budget's empty selector. An Ingress gets its new shape, whole or not at
  all. A move that drops a written field, such as `rollbackTo`, is unsafe. With no version, it is a
  warning.

  Webhook configurations, CRDs and a few others must be migrated by hand. Helm
  cannot upgrade a release whose stored manifest has a removed version; that takes its
  `mapkubeapis` plugin.
