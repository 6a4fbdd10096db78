version: 1
subject: upgrades
id: install-order
summary: An object needs a CRD, a webhook or a Namespace that the first install lacks.
mode: mend
symptom: the first install fails
messages:
  - "unable to build kubernetes objects from release manifest … ensure CRDs are installed first"
  - "namespaces … not found"
  - "INSTALLATION FAILED … failed calling webhook … no endpoints available"
  - "INSTALLATION FAILED … failed calling webhook … connection refused"
explanation: |
  - A chart's templates hold a CRD and an object of its kind. Helm looks every kind up first.
  - A chart's own webhook has `failurePolicy: Fail`, and is called for one of the chart's custom
    resources before its server is up.
  - The render's only Namespace is empty, and its objects are in a similarly named one that it lacks.
    The repair renames it, and is unsafe.

  The first two need Helm's `# Source:` comments, and are quiet once `--previous` shows the release installed.
