"""Prints a trace's slices, and fails on what Perfetto's importer of JSON would drop or flag."""

import json
import sys


def nanoseconds(microseconds):
    return round(microseconds * 1000)


with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
assert {event["ph"] for event in events} <= {"M", "X", "i"}
names = {(e["name"], e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
assert all(names.values())

# A thread belongs to one process, whose first thread has the process's number.
owners = {}
for _, pid, tid in names:
    assert 0 < tid < 2**32 and owners.setdefault(tid, pid) == owners.setdefault(pid, pid) == pid

# The slices of a thread nest, taken by their starts and then the longest first.
slices = [e for e in events if e["ph"] == "X"]
open_until = {}
for event in sorted(slices, key=lambda e: (e["pid"], e["tid"], e["ts"], -e["dur"])):
    pid, tid, start = event["pid"], event["tid"], nanoseconds(event["ts"])
    end = start + nanoseconds(event["dur"])
    assert 0 <= start <= end == start + event["args"]["cycles"], event
    ends = open_until.setdefault(tid, [])
    while ends and ends[-1] <= start:
        ends.pop()
    assert all(end <= outer for outer in ends), event
    ends.append(end)
    process, thread = names["process_name", pid, pid], names["thread_name", pid, tid]
    print(f"{process} | {thread} | {event['name']} | {start}..{end} | {event['args']}")
for event in events:
    if event["ph"] == "i":
        assert event["s"] == "g" and event["ts"] >= 0, event
        print(event["name"])
