#!/bin/sh
# Stands in for a slow API. A host function gets its arguments as a JSON array on standard input, and prints
# its result as JSON.
read -r arguments
sleep 0.3
for region in emea amer apac; do
    case $arguments in *"\"$region\""*) exec cat "$(dirname "$0")/$region.json" ;; esac
done
echo "503 Service Unavailable" >&2
exit 1
