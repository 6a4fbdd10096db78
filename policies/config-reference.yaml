version: 1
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
  another way, or to a like one that nothing else reads. A name is mended by default if it has
  stray spaces or capitals. A like name, or that of the resource which makes the Secret, is an unsafe
  repair, as you may have created the named Secret yourself. So is moving a ConfigMap or Secret
  into the namespace where it is used.

  Optional references, and what a provider, Job or hook makes, are no finding. An absent ConfigMap
  with no candidate is a warning if it has the release's name. An absent Secret is one if
  it has its workload's name, though not in the filter, from which Helm 3 keeps the hook that may make it.

  A mount's `subPath` that is no file of its ConfigMap or Secret gives the container an empty folder.
  The repair is safe where the mount's path ends in a key that no other mount uses.
