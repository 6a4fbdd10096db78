version: 1
subject: fields
id: value-type
summary: A value has the wrong type, such as a number where a string is needed.
mode: mend
symptom: the API server rejects the object
messages:
  - "cannot unmarshal number into Go struct field"
  - "cannot unmarshal bool into Go struct field"
  - "cannot unmarshal string into Go struct field"
  - "expected string, got"
  - "must be of type"
explanation: |
  A scalar that must be a string is quoted as it was written, so `on`, `0644` and `1.10` stay what
  they are. A quoted number or boolean loses its quotes, JSON that was read as a map becomes text,
  a lone item gets its list, and a pull secret's bare name gets its `name`. `annotations` that are
  indented into `labels` move beside them. An empty value of the wrong type goes, but
  `apiGroups: ""` names the core group, and becomes `[""]`.

  The file mode `"400"` may be octal or decimal. The unsafe repair writes 256, which is 0400.

  Built-in kinds are checked against a table of Kubernetes 1.34, and custom resources against a
  CRD in the input or the context. With no schema, an object is not judged.
