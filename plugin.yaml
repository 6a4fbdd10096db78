# For Helm 4 only. Helm 3 needs no plugin: it finds kubemend on PATH.
apiVersion: v1
name: kubemend
version: 0.3.0
type: postrenderer/v1
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/bin/kubemend
  platformHooks:
    install:
      - command: ${HELM_PLUGIN_DIR}/scripts/install-helm-plugin
    update:
      - command: ${HELM_PLUGIN_DIR}/scripts/install-helm-plugin
