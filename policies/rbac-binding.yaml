version: 1
subject: workloads
id: rbac-binding
summary: A binding names the wrong account, namespace or role.
mode: mend
symptom: the pod's calls to the API server are refused
messages:
  - "is forbidden: User … cannot"
  - "subjects … namespace: Required value"
  - "role.rbac.authorization.k8s.io … not found"
explanation: |
  A ClusterRoleBinding's subject with no namespace is rejected as it stands, so giving it the
  account's is safe. Every other repair grants a right, and is unsafe; `roleRef` also cannot
  change once the binding exists.

  Built-in roles, and accounts of other releases, are not reported.
