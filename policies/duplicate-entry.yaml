version: 1
subject: fields
id: duplicate-entry
summary: A list entry, a key or an object is given twice.
mode: mend
symptom: the API server or Kustomize rejects the render, or one of the two is lost
messages:
  - "duplicate entries for key"
  - "mapping key … already defined"
  - "Duplicate value"
  - "may not add resource with an already registered id"
  - "must be unique"
explanation: |
  Drops an equal repeat of a volume, mount, container or port. Dropping a repeated variable is
  unsafe: the API server accepts it, and Helm 3's upgrade then removes both.

  Of a key that is given twice only the last value counts, so equal values are no fault. Two lists
  of maps, or two maps that agree, are joined. Two objects with no `---` between them are one error,
  and are split, as are two RBAC rules that a lost dash or line end has made one. These repairs are
  unsafe, since what was being dropped then takes effect. A lost Secret is only reported.

  Other entries and keys that differ, and objects that are given twice, are only reported, as either
  may be what was meant.
