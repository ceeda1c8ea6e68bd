#!/bin/bash
# debian_test.sh [PACKAGES]: installs the packages in a minimal Debian system under QEMU, where
# debian_guest.sh tests them. It needs root. Without a directory of packages, it builds them.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
((EUID == 0)) || die "mmdebstrap needs root"
install_packages mmdebstrap e2fsprogs qemu-system-x86
(($#)) || "$project/scripts/package" >/dev/null
packages=${1:-$project/build/packages}
work=$(mktemp -d /var/tmp/anycall-debian.XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

# What the packages depend on goes in beforehand: the guest has no network, and is slow.
needs=$(for file in "$packages"/anycall-{utils,dkms}_*.deb; do dpkg-deb -f "$file" Depends; done |
  tr , '\n' | awk '$1 !~ /^anycall/ { print $1 }' | paste -sd,)
mmdebstrap --quiet --variant=apt --aptopt="$(apt-config dump Acquire | grep -iE 'proxy|check-')" \
  --include="$needs,systemd-sysv,udev,linux-image-cloud-amd64,linux-headers-cloud-amd64" \
  bookworm "$root"

install -D -t "$root/test" "$packages"/anycall-{utils,dkms}_*.deb "$project"/tests/{debian_guest,expect}.sh
cp -r "$project/kernel" "$root/test/source"
cat >"$root/etc/systemd/system/test.service" <<'EOF'
[Unit]
After=multi-user.target
FailureAction=poweroff
[Service]
Type=exec
ExecStart=/test/debian_guest.sh
StandardOutput=file:/dev/ttyS1
EOF
mke2fs -q -t ext4 -d "$root" "$work/disk" 3G

line='root=/dev/vda rw console=ttyS0 quiet panic=-1 panic_on_warn=1 no_timer_check systemd.wants=test.service'
for boot in install refuse use; do
  enforce=$([[ $boot == refuse ]] && echo 1 || echo 0)
  say "booting, to $boot"
  timeout --foreground 3600 qemu-system-x86_64 -nodefaults -no-reboot -display none \
    -accel tcg,thread=multi -cpu qemu64,+rdrand,+ssse3,+sse4.1,+sse4.2,+popcnt -smp 2 -m 2048 \
    -serial "file:$work/console" -serial stdio -drive "file=$work/disk,format=raw,if=virtio" \
    -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
    -append "$line module.sig_enforce=$enforce stage=$boot" </dev/null | tee "$work/said"
  grep -q "^PASSED: $boot" "$work/said" || die "failed; the console ends: $(tail -n 30 "$work/console")"
done
