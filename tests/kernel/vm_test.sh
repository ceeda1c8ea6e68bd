#!/bin/bash
# vm_test.sh BUILD: tests scripts/vm itself. A boot is slow, so there are only two.
set -euo pipefail

build=$(realpath "$1")
script=$(realpath "$(dirname "$0")/../../scripts/vm")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/it's a \$dir"
cd "$work/it's a \$dir"
failed=0

# Leaves the files out and err, and sets status.
vm() {
  status=0
  "$script" --build "$build" --no-build --timeout 400 "$@" >out 2>err || status=$?
}

# check WHAT COMMAND...
check() {
  "${@:2}" && return
  echo "FAILED: $1 (exit status $status)"
  head -c 2000 err
  failed=1
}

# shellcheck disable=SC1003,SC2016
arguments=('' ' two  words ' "it's" '"quoted"' '$HOME `id` $(id)' '*' 'back\slash\' $'new\nline\n'
  $'\xff\x01\r' -- --help 'a=b,c')
# Every byte value, and far more than a pipe or a port holds.
for ((byte = 0; byte < 256; byte++)); do printf '%b' "\\x$(printf %02x "$byte")"; done >input
head -c 1000000 /dev/urandom >>input

# shellcheck disable=SC2016
vm -- sh -c 'cat; printf "%s\0" "$PWD" "$(id -u)" "$@" >&2; test -c /dev/anycall && exit 42' \
  sh "${arguments[@]}" <input
printf '%s\0' "$PWD" 0 "${arguments[@]}" >expected
check 'the exit status passes, and the module is loaded' test "$status" = 42
check 'standard input and output pass intact' cmp input out
check 'the directory, the arguments and standard error pass intact' cmp expected err

vm --no-module -- sh -c 'echo "<4>a planted warning" >/dev/kmsg; test -e /dev/anycall || echo ran' \
  </dev/null
check 'a kernel warning fails a command that succeeded' test "$status" = 125
check 'the warning is shown' grep -q 'the kernel warned: .*a planted warning' err
check 'the command ran, without the module' test "$(<out)" = ran

vm --pti sometimes -- true
check 'a bad option value is an error' test "$status" = 125
vm --
check 'a missing command is an error' grep -q 'no command' err

exit "$failed"
