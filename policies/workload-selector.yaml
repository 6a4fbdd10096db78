version: 1
subject: workloads
id: workload-selector
summary: A workload's selector or anti-affinity misses its own pods, or its selector holds a version.
mode: mend
symptom: the workload is rejected, its pods share a node, or its next upgrade fails
messages:
  - "`selector` does not match template `labels`"
  - "spec.selector: Invalid value … field is immutable"
explanation: |
  Where selector and pod labels differ, the API server rejects the workload, so the repair is safe
  if a Service agrees with one side or the labels are only missing.

  Mending an anti-affinity or spread term is unsafe, as pods may then not fit. So is taking a
  version out of a selector, which cannot change once it exists. Two workloads with one selector
  get one warning.

  A version among the labels of a claim template stops the next upgrade in the same way.
