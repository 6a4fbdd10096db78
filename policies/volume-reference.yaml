version: 1
subject: workloads
id: volume-reference
summary: A mount names no volume of its pod, or a volume names an absent claim.
mode: mend
symptom: the workload is rejected, or its pod stays Pending
messages:
  - "volumeMounts … name: Not found"
  - "persistentvolumeclaim … not found"
explanation: |
  Mends a mount to the volume that another container mounts at the same path, or to an unused one
  with a similar name. Claim templates count as volumes. Otherwise the render does not say
  whether the mount should go or a volume should come, so it is only reported.

  A volume whose Secret, claim or path is left blank is an error with no repair.

  Switching to a claim of a similar name is unsafe: the named one may exist, with the data.

  A claim that nothing mounts gets a warning if it is named after a workload that has no other.
