# The fields of a controller's object that kubemend follows, and those that cannot change its render.
# `--render` names any other as a gap.
version: 1
gitops:
  - kind: HelmRelease
    source: "Read: helm-controller, api/v2/helmrelease_types.go (0f61a86)."
    spec:
      read: [chartRef, kubeConfig, releaseName, targetNamespace, valuesFrom, values, commonMetadata, dependsOn]
      inert: [interval, suspend, storageNamespace, timeout, maxHistory, serviceAccountName, persistentClient,
              driftDetection, test, rollback, uninstall, waitStrategy, healthCheckExprs]
      within:
        chart:
          inert: [metadata]
          within:
            spec:
              read: [chart, version, sourceRef, valuesFiles, valuesFile, ignoreMissingValuesFiles]
              inert: [interval, reconcileStrategy, verify]
        postRenderers:
          within:
            kustomize: {read: [patches, images]}
        install:
          read: [crds, skipCRDs, disableHooks, disableSchemaValidation]
          inert: [timeout, strategy, remediation, disableTakeOwnership, disableWait, disableWaitForJobs,
                  disableOpenAPIValidation, replace, createNamespace, serverSideApply]
        upgrade:
          read: [disableSchemaValidation]
          inert: [timeout, strategy, remediation, disableTakeOwnership, disableWait, disableWaitForJobs, disableHooks,
                  disableOpenAPIValidation, force, cleanupOnFail, crds, serverSideApply, chartNameChangeStrategy]
  - kind: Kustomization
    source: "Read: kustomize-controller, api/v1/kustomization_types.go (186fb3b)."
    spec:
      read: [commonMetadata, dependsOn, kubeConfig, path, prune, deletionPolicy, namePrefix, nameSuffix, patches, images,
             sourceRef, targetNamespace, components, ignoreMissingComponents]
      inert: [decryption, interval, retryInterval, healthChecks, serviceAccountName, suspend, timeout, force, wait,
              buildMetadata, healthCheckExprs, ignore]
      within:
        postBuild: {read: [substituteStrategy, substitute, substituteFrom]}
  - kind: Application
    source: "Read: Argo CD, pkg/apis/application/v1alpha1/types.go (37ee0097)."
    spec:
      read: [destination, project, syncPolicy]
      inert: [ignoreDifferences, info, revisionHistoryLimit]
      within:
        source: &source
          read: [repoURL, path, targetRevision, chart, ref, plugin]
          inert: [name]
          within:
            helm:
              read: [valueFiles, parameters, releaseName, values, fileParameters, ignoreMissingValueFiles, skipCrds,
                     valuesObject, namespace, kubeVersion, apiVersions, skipTests, skipSchemaValidation]
              inert: [passCredentials, version]
            kustomize:
              read: [namePrefix, nameSuffix, images, commonLabels, commonAnnotations, namespace, replicas, patches,
                     commonAnnotationsEnvsubst, components, ignoreMissingComponents, labelWithoutSelector,
                     labelIncludeTemplates]
              inert: [forceCommonLabels, forceCommonAnnotations]
            directory: {read: [recurse, jsonnet, exclude, include]}
        sources: *source
        sourceHydrator:
          inert: [syncSource, hydrateTo]
          within: {drySource: *source}
