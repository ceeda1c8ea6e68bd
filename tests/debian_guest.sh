#!/bin/bash
# The guest's half of debian_test.sh. The kernel's command line names the stage.
set -euo pipefail
# shellcheck source=tests/expect.sh
. /test/expect.sh
export DEBIAN_FRONTEND=noninteractive
release=$(uname -r)

step() { echo "== $* (at $SECONDS s)"; }
as() { setpriv --reuid="$1" --regid="$1" --init-groups "${@:2}"; }
apt_get() { apt-get -qq -y -o Dpkg::Use-Pty=0 "$@" </dev/null; }
# DKMS makes a signing key for all its modules, and depmod adds an index.
files() {
  find /boot /etc /usr /var/lib/dkms /var/lib/systemd/deb-systemd-helper-enabled -xdev |
    grep -vE '^/var/lib/dkms/mok\.|/modules\.[a-z.]*$' | sort
}

stage_install() {
  useradd member
  useradd outsider
  files >/test/before

  step 'the tools alone'
  apt_get install /test/anycall-utils_*.deb
  expect_tools_to_work /usr/bin
  expect_in "there is no module for Linux $release" as member anycall status

  step 'a kernel without headers'
  mv "/lib/modules/$release/build" /test/headers
  apt_get install /test/anycall-dkms_*.deb
  expect_in 'because its headers are missing' as member anycall status
  mv /test/headers "/lib/modules/$release/build"

  step 'a module that does not build'
  mount --bind /bin/false "$(realpath /usr/bin/gcc-12)"
  dpkg-reconfigure anycall-dkms
  run-parts --exit-on-error --arg="$release" /etc/kernel/header_postinst.d
  umount "$(realpath /usr/bin/gcc-12)"
  expect_tools_to_work /usr/bin
  expect_in 'DKMS could not build it; see /var/lib/dkms/' as member anycall status

  step 'DKMS builds it'
  dpkg-reconfigure anycall-dkms
  expect active systemctl is-active anycall
  expect_in installed dkms status anycall
  usermod -aG anycall member
}

stage_refuse() {
  step 'a kernel that takes only signed modules'
  expect failed systemctl is-active anycall
  as member anycall status
  expect_in "the last load failed: cannot load '/lib/modules/" as member anycall status
  expect_in 'must be signed' as member anycall status
  expect_tools_to_work /usr/bin
}

stage_use() {
  step 'after the reboot'
  udevadm settle
  expect active systemctl is-active anycall
  expect '660 root anycall' stat -c '%a %U %G' /dev/anycall
  as member du-ac --stats -s /usr
  expect_in 'mode=anycall' as member du-ac --stats -s /usr
  expect "$(as member du -s /usr 2>&1)" as member du-ac --mode=anycall -s /usr
  ANYCALL_MODE=anycall as member bash -ec '. /test/expect.sh; expect_tools_to_work /usr/bin'

  step 'outside the group'
  expect_in 'mode=burst' as outsider du-ac --stats -s /usr/bin
  expect_in "join the group 'anycall'" as outsider anycall status

  # To dpkg and the packages' scripts, this is an upgrade. Each load has a new place in sysfs.
  step 'an upgrade replaces the module and keeps the policy'
  local old
  old=$(stat -c %i /sys/module/anycall)
  echo '# edited' >>/etc/anycall/policy.toml
  apt_get install --reinstall /test/anycall-{utils,dkms}_*.deb
  expect active systemctl is-active anycall
  [[ $(stat -c %i /sys/module/anycall) != "$old" ]] || fail 'the old module is still loaded'
  expect '# edited' tail -n 1 /etc/anycall/policy.toml
  expect_in 'mode=anycall' as member du-ac --stats -s /usr/bin

  step 'a purge leaves nothing'
  apt_get purge anycall-dkms anycall-utils
  [[ ! -e /sys/module/anycall && ! -e /dev/anycall ]] || fail 'the module is still loaded'
  expect '' getent group anycall
  files | diff /test/before - || fail 'those files differ'
  expect '' find /run -name '*anycall*'

  step 'DKMS builds it from a plain source tree, with only the running kernel for BTF'
  apt_get install /test/anycall-utils_*.deb
  mv "/boot/vmlinuz-$release" /test
  dkms install /test/source
  anycall load
  expect_in 'mode=anycall' du-ac --stats -s /usr/bin
}

stage=$(grep -oP 'stage=\K\w+' /proc/cmdline)
"stage_$stage"
echo "PASSED: $stage"
systemctl reboot
