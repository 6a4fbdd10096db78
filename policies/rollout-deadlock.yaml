version: 1
subject: upgrades
id: rollout-deadlock
summary: A rolling update waits for a claim that the old pod holds.
mode: mend
symptom: an upgrade hangs, with the new pod in ContainerCreating or Pending
messages:
  - "Multi-Attach error for volume"
  - "PersistentVolumeClaim with … ReadWriteOncePod access mode"
explanation: |
  A Deployment of up to three replicas keeps its old pods until a new one is ready. A ReadWriteOnce claim
  attaches to one node, so the update only works if the new pod happens to land there. Pods that are
  bound to a node are left alone, and so are volumes that are local or NFS, by their PersistentVolume or
  by their class's name.

  With `replicas: 1`, the repair is `maxSurge: 0` and `maxUnavailable: 1`, which Helm 4 can apply to an installed
  Deployment, unlike `Recreate`. It is unsafe, as each update then has a gap. On a cluster of one node, turn this
  policy off.
