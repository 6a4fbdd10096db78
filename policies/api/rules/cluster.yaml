# RBAC, webhooks, APIServices and other objects of the cluster. docs/development.md gives the keys of a row.
version: 1
rules:
  - of: [rbac.v1.PolicyRule]
    source: &rbac k8s.io/kubernetes/pkg/apis/rbac/validation
    rows:
      - {requires: [apiGroups, resources], unless: {/nonResourceURLs: ["*"]}}
      - {forbids: [apiGroups, resources, resourceNames], when: {/nonResourceURLs: ["*"]}}
  - of: [rbac.v1.Role]
    source: *rbac
    rows:
      - {field: /rules/*, forbids: [nonResourceURLs], says: may be set only in a ClusterRole}
  - of: [rbac.v1.AggregationRule]
    source: *rbac
    rows:
      - {requires: [clusterRoleSelectors]}
  - of: [rbac.v1.ClusterRoleBinding]
    source: *rbac
    rows:
      - {field: /roleRef/kind, oneOf: [ClusterRole]}
      - {field: /subjects/*, requires: [namespace], where: {/kind: [ServiceAccount]}}
  - of: [rbac.v1.RoleRef]
    source: *rbac
    rows:
      - {field: /apiGroup, oneOf: [rbac.authorization.k8s.io]}
      - {field: /kind, oneOf: [Role, ClusterRole]}
      - {field: /name, is: path-segment}
  - of: [rbac.v1.Subject]
    source: *rbac
    rows:
      - {field: /kind, oneOf: [ServiceAccount, User, Group]}
      - {field: /name, is: dns-subdomain, when: &account {/kind: [ServiceAccount]}}
      - {hasNoUseFor: [apiGroup], when: *account}
      - {field: /apiGroup, oneOf: [rbac.authorization.k8s.io], when: {/kind: [User, Group]}}

  - of: [admissionregistration.v1.MutatingWebhook, admissionregistration.v1.ValidatingWebhook]
    source: &admission k8s.io/kubernetes/pkg/apis/admissionregistration/validation
    rows:
      - {field: /name, is: dns-subdomain}
      - {field: /name, is: three-words}
      - {field: /sideEffects, oneOf: [None, NoneOnDryRun]}
      - {field: /timeoutSeconds, between: [1, 30], evenEmpty: true}
      - {field: /admissionReviewVersions, unique: /*}
      - {field: /admissionReviewVersions/*, is: dns-label, evenEmpty: true}
      - {field: /admissionReviewVersions/*, is: letter-first}
      - {field: /admissionReviewVersions/*, oneOf: [v1, v1beta1], unless: {/admissionReviewVersions/*: [v1, v1beta1]}}
  - of: [admissionregistration.v1.MutatingWebhook]
    source: *admission
    rows:
      - {field: /reinvocationPolicy, oneOf: [Never, IfNeeded], evenEmpty: true}
  - of: [admissionregistration.v1.Validation]
    source: *admission
    rows:
      - {field: /reason, oneOf: [Forbidden, Invalid, RequestEntityTooLarge], evenEmpty: true}
  - of: [admissionregistration.v1.RuleWithOperations, admissionregistration.v1.NamedRuleWithOperations]
    source: *admission
    rows:
      - {requires: [apiGroups, apiVersions, operations, resources]}
      - {field: /operations/*, oneOf: [CREATE, UPDATE, DELETE, CONNECT, "*"], evenEmpty: true}
      - {field: /scope, oneOf: [Cluster, Namespaced, "*"], evenEmpty: true}
      - {field: [/apiVersions/*, /resources/*], is: not-empty, evenEmpty: true}
      - {field: [/apiGroups, /apiVersions, /operations], alone: "*"}
      - {field: /resources, alone: "*/*"}
  - of: [admissionregistration.v1.WebhookClientConfig]
    source: &webhook k8s.io/apiserver/pkg/util/webhook
    rows:
      - {atLeastOne: [/service, /url]}
      - {atMostOne: [service, url], evenEmpty: true}
      - {field: /url, matches: "^(?i:https)://[^/@?#]+(/[^?#]*)?[?]?#?$", says: "must be an https:// URL with no user, query or fragment"}
  - of: [admissionregistration.v1.ServiceReference]
    source: *webhook
    rows:
      - {field: /port, between: &ports [1, 65535], evenEmpty: true}
      - {field: /path, is: dns-path}
  - of: [admissionregistration.v1.MatchCondition]
    source: *admission
    rows:
      - {field: /name, is: label-key}
  - of: [admissionregistration.v1.ValidatingAdmissionPolicySpec]
    source: *admission
    rows:
      - {requires: [matchConstraints]}
      - {field: /matchConstraints, requires: [resourceRules]}
      - {atLeastOne: [/validations, /auditAnnotations]}
  - of: [admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec]
    source: *admission
    rows:
      - {requires: [policyName, validationActions]}
      - {field: /policyName, is: dns-subdomain}
      - {field: /validationActions/*, oneOf: [Deny, Warn, Audit], evenEmpty: true}
      - {field: /validationActions, unique: /*}

  - of: [kube-aggregator.pkg.apis.apiregistration.v1.APIService]
    source: &aggregator k8s.io/kube-aggregator/pkg/apis/apiregistration/validation
    rows:
      - {field: /metadata/name, joins: [/spec/version, /spec/group]}
  - of: [kube-aggregator.pkg.apis.apiregistration.v1.APIServiceSpec]
    source: *aggregator
    rows:
      - {requires: [version]}
      - {requires: [group], unless: {/version: [v1]}}
      - {field: /group, is: dns-subdomain}
      - {field: /version, is: dns-label}
      - {field: /groupPriorityMinimum, between: [1, 20000]}
      - {field: /versionPriority, between: [1, 1000]}
      - {forbids: [insecureSkipTLSVerify], when: {/caBundle: ["*"]}}
      - {forbids: [caBundle, insecureSkipTLSVerify], when: {/service: [null]}}
      - {field: /service, requires: [name, namespace]}
      - {field: /service/port, between: *ports, evenEmpty: true}

  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition]
    source: &extensions k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation
    rows:
      - {field: /metadata/name, joins: [/spec/names/plural, /spec/group]}
  - of: [apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinitionSpec]
    source: *extensions
    rows:
      - {field: /scope, oneOf: [Cluster, Namespaced]}
      - {field: /group, is: dns-subdomain}
      - {field: [/names/plural, /names/singular, /names/shortNames/*, /versions/*/name], is: dns-label}

  - of: [scheduling.v1.PriorityClass]
    source: k8s.io/kubernetes/pkg/apis/scheduling/validation
    rows:
      - field: /value
        between: [-2147483648, 1000000000]
        unless: {/metadata/name: [system-cluster-critical, system-node-critical]}
  - of: [node.v1.RuntimeClass]
    source: k8s.io/kubernetes/pkg/apis/node/validation
    rows:
      - {field: /handler, is: dns-label}
  - of: [core.v1.ResourceQuotaSpec]
    source: &core k8s.io/kubernetes/pkg/apis/core/validation
    rows:
      - {field: /hard, keys: label-key}
      - {field: /hard/*, least: 0}
  - of: [core.v1.ScopedResourceSelectorRequirement]
    source: *core
    rows:
      - {requires: [values], when: {/operator: [In, NotIn]}}
  - of: [core.v1.LimitRangeItem]
    source: *core
    rows:
      - {ordered: [min, max]}
      - {ordered: [defaultRequest, default]}
      - {ordered: [default, max]}
