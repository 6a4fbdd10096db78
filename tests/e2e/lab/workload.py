"""What a workload gives its first container, for the servers that the tests play."""

from lab.cert_manager import Secrets
from lab.pki import Files
from support import Object, container


def flag(of: Object, name: str) -> str:
    """The value of a container's `--name=value` argument."""
    [value] = [
        word.partition("=")[2] for word in of.get("command", []) + of.get("args", []) if word.startswith(f"{name}=")
    ]
    return value


def mounts(workload: Object, secrets: Secrets) -> dict[str, Files]:
    """What the first container finds at each mount path. A Secret that nothing wrote is an error."""
    volumes = {
        volume["name"]: volume["secret"]["secretName"]
        for volume in workload["spec"]["template"]["spec"].get("volumes", [])
    }
    return {
        mount["mountPath"]: secrets[volumes[mount["name"]]] for mount in container(workload).get("volumeMounts", [])
    }
