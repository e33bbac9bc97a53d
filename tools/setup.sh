#!/bin/sh
# Installs the Debian packages that `make test` needs and this machine lacks.
set -eu

missing=
for pair in clang-format:clang-format clang-tidy:clang-tidy node:nodejs npm:npm pkg-config:pkg-config script:bsdutils; do
    command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
echo '#include <cmocka.h>' | ${CC:-cc} -E - >/dev/null 2>&1 || missing="$missing libcmocka-dev"
[ -z "$missing" ] && exit

if ! command -v apt-get >/dev/null; then
    echo "The tests need these, by their Debian names:$missing" >&2
    exit 1
fi
echo "Installing$missing"
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
