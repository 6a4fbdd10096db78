# What `--vary` puts into a value that is empty by default. A row applies if the value's name ends in one of
# `names`, in any case, and its default has the row's shape. Each of `set` follows the key, as for `--set`.
# The shapes are those of the Kubernetes fields that such values are named after.
version: 1
samples:
  - names: [annotations, labels, nodeSelector]
    shape: map
    set: ['.sample-one=first', '.sample-two=second']
  - names: [resources]
    shape: map
    set: [.limits.memory=256Mi, .requests.memory=128Mi]
  - names: [tolerations]
    shape: list
    set: ['[0].key=sample-one', '[0].operator=Exists', '[1].key=sample-two', '[1].operator=Exists']
  - names: [extraEnv, extraEnvs, extraEnvVars]
    shape: list
    set: ['[0].name=SAMPLE_ONE', '[0].value=first', '[1].name=SAMPLE_TWO', '[1].value=second']
  - names: [hostAliases]
    shape: list
    set: ['[0].ip=192.0.2.1', '[0].hostnames={one.example}', '[1].ip=192.0.2.2', '[1].hostnames={two.example}']
  - names: [topologySpreadConstraints]
    shape: list
    set: ['[0].maxSkew=1', '[0].topologyKey=sample-one', '[0].whenUnsatisfiable=ScheduleAnyway',
          '[1].maxSkew=1', '[1].topologyKey=sample-two', '[1].whenUnsatisfiable=ScheduleAnyway']
  - names: [existingSecret, priorityClassName, schedulerName, runtimeClassName]
    shape: text
    set: ['=sample-of-your-own']
