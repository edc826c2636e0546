"""Monitors the access property on the JSON Lines file LOG. Prints the nanoseconds and the number of violations."""

import json
import sys
import time

import reelay

PATTERN: str = """forall[user, file]. ({event: read, user: *user, file: *file} implies (
    (not {event: logout, user: *user} since {event: login, user: *user})
    and (not {event: close, file: *file} since {event: open, file: *file})))"""

with open(sys.argv[1]) as lines:
    events: list[dict[str, str]] = [{name: str(value) for name, value in json.loads(line).items()} for line in lines]
monitor = reelay.discrete_timed_monitor(pattern=" ".join(PATTERN.split()), semantics="boolean", condense=False)

start: int = time.perf_counter_ns()
violation_count: int = sum(not monitor.update(event)["value"] for event in events)
print(time.perf_counter_ns() - start, violation_count)
