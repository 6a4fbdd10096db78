version: 1
references:
  - policy: certificate-issuer
    source: &reference cert-manager's API reference.
    from: {group: cert-manager.io, kind: Certificate}
    each: /spec/issuerRef
    when: {/group: [null, cert-manager.io], /kind: [null, Issuer, ClusterIssuer]}
    to: {kind: {at: /kind, default: Issuer, among: [Issuer, ClusterIssuer]}, name: /name}
    stakes: credentials
    verb: issued by
  - policy: certificate-issuer
    source: *reference
    from: {group: cert-manager.io, kind: [Issuer, ClusterIssuer]}
    to: {kind: Secret, name: /spec/ca/secretName, holds: authority}
    stakes: credentials
    verb: signs with
