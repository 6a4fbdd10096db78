version: 1
references:
  - policy: gitops-reference
    source: &helm "Read: helm-controller, api/v2/helmrelease_types.go (0f61a86)."
    from: &release {group: helm.toolkit.fluxcd.io, kind: HelmRelease}
    each: /spec/dependsOn/*
    to: {kind: HelmRelease, group: helm.toolkit.fluxcd.io, name: /name, namespace: /namespace}
    absent: declared
    stakes: privilege
    verb: waits for
  - policy: gitops-reference
    source: &kustomize "Read: kustomize-controller, api/v1/kustomization_types.go (186fb3b)."
    from: &kustomization {group: kustomize.toolkit.fluxcd.io, kind: Kustomization}
    each: /spec/dependsOn/*
    to: {kind: Kustomization, group: kustomize.toolkit.fluxcd.io, name: /name, namespace: /namespace}
    absent: declared
    stakes: privilege
    verb: waits for
  - policy: gitops-reference
    source: *helm
    from: *release
    each: [/spec/chart/spec/sourceRef, /spec/chartRef]
    when: &from_a_source {/kind: [GitRepository, HelmRepository, OCIRepository, Bucket, HelmChart]}
    to: &source {kind: {at: /kind}, group: source.toolkit.fluxcd.io, name: /name, namespace: /namespace}
    absent: declared
    stakes: privilege
    verb: comes from
  - policy: gitops-reference
    source: *kustomize
    from: *kustomization
    each: /spec/sourceRef
    when: *from_a_source
    to: *source
    absent: declared
    stakes: privilege
    verb: comes from
  - policy: gitops-reference
    source: *helm
    from: *release
    each: /spec/valuesFrom/*
    to: &values {kind: {at: /kind}, name: /name, optional: /optional}
    member: {at: /valuesKey, noun: key, of: keys}
    stakes: privilege
    verb: takes values from
  - policy: gitops-reference
    source: *kustomize
    from: *kustomization
    each: /spec/postBuild/substituteFrom/*
    to: *values
    stakes: privilege
    verb: takes values from
provides:
  - source: "Read: flux2, pkg/manifestgen/sync/options.go (3b249dfe)."
    makes: {kind: [GitRepository, Kustomization], name: flux-system, namespace: flux-system}
  - source: "Read: Flux Operator, the API type Sync of a FluxInstance."
    confirmed: false
    from: {group: fluxcd.controlplane.io, kind: FluxInstance}
    each: /spec/sync
    makes: {kind: [/kind, Kustomization], name: [/name, ^/metadata/namespace]}
  - source: "Read: Flux Operator, the API type Sync of a FluxInstance, which is often installed by hand."
    confirmed: false
    makes: {kind: OCIRepository, name: flux-system, namespace: flux-system}
