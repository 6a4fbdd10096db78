version: 1
subject: workloads
id: config-reference
summary: A pod names a Secret or ConfigMap that is absent, or a key that it lacks.
mode: mend
symptom: the pod does not start
messages:
  - "CreateContainerConfigError"
  - "couldn't find key … in Secret"
  - "couldn't find key … in ConfigMap"
  - "couldn't find key"
  - "references non-existent … key"
  - "configmap … not found"
  - "secret … not found"
  - "FailedToRetrieveImagePullSecret"
  - "FailedMount"
  - "volume-subpaths … not a directory"
explanation: |
  Covers variables, `envFrom`, volumes and pull secrets. A key is mended to one that is spelt
  another way, or to a similar one that nothing else reads. A name is mended by default if it has
  stray spaces or capitals. Switching to a similar name, or from a resource's name to that of the Secret
  it makes, is unsafe: you may have created the named Secret yourself. So is moving a ConfigMap or
  Secret into the namespace where it is used.

  Optional references, and what an operator, Job or hook makes, are not reported. An absent ConfigMap
  gets a warning if it has the release's name, and an absent Secret if it has its workload's. The filter
  skips the latter, as Helm 3 hides the hook that may make it.

  A `subPath` that is not a file of its ConfigMap or Secret mounts an empty folder. The repair is
  safe if the mount's path ends in a key that no other mount uses.
