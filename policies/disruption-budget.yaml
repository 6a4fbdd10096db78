version: 1
subject: workloads
id: disruption-budget
summary: A PodDisruptionBudget selects no pods, or the wrong ones.
mode: mend
symptom: a drain takes every pod at once, or never ends
messages:
  - "No matching pods found"
  - "CalculateExpectedPodCountFailed"
  - "Cannot evict pod as it would violate the pod's disruption budget"
explanation: |
  Mends a selector that just misses a workload. If the workload has the labels and its pods lack
  them, the pods get them. Both are unsafe, since a budget that works can block a drain.

  Also warns of a budget that also selects a Job's pods, or misses the workload that it is named
  after.
