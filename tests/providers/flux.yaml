# src/links/provider_tests.rs describes the keys.
- about: a FluxInstance that names its source
  maker: {apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, spec: {sync: {kind: Bucket, name: fleet}}}
  makes: [Bucket fleet, Kustomization fleet]
  not: [GitRepository fleet]
- about: a FluxInstance whose source is named after its namespace
  maker:
    {apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, metadata: {namespace: fleet}, spec: {sync: {kind: Bucket}}}
  makes: [Bucket fleet/fleet, Kustomization fleet/fleet]
  not: [Bucket fleet/shop]
