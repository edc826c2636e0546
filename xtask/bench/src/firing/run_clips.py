"""Runs a CLIPS program: PROGRAM FACTS FIRING_LIMIT TEMPLATE.

Prints the nanoseconds of the run and its firing count, and then the slots of each fact of TEMPLATE.
"""

import sys
import time

import clips

program_path, facts_path, firing_limit, template = sys.argv[1:]
environment = clips.Environment()
environment.load(program_path)
environment.reset()
with open(facts_path) as lines:
    for line in lines:
        environment.assert_string(line)

start = time.perf_counter_ns()
firing_count = environment.run(int(firing_limit))
print(time.perf_counter_ns() - start, firing_count)

for fact in environment.find_template(template).facts():
    print(*dict(fact).values())
