#!/usr/bin/env bash
# Installed under the name of an SDK command: logs the call, then runs the stand-in.
name=$(basename "$0")
echo "$name $*" >>"$(dirname "$0")/calls"
PATH=${PATH#*:} exec "$name" "$@"
