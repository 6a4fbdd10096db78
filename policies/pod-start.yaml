version: 1
subject: workloads
id: pod-start
summary: The API server accepts a workload, but its pods cannot start, or start wrongly.
mode: mend
symptom: no pod appears, or it never starts
messages:
  - "container's runAsUser breaks non-root policy"
  - "InvalidImageName"
  - "invalid reference format"
  - "couldn't parse image"
  - "create Pod … in StatefulSet … must be no more than 63"
  - "fractional byte value"
  - "memory limit too low"
explanation: |
  - User 0 under `runAsNonRoot` is only reported, as root would weaken the pod.
  - An invalid image reference loses `https://`, spaces or an empty registry, or gets its `@sha256:`.
    Every edit to an image is unsafe.
  - A memory size under 1 MiB, such as `512m`, becomes `512Mi`, which is unsafe.
  - A variable that uses `$(NAME)` before NAME is defined moves to the end, with those that use it.
  - A StatefulSet's name of more than 52 characters is only reported: a new name means new claims.

  An image's own user is not in the render, so `runAsNonRoot` with no `runAsUser` is not checked. Nor is
  whether an image exists.
