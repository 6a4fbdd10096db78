version: 1
subject: upgrades
id: immutable-field
summary: The API server will refuse this change to the installed object.
mode: mend
symptom: the upgrade fails
messages:
  - "field is immutable"
  - "updates to statefulset spec for fields other than"
  - "cannot change roleRef"
  - "spec is immutable after creation"
  - "may not change once set"
explanation: |
  Needs `--previous`. Defaults, equal quantities and what the cluster has filled in do not count.
  Hooks and renamed objects are made anew, and are not reported.

  Keeps the installed selector if the new pods still match it and no other workload's do, keeps a
  claim template's installed labels, and drops a claim's null `storageClassName`. A new name for a Job
  or a binding is an unsafe repair. Otherwise the finding gives the command that gets past the
  refusal, and says what that destroys. A Job that its `ttlSecondsAfterFinished` has removed is
  reported all the same, unless the previous render is a dump.
