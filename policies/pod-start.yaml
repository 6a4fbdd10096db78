version: 1
id: pod-start
summary: The API server accepts a workload, but its pods cannot be created or started as they are meant.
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
  | Fault | Repair |
  |---|---|
  | user 0 under `runAsNonRoot` | none, as root would weaken the pod |
  | an image reference that cannot be parsed | unsafe, as every edit to an image is: it drops `https://`, spaces or an empty registry, and writes `@sha256:` |
  | a memory size under 1 MiB, such as `512m` | `512Mi`, unsafe |
  | `$(NAME)` in a variable that comes before NAME | that variable moves to the end, with those that use it |
  | a StatefulSet's name of more than 52 characters | none, as a new name means new claims |

  An image's own user is not in the render, so `runAsNonRoot` with no `runAsUser` is not checked. Nor is
  whether an image exists.
