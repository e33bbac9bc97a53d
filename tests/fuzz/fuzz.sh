#!/bin/sh
# Runs one target until it has had that many minutes of CPU time since its last finding, from the project's root.
# Usage: fuzz.sh FUZZER FOLDER TARGET MINUTES
set -eu
fuzzer=$1 place=$2/$3 target=$3 minutes=$4
mkdir -p "$place/corpus" "$place/findings"

longest=512
case $target in
source) longest=2048 && node tests/fuzz/seeds.mjs "$place/corpus" ;;
worker) longest=2048 ;;
esac

if "$fuzzer" --target="$target" --minutes="$minutes" --account="$place/account" -max_len=$longest -timeout=600 \
    -report_slow_units=600 -detect_leaks=0 -reload=0 -dict="tests/fuzz/dictionaries/$target.dict" \
    -artifact_prefix="$place/findings/" "$place/corpus" "tests/fuzz/corpus/$target" 2>"$place/log"; then
    awk -v target="$target" '{ printf "%s: %.1f minutes and %d executions without a finding\n", target, $1 / 60, $2 }' \
        "$place/account"
    exit
fi
if grep -q 'Test unit written' "$place/log"; then
    [ ! -f "$place/account" ] || cat "$place/account" >>"$place/earlier-accounts"
    rm -f "$place/account"
fi
grep -v '^#[0-9]' "$place/log" | tail -n 60 >&2
exit 1
