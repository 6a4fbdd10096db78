version: 1
subject: routes
id: route-tls
summary: A route names the wrong TLS Secret, or a TLS host that it does not route.
mode: mend
symptom: clients get the controller's default certificate
messages:
  - "Kubernetes Ingress Controller Fake Certificate"
  - "Error getting SSL certificate"
  - "InvalidCertificateRef"
explanation: |
  Covers Ingresses, Gateways, Traefik's IngressRoutes and Istio's Gateways. Mends the name of a
  Certificate to that of its Secret. Using an unused TLS Secret of a similar name is unsafe, and
  so is changing a TLS host to its rule's.

  A Secret that cert-manager issues for an annotation is not reported. One in another namespace
  needs a ReferenceGrant.
