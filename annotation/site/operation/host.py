"""What a process can tell of the machine that it runs on."""

import ctypes
import json
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from annotation.models import Queue
from core.errors import PolysemeError

# A card that a build has no code for is listed like any other, and fails only once it computes.
_ASK_TORCH = """
import json, torch
gpu = fault = ""
if torch.cuda.is_available():
    try:
        gpu = torch.cuda.get_device_name()
        ones = torch.ones(8, 8, dtype=torch.float16, device="cuda")
        (ones @ ones).sum().item()
    except RuntimeError as error:
        fault = str(error).strip().partition("\\n")[0] or type(error).__name__
print(json.dumps([torch.__version__, torch.version.cuda or "", gpu, fault]))
"""
_TORCH_SECONDS = 120


class Torch(NamedTuple):
    """`cuda` is the version that it was built for, and `gpu` the one that it would use, if any.

    `fault` says why it cannot compute on that GPU.
    """

    version: str
    cuda: str
    gpu: str
    fault: str = ""


def ask_torch() -> Torch:
    """In a child, so that this process neither holds torch's memory nor shares its crashes."""
    command = [sys.executable, "-P", "-c", _ASK_TORCH]
    try:
        child = subprocess.run(
            command, capture_output=True, text=True, timeout=_TORCH_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise PolysemeError(f"no answer in {_TORCH_SECONDS} seconds") from None
    if child.returncode:
        raise PolysemeError((child.stderr.splitlines() or [f"status {child.returncode}"])[-1])
    return Torch(*json.loads(child.stdout.splitlines()[-1]))


def has_gpu_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def key_digest() -> str:
    """Tells whether two processes have the same secret key, and nothing of the key."""
    return salted_hmac("polyseme.key", "", algorithm="sha256").hexdigest()[:16]


def worker_facts(queues: Sequence[str]) -> dict[str, str]:
    """The fields of this worker's row that stay the same while it runs."""
    return {"gpu": _gpu() if Queue.MODELS in queues else "", "key_digest": key_digest()}


@cache
def _gpu() -> str:
    try:
        # Asking torch takes seconds, which a machine with no driver is spared.
        torch = ask_torch() if has_gpu_driver() else None
    except PolysemeError:
        return ""
    return torch.gpu if torch and not torch.fault else ""
