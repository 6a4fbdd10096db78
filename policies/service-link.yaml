version: 1
subject: workloads
id: service-link
summary: A Service's variables overwrite a setting of a container.
mode: mend
symptom: the pod starts once, and crashes from its next restart
messages:
  - "_PORT … tcp://"
  - "invalid … port … tcp://"
  - "port is deprecated. Please use … LISTENERS instead"
  - "listen URL … tcp:// … parse error"
explanation: |
  For a Service `ldap`, the kubelet gives every pod of the namespace `LDAP_PORT=tcp://10.0.0.7:389`. It is a
  fault where a known product reads that variable, or the container's script has `${LDAP_PORT:-389}`, and
  the container does not set it. The repair is `enableServiceLinks: false`. It is unsafe, as the pod
  may use other such variables.
