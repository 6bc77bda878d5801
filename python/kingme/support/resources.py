"""The cores and memory that this process may use, in a container or a cluster job too."""

import math
import os


def cores() -> int:
    import proclimits

    count = os.process_cpu_count() or 1
    return min(count, math.ceil(proclimits.get_cpu_limit() or count))


def free_memory() -> int:
    import proclimits
    import psutil

    free = psutil.virtual_memory().available
    budget = proclimits.get_memory_budget()
    return free if budget is None else min(free, budget.available)
