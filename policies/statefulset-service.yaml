version: 1
subject: routes
id: statefulset-service
summary: A StatefulSet's serviceName misses the Service that gives its pods their names.
mode: mend
symptom: the pods cannot find each other
messages:
  - "lookup … no such host"
  - "UnknownHostException"
explanation: |
  Offers the Service that has the name with the release's prefix, or the headless one that selects
  these pods. The repair is unsafe, since the field cannot change once the StatefulSet exists.

  A Service that is not headless is reported only if the pods' settings name a headless one, or
  with `--complete`.
  One pod that nothing calls by name needs no Service, and gives no finding.
