version: 1
subject: upgrades
id: regenerated-secret
summary: A password or CA has changed, and what uses it will not follow.
mode: mend
symptom: logins or webhook calls fail after an upgrade
messages:
  - "Access denied for user"
  - "password authentication failed for user"
explanation: |
  Needs `--previous`. Warns of a changed password that a workload with a volume reads, of a changed
  credential in a variable of pods that are not restarted, and of a new webhook CA whose server is not
  restarted. Restarting that server is an unsafe repair. Two renders cannot tell a random password from
  one that you changed on purpose, so those get no repair. No value is shown.
