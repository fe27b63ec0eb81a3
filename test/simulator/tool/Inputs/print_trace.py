"""Prints a trace's slices, and fails unless those of each thread nest, as Perfetto needs."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
slices = [e for e in events if e["ph"] == "X"]
open_until = {}
for event in sorted(slices, key=lambda e: (e["pid"], e["tid"], e["ts"], -e["dur"])):
    start = round(event["ts"] * 1000)
    end = start + event["args"]["cycles"]
    ends = open_until.setdefault(event["tid"], [])
    while ends and ends[-1] <= start:
        ends.pop()
    assert start <= end and all(end <= outer for outer in ends), event
    ends.append(end)
    process, thread = names[event["pid"], 0], names[event["pid"], event["tid"]]
    print(f"{process} | {thread} | {event['name']} | {start}..{end} | {event['args']}")
for event in events:
    if event["ph"] == "i":
        print(event["name"])
