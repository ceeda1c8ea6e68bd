#!/bin/bash
# Builds the packages from a fresh clone. What they hold, and what `cmake --install` leaves, must
# work when the clone and its build are gone. tests/debian_test.sh installs them for real.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"

git -c advice.detachedHead=false -c safe.directory='*' clone -q "file://$project" clone
DEB_BUILD_OPTIONS='noopt noautodbgsym' clone/scripts/package >log 2>&1 || fail "$(tail -n 50 log)"
mv clone/build/packages/*.deb .
DESTDIR=$place/staged cmake --install clone/build/packages/source/objects --prefix /opt/x >/dev/null
rm -rf clone

lintian --fail-on error --display-level '>=error' ./*.deb
for package in anycall-utils anycall-dkms libanycall-dev anycall-cc; do
  dpkg-deb -x "$package"_*.deb unpacked
done
[[ $(dpkg-deb -f anycall-utils_*.deb Depends) != *dkms* ]] || fail 'the tools need no module'

expect_tools_to_work "$place/staged/opt/x/bin"
expect_tools_to_work "$place/unpacked/usr/bin"
expect "$place/unpacked/usr/bin/du-ac" realpath unpacked/usr/libexec/anycall/du
expect_in 'walk: for the listed users and groups' \
  unpacked/usr/bin/anycall policy check unpacked/etc/anycall/policy.toml

cmake -S unpacked/usr/share/doc/libanycall-dev/examples/disk_usage -B example \
  -DCMAKE_PREFIX_PATH="$place/unpacked/usr" >/dev/null
cmake --build example >/dev/null
expect_in "$(du -B1 log | cut -f1)" example/disk_usage log

unpacked/usr/bin/anycall-cc -O2 unpacked/usr/share/doc/libanycall-dev/examples/regions/disk_usage.c
expect "$(du -B1 log | cut -f1)" env ANYCALL_MODE=bytecode ./a.out log
