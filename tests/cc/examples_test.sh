#!/bin/bash
# examples_test.sh BUILD: examples/regions, built by the installed anycall-cc, answers as its plain
# build does, with few transitions. The VM's half is this script again, with --in-vm and the place.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
file_programs=(disk_usage shebang backup_scan database)

# run NAME PROGRAM [PREFIX]...: runs PROGRAM on the input for NAME.
run() {
  case $1 in
    disk_usage | shebang) "${@:3}" "$2" files/* ;;
    backup_scan) "${@:3}" "$2" files ;;
    database) rm -f "$scratch/accounts" && "${@:3}" "$2" "$scratch/accounts" 5000 ;;
  esac
}

check_echo_server() {
  timeout 300 marked/echo_server "$scratch/socket" >"$scratch/said" &
  local server=$!
  cmp <(echo_client "$scratch/socket" <message) message
  expect again echo_client "$scratch/socket" <<<again
  kill "$server" && wait "$server"
  expect '50006 bytes' cat "$scratch/said"
}

traced_calls() { awk '$NF == "total" { print $4 }' "$scratch/trace"; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ $1 == --in-vm ]]; then
  place=$2 timer=$3
  cd "$scratch"
  ln -s "$place"/{marked,message} .
  tar -xf "$place/files.tar"
  overlook_flawed_verifier
  anycall load marked/*.bpf.o >/dev/null
  export ANYCALL_MODE=anycall
  for name in "${file_programs[@]}"; do
    run "$name" "$place/plain/$name" >expected
    for preload in '' "$timer"; do
      run "$name" "marked/$name" strace -fc -o trace -E "LD_PRELOAD=$preload" | cmp - expected
      calls=$(<"$place/$name.calls") transitions=$(traced_calls)
      echo "$name${preload:+ under a timer}: $transitions transitions for $calls calls"
      ((transitions * 100 <= calls)) || fail 'that is more than one in 100'
    done
  done
  check_echo_server
  exit
fi

build=$(realpath "$1")
cd "$scratch"
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first prefix
cp -r prefix/share/doc/anycall/examples/regions .
cmake -S regions -B marked -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_C_FLAGS='-O2 -Wall -Werror' >/dev/null
cmake --build marked >/dev/null
prefix/bin/anycall-cc -O2 regions/disk_usage.c -o marked/disk_usage
mkdir plain
for name in "${file_programs[@]}"; do
  cc -O2 -Iprefix/include "regions/$name.c" -o "plain/$name"
done
! code_in tutorial.md | sed 's/^ *//' | grep -vxFf <(sed 's/^ *//' regions/*.*) ||
  fail 'the tutorial has those lines, and the example has not'

mkdir files
perl -e 'for (1 .. 5000) { open my $file, ">", "files/$_"; print $file $_ % 9 ? "" : "#!/bin/sh\n", "$_" x ($_ % 50) }'
tar -cf files.tar files
sync files/*
head -c 50000 "$build/bin/du-ac" >message
for name in "${file_programs[@]}"; do
  run "$name" "plain/$name" strace -fc -o trace >expected
  traced_calls >"$name.calls"
  for mode in auto bytecode; do
    run "$name" "marked/$name" env ANYCALL_MODE=$mode | cmp - expected
  done
done
ANYCALL_MODE=bytecode check_echo_server
# Under plain emulation, strace alone would take longer than 2 ms for each signal.
"$project/scripts/vm" --build "$build" --no-build --retry --count-instructions --timeout 900 -- \
  "$project/tests/cc/examples_test.sh" --in-vm "$scratch" "$build/tests/regions/libregion_timer.so"
