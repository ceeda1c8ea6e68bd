#!/bin/bash
# kit_test.sh BUILD: the examples build against the installed kit alone, and answer alike natively
# and in the VM. The VM's half is this script again, with --in-vm and the place.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"

# check_examples WHAT-DISK-USAGE-SAYS WHAT-ECHO-SAYS
check_examples() {
  local files=(files/*) socket said
  expect "$(<total)" sh -c '"$@" 2>/dev/null' sh disk_usage/build/disk_usage "${files[@]}"
  expect_in "disk_usage: 1200 calls in $1" disk_usage/build/disk_usage "${files[@]}"
  expect 'absent: No such file or directory' disk_usage/build/disk_usage files/1 absent

  socket=$(mktemp -u) said=$(mktemp)
  echo/build/echo_server "$socket" 2 2>"$said" &
  cmp <(echo_client "$socket" <message) message
  expect again echo_client "$socket" <<<again
  wait $!
  grep -qE "$2" "$said" || fail "echo_server said $(<"$said")"
  rm "$said"
}

if [[ $1 == --in-vm ]]; then
  cd "$2"
  line=' at disk_usage.bpf.c:8: const int fd = window->fds[window->next];'
  overlook_flawed_verifier
  # Such a verifier's log names no lines.
  [[ ! -e /run/anycall.verifier ]] || line=''
  anycall load disk_usage/build/disk_usage.bpf.o echo/build/echo.bpf.o
  export ANYCALL_MODE=anycall
  check_examples '3 transitions, in the kernel' ' calls in [1-3] transitions'
  expect '1202 entries' ./with_pkg_config files
  expect_in "$line"$'\n  hint: read the index once' anycall load unmasked/build/disk_usage.bpf.o
  exit
fi

build=$(realpath "$1")
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
cmake --install "$build" --prefix "$place/first" >/dev/null
mv first prefix
! grep -rIlF -e "$project" -e "$build" -e "$place" prefix/include prefix/lib* || fail 'a path of the build'

cp -r prefix/share/doc/anycall/examples/* .
cp -r disk_usage unmasked
sed -i 's/ac_index(window->next, MAX_FILES)/window->next/; s/window->next >= window->count/window->count == 0/' \
  unmasked/disk_usage.bpf.c
for example in disk_usage echo extension unmasked; do
  cmake -S $example -B $example/build -DCMAKE_PREFIX_PATH="$place/prefix" \
    -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' >/dev/null
  cmake --build $example/build >/dev/null
done

sed '/AC_READS_WITH/d' disk_usage/disk_usage.bpf.c >disk_usage/undeclared.c
for compiler in cc "$(sed -n 's/^ANYCALL_CLANG:.*=//p' "$build/CMakeCache.txt") -target bpf -idirafter /usr/include/$(cc -dumpmachine)"; do
  # shellcheck disable=SC2086
  expect_in 'the program declares no calls: add AC_READS_WITH' \
    $compiler -fsyntax-only -D_GNU_SOURCE -DAC_HASH=1 -Iprefix/include/anycall disk_usage/undeclared.c
done

# The lines of code in the tutorial are the example's, and the kit's page has a whole program.
! code_in kit-tutorial.md | sed 's/^ *//' | grep -vxFf <(sed 's/^ *//' disk_usage/*.*) ||
  fail 'the tutorial has those lines, and the example has not'
code_in kit.md >with_pkg_config.c
read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find prefix -name anycall.pc)") pkg-config --cflags --libs anycall)
cc -Wall -Wextra -Werror -o with_pkg_config with_pkg_config.c "${flags[@]}"

mkdir files
perl -e 'for (1 .. 1200) { open my $file, ">", "files/$_"; print $file "x" x ($_ * 7) }'
mkdir files/.one files/.two
head -c 50000 "$build/bin/du-ac" >message
sync files/*
disk_usage/build/disk_usage_plain files/* >total
expect "$(<total)"$'\ttotal' sh -c 'du -cB1 files/* | tail -n 1'

ANYCALL_MODE=burst check_examples '1200 transitions, natively' ' ([0-9]+) calls in \1 transitions'
ANYCALL_MODE=bytecode check_examples '1200 transitions, as bytecode' ' ([0-9]+) calls in \1 transitions'
expect '1202 entries' ./with_pkg_config files

seq 5000 >lines
extension=(extension/build/run_extension extension/build/count_lines.bpf.o lines)
expect 5000 "${extension[@]}"
expect "$(grep '^run_extension: ' "$project/docs/bytecode.md")" "${extension[@]}" remove
[[ -e lines ]] || fail 'the extension removed a file'
! code_in bytecode.md | sed 's/^ *//' | grep -vxFf <(sed 's/^ *//' extension/main.c) ||
  fail 'bytecode.md has those lines, and the example has not'

"$project/scripts/vm" --build "$build" --no-build --retry --timeout 400 -- \
  "$project/tests/kit_test.sh" --in-vm "$place"
