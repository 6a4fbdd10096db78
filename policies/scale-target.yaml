version: 1
subject: workloads
id: scale-target
summary: An autoscaler names the wrong workload, or competes with its replicas.
mode: mend
symptom: the workload is not scaled, or is scaled back by each upgrade
messages:
  - "FailedGetScale"
  - "the HPA controller was unable to get the target's current scale"
  - "ScaledObject doesn't have correct scaleTargetRef"
explanation: |
  Covers HorizontalPodAutoscalers, VerticalPodAutoscalers and KEDA's ScaledObjects. Mends an API
  group that is wrong or missing, and a name that lacks the release's prefix. Switching to another kind
  or a similar name is unsafe, as the named workload may be installed already.

  Removing `replicas` is unsafe, as the next upgrade then scales down for a moment. A count that the
  autoscaler's minimum and maximum both equal is not reported.
