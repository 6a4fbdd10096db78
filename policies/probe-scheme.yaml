version: 1
subject: probes
id: probe-scheme
summary: A probe speaks HTTP to a TLS listener, or the reverse.
mode: mend
symptom: the pod never gets ready, or is restarted again and again
messages:
  - "HTTP probe failed with statuscode: 400"
  - "Client sent an HTTP request to an HTTPS server"
  - "probe failed: … server gave HTTP response to HTTPS client"
  - "probe failed: … malformed HTTP response"
  - "probe failed: … EOF"
  - "probe failed: … connection reset by peer"
explanation: |
  Mends the probe's `scheme` when the settings of a known product show what its port speaks. A
  gRPC probe against TLS can only become a TCP probe, which is unsafe. So is a repair that rests on
  generic certificate flags, and one that leaves TLS on one sign alone.

  An exec probe's client gets its TLS flags, which is unsafe as it verifies nothing.

  A missing TLS setting proves plain HTTP only if the container mounts no Secret, has no other
  setting that hints at TLS, and takes nothing from objects outside the render.
