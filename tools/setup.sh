#!/bin/sh
# Installs the Debian packages that `make test` needs, beside a C compiler and Node.js 26, and this machine lacks.
set -eu

missing=
for pair in clang-format-22:clang-format-22 clang-tidy-22:clang-tidy-22 pkg-config:pkg-config script:bsdutils \
    mix:elixir dialyzer:erlang-dialyzer; do
    command -v "${pair%:*}" >/dev/null || missing="$missing ${pair#*:}"
done
echo '#include <cmocka.h>' | ${CC:-cc} -E - >/dev/null 2>&1 || missing="$missing libcmocka-dev"
ERL_CRASH_DUMP_BYTES=0 erl -noshell -eval 'true = filelib:is_file([code:root_dir(), "/usr/include/erl_nif.h"]), halt().' >/dev/null 2>&1 ||
    missing="$missing erlang-dev"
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
