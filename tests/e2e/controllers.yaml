# A repository for test_controllers.py, and the objects whose renders from it are compared.
files:
  charts/echo/Chart.yaml: {apiVersion: v2, name: echo, version: 1.0.0}
  charts/echo/values.yaml: {level: chart, nested: {a: chart, b: chart}}
  charts/echo/values.schema.json: '{"properties": {"level": {"type": "string"}}}'
  charts/echo/crds/queue.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: from-crds}}
  charts/echo/templates/echo.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: {{ .Release.Name }}}
    data:
      namespace: {{ .Release.Namespace }}
      values: {{ toJson .Values | quote }}
      aggregation: {{ .Capabilities.APIVersions.Has "apiregistration.k8s.io/v1" | quote }}
      budgets: {{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" | quote }}
  charts/echo/templates/test.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: test, annotations: {helm.sh/hook: test}}}
  charts/umbrella/Chart.yaml:
    {apiVersion: v2, name: umbrella, version: 1.0.0, dependencies: [{name: echo, version: 1.0.0, repository: "file://../echo"}]}
  values/10-first.yaml: {level: first, nested: {a: first}}
  values/20-second.yaml: {level: second, nested: {b: second}}
  values/shop.yaml: {level: shop}
  values/note.txt: "one, two\n{three}\n"
  both/Chart.yaml: {apiVersion: v2, name: both, version: 1.0.0}
  both/kustomization.yaml: {configMapGenerator: [{name: built, literals: [a=b]}]}
  base/web.yaml:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "example.com/web:1"}, {name: side, image: "example.com:5000/side:1"}]
  base/kustomization.yaml: {resources: [web.yaml]}
  component/kustomization.yaml:
    {apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, configMapGenerator: [{name: extra, literals: [a=b]}]}
  overlay/kustomization.yaml:
    resources: [../base]
    namePrefix: own-
    namespace: own
    commonAnnotations: {team: own}
    images: [{name: example.com/web, newName: mirror.example.com/web, newTag: "2"}]
    patches: [{target: {kind: Deployment}, patch: "- {op: add, path: /spec/minReadySeconds, value: 1}"}]
  inflated/kustomization.yaml:
    namespace: inflated
    namePrefix: a-
    helmGlobals: {chartHome: ../charts}
    helmCharts:
      - {name: echo, releaseName: one, valuesFile: own.yaml, valuesInline: {level: inline}, skipTests: true}
      - {name: echo, releaseName: two, namespace: two, valuesFile: own.yaml, valuesInline: {level: inline, c: 1},
         valuesMerge: merge, additionalValuesFiles: [more.yaml], includeCRDs: true, skipHooks: true}
  inflated/own.yaml: {level: file, nested: {a: file}}
  inflated/more.yaml: {nested: {b: more}}
  plain/a.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
  plain/skipped.yaml: "# +argocd:skip-file-rendering\n{apiVersion: v1, kind: ConfigMap, metadata: {name: skipped}}\n"
  plain/deep/b.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
  plain/deep/draft.yaml: {apiVersion: v1, kind: ConfigMap, metadata: {name: draft}}
  plain/.sourceignore: "draft.yaml\n"
  variables/all.yaml:
    apiVersion: example.com/v1
    kind: Sample
    metadata: {name: sample}
    spec:
      number: 80${SLOT}
      text: web-${SLOT}
      default: ${ABSENT:=2}
      absent: a${ABSENT}b
      escaped: $${SLOT} and $$ and $SLOT
      quoted: "[${SLOT}]"
      script: "echo ${SLOT}\nexit\n"
  tenants/Red_Team/config.json: '{"tier": "gold", "quota": {"pods": 3}}'
  tenants/blue/config.json: '[{"tier": "one", "quota": {"pods": 1}}, {"tier": "two", "quota": {"pods": 2}}]'
  tenants/old/config.json: '{"tier": "none", "quota": {"pods": 0}}'

# The `spec` of a Kustomization each.
flux:
  edited:
    path: ./overlay
    namePrefix: flux-
    nameSuffix: -eu
    targetNamespace: shop
    components: [../component, ../absent]
    ignoreMissingComponents: true
    images: [{name: example.com/web, newName: other.example.com/web, newTag: "3"}]
    patches: [{target: {kind: Deployment}, patch: "- {op: replace, path: /spec/minReadySeconds, value: 2}"}]
  metadata: {path: ./base, commonMetadata: {labels: {team: shop}, annotations: {owner: shop}}}
  generated: {path: ./plain, targetNamespace: shop}
  variables: {path: ./variables, postBuild: {substitute: {SLOT: "81"}}}

# The sources of an Application each.
argo:
  values:
    - path: charts/echo
      helm:
        valueFiles: [../../values/20-second.yaml, /values/*-*.yaml, absent.yaml, "../../values/$ARGOCD_APP_NAMESPACE.yaml"]
        ignoreMissingValueFiles: true
        valuesObject: {inline: true}
        skipTests: true
        parameters:
          - {name: project, value: "$ARGOCD_APP_PROJECT_NAME/${ARGOCD_APP_SOURCE_PATH}/$UNKNOWN/$$"}
          - {name: count, value: "3"}
          - {name: list, value: "a,b", forceString: true}
  referring:
    - path: charts/echo
      helm:
        releaseName: named
        skipCrds: true
        valueFiles: [$other/values/10-first.yaml, values.yaml]
        fileParameters: [{name: note, path: $other/values/note.txt}]
    - ref: other
  unvalidated: [{path: charts/echo, helm: {skipSchemaValidation: true, values: "level: 1"}}]
  umbrella: [{path: charts/umbrella}]
  both: [{path: both}]
  edited:
    - path: overlay
      kustomize:
        namePrefix: argo-
        nameSuffix: -eu
        namespace: shop
        images: ["example.com/web=other.example.com/web", "example.com:5000/side:2"]
        replicas: [{name: web, count: 3}]
        commonLabels: {app.example.com/name: $ARGOCD_APP_NAME}
        commonAnnotations: {owner: shop}
        components: [../component, ../absent]
        ignoreMissingComponents: true
        patches: [{target: {kind: Deployment}, patch: "- {op: replace, path: /spec/minReadySeconds, value: 2}"}]
  labelled:
    - path: overlay
      kustomize: {commonLabels: {team: shop}, labelWithoutSelector: true, labelIncludeTemplates: true, images: ["example.com/web=*:4"]}
  inflated: [{path: inflated}]
  flat: [{path: plain}]
  deep: [{path: plain, directory: {recurse: true, exclude: "*/draft.yaml"}}]

# The `spec` of an ApplicationSet each. `note` goes into the template's annotations.
sets:
  list:
    generators: [{list: {elements: [{id: a, values: {size: big}}, {id: b, values: {size: small}}]}, selector: {matchLabels: {values.size: big}}}]
    note: "{{ values.size }} {{unknown}}"
    name: "{{id}}"
  folders:
    generators: [{git: {directories: [{path: tenants/*}, {path: tenants/old, exclude: true}], values: {own: "{{path[0]}}"}}}]
    note: "{{path}} {{path.basename}} {{values.own}}"
    name: "{{path.basenameNormalized}}"
  files:
    generators: [{git: {files: [{path: "tenants/*.json"}], pathParamPrefix: at}}]
    note: "{{quota.pods}} {{at.path}} {{at.path.filename}}"
    name: "{{tier}}"
  clusters:
    generators: [{clusters: {}}]
    note: "{{name}} {{metadata.labels.stage}}"
    name: "{{nameNormalized}}"
  matrix:
    goTemplate: true
    generators:
      - matrix:
          generators:
            - clusters: {selector: {matchExpressions: [{key: stage, operator: Exists}]}, values: {folder: tenants}}
            - git: {files: [{path: "{{.values.folder}}/**/config.json"}]}
    note: '{{index .metadata.labels "stage" | upper}} {{.quota.pods}} {{index .path.segments 1}} {{.absent | default "none"}}'
    name: "{{normalize .name}}-{{.path.basename | normalize}}-{{.tier}}"
  merge:
    goTemplate: true
    generators:
      - merge:
          mergeKeys: [id]
          generators:
            - list: {elements: [{id: a, size: {cpu: 1, disk: 1}}, {id: b, size: {cpu: 1, disk: 1}}]}
            - list: {elementsYaml: "[{id: b, size: {cpu: 2}, prune: true}, {id: c}]"}
          template: {metadata: {labels: {from: generator}}, spec: {project: "", destination: {}}}
    templatePatch: |
      {{- if .prune }}
      spec: {syncPolicy: {automated: {prune: true}}}
      {{- else }}
      spec: {revisionHistoryLimit: 3}
      {{- end }}
    note: "{{toYaml .size}}"
    name: "{{.id}}"
