"""What this process may still take of the machine."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

CONTAINERS = (
    ("/sys/fs/cgroup", "memory.max", "anon"),
    ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
)
"""For both versions of cgroups: the folder, the limit, and the figure for what is in use."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def available_memory() -> int:
    """The bytes that are free, swap included: the least of what the system will tell."""
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX. The fifth is what may be committed.
        return status[4] if ctypes.windll.kernel32.GlobalMemoryStatusEx(status) else sys.maxsize
    # macOS has no such figures, and makes swap as it needs it.
    system, whole = _figures("/proc/meminfo"), os.sysconf("SC_PHYS_PAGES")
    free = system.get("MemAvailable", whole * os.sysconf("SC_PAGE_SIZE"))
    limits = [free + system.get("SwapFree", 0), _below("DATA", "VmData"), available_addresses()]
    for folder, limit, used in CONTAINERS:
        with suppress(OSError, ValueError):
            in_use = _figures(f"{folder}/memory.stat").get(used, 0)
            limits.append(int(Path(folder, limit).read_text()) - in_use)
    return max(0, min(limits))


def available_addresses() -> int:
    """What `ulimit -v` leaves. Unlike the other limits, it counts mapped files too."""
    return _below("AS", "VmSize")


def _below(limit: str, used: str) -> int:
    if sys.platform != "win32":
        import resource

        most, _ = resource.getrlimit(getattr(resource, f"RLIMIT_{limit}"))
        if most != resource.RLIM_INFINITY:
            return max(0, most - _figures("/proc/self/status").get(used, 0))
    return sys.maxsize


def _figures(path: str) -> dict[str, int]:
    """The bytes on each line of one of Linux's lists."""
    with suppress(OSError):
        lines = re.findall(r"(?m)^(\w+):?\s+(\d+)( kB)?$", Path(path).read_text("latin-1"))
        return {name: int(number) * (1024 if unit else 1) for name, number, unit in lines}
    return {}
