version: 1
subject: upgrades
id: upgrade-loss
summary: The upgrade deletes a claim, a CRD or a Namespace, with what it holds.
mode: mend
symptom: the upgrade succeeds, and the data is gone
messages:
  - "persistentvolumeclaim is being deleted"
explanation: |
  Needs `--previous`. The filter stops on it with status 1 and no output, unless the object is exempt
  or you pass `--fail-on never`. If a claim was only renamed, keeping its old name is an unsafe repair.

  No finding for a hook, a CRD of a chart's `crds/` folder, or an object that was installed with
  `helm.sh/resource-policy: keep`, Flux's `prune: disabled` or Argo CD's `Prune=false`. In a dump, only
  the objects of the same release, Kustomization or Application count.
