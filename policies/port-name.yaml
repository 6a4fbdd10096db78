version: 1
subject: fields
id: port-name
summary: A port's name is invalid, missing or taken, or its number is given twice.
mode: mend
symptom: the API server rejects the object
messages:
  - "must be no more than 15 characters"
  - "spec.ports … name: Required value"
  - "ports … name: Duplicate value"
explanation: |
  A container port's name is shortened or tidied together with every probe, Service, monitor and
  policy that names it. That is unsafe, since callers outside the render do not follow. A
  Service's unnamed port takes the name of the container's.

  A Service port's name may have 63 characters, and a number may appear once for each protocol.
