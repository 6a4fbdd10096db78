version: 1
subject: certificates
id: certificate-secret
summary: A pod mounts a Secret that nothing writes, while its Certificate writes another.
mode: mend
symptom: the pod stays in ContainerCreating, or serves the wrong certificate
messages:
  - "MountVolume.SetUp failed for volume … secret … not found"
  - "serving-certs/tls.crt: no such file or directory"
explanation: |
  Mends the volume to the Secret of a Certificate that nothing else uses, if its CA is injected
  into the webhook that the mount serves, or if the volume names the Certificate itself.

  The repair is unsafe if only the names are similar. Without that injection, it is also unsafe if the
  mounted Secret is rendered empty for a controller to fill, or the mount is optional.
