# shellcheck shell=bash disable=SC2034
# What a benchmark needs before it starts: the programs, a scratch directory and a tree.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
# shellcheck source=scripts/lib/reference.sh
. "$project/scripts/lib/reference.sh"

emulated() { [[ ${ANYCALL_VM-} ]]; }

# The VM's /dev/shm is an overlay.
tmpfs() { if emulated; then echo "$TMPDIR"; else echo /dev/shm; fi; }

build=${BENCH_BUILD:-$project/build}
work=$(mktemp -d "${BENCH_SCRATCH:-$(tmpfs)}/anycall-bench.XXXXXX")
trap 'rm -rf "$work"' EXIT

# Installs and builds, unless BENCH_BUILD names a build that is ready.
prepare_programs() {
  [[ ! ${BENCH_BUILD-} ]] || return 0
  if command -v dpkg-query >/dev/null; then
    install_packages "${build_packages[@]}" "${bench_packages[@]}"
  fi
  { build_project "$build" && build_targets "$build" benchmarks; } 2>"$work/build.log" ||
    die "the build failed: $(<"$work/build.log")"
  fetch_reference "$build" || say "comparing with this system's GNU tools"
  if command -v dpkg-query >/dev/null; then make_locales "$build"; fi
}

# Sets `tree` to Debian's Linux source.
prepare_linux() {
  tree=$build/linux/linux-source-6.12
  [[ ! -d $tree ]] || return 0
  fetch_linux "$build"
  tar -xf "$linux_archive" -C "$build/linux"
  sync
}

# gnu NAME: prints the path of GNU's command.
gnu() { PATH=${ANYCALL_REFERENCE:-$build/reference/bin}:$PATH command -v "$1"; }

# make_image DIRECTORY FILE: an ext4 image for the VM.
make_image() {
  install_packages e2fsprogs
  local entries
  entries=$(find "$1" -printf . | wc -c)
  mke2fs -q -t ext4 -N $((2 * entries + 100)) -d "$1" "$2" \
    $((2 * $(du -sk "$1" | cut -f1) + 5 * entries + 65536))k >/dev/null
}
