# shellcheck shell=bash disable=SC2034
# What the project's scripts share. Source it after `set -euo pipefail`.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# Administrator's commands are not on an ordinary Debian user's PATH.
PATH=$PATH:/usr/sbin:/sbin

export CMAKE_GENERATOR=Ninja

library_packages=(libbpf-dev libelf-dev zlib1g-dev libcli11-dev libfmt-dev liburing-dev libisal-dev
  liblzma-dev libzstd-dev libbz2-dev liblz4-dev libtomlplusplus-dev libkmod-dev libtracefs-dev
  libtraceevent-dev libdeflate-dev libncurses-dev rapidjson-dev)
build_packages=(g++ make ninja-build cmake clang-19 llvm-19-dev dpkg-dev nasm
  "${library_packages[@]}")
test_libraries=(libgtest-dev libgmock-dev libfuse3-dev libvterm-dev)
test_commands=(acl attr bzip2 xz-utils zstd lz4 lzip lzop ncompress libarchive-tools git python3 strace
  e2fsprogs xfsprogs btrfs-progs ncdu)
bench_packages=(hyperfine jq gnuplot-nox perl time libarchive-tools pigz xz-utils zstd libvterm-dev)
debian_packages=(build-essential debhelper)
vm_packages=(qemu-system-x86 busybox-static gcc-12 make pahole kmod lz4 xz-utils zstd libelf1 libssl3)
lint_packages=("${build_packages[@]}" "${vm_packages[@]}" "${test_libraries[@]}" git clang-format-19
  clang-22 clang-tidy-22 shellcheck sparse perl)
test_packages=("${build_packages[@]}" "${test_libraries[@]}" "${test_commands[@]}"
  "${bench_packages[@]}" fish zsh groff-base pkgconf locales)
vm_test_packages=("${vm_packages[@]}" libauparse0)
sanitizer_packages=(libclang-rt-19-dev lld-19)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit "${failure_status:-1}"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "this needs root, and sudo is not installed; run it as root: $*"
  fi
}

# A second apt-get would fail instead of waiting for the first.
update_lists() { as_root flock /var/lib/apt apt-get update -qq >&2 </dev/null; }

# install_packages NAME...: installs those that are missing, and says which.
install_packages() {
  local name missing=()
  command -v dpkg-query >/dev/null || die "this needs Debian; the packages are: $*"
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] ||
      missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  update_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# unpack_packages DIRECTORY NAME...: unpacks Debian packages without installing them.
unpack_packages() {
  local directory=$1 file
  shift
  mkdir -p "$directory"
  (cd "$directory" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$@") >&2 </dev/null ||
    return
  for file in "$directory"/*.deb; do
    dpkg-deb -x "$file" "$directory" || return
    rm "$file"
  done
}

# with_fresh_lists COMMAND...: tries again after updating apt's lists, which may be missing, or
# may name a point release that has left the archive.
with_fresh_lists() {
  "$@" 2>/dev/null && return
  update_lists
  "$@"
}

# with_own_apt DIRECTORY ARCHITECTURE COMMAND...: apt sees Debian 12 with its backports, and nothing
# installed. It keeps its files in DIRECTORY, so it needs no root. With APT_TYPE=deb-src, it sees
# the source packages instead.
with_own_apt() {
  mkdir -p "$1/lists/partial"
  printf "${APT_TYPE:-deb} http://deb.debian.org/%s main\n" 'debian bookworm'{,-updates,-backports} \
    'debian-security bookworm-security' >"$1/sources.list"
  : >"$1/status"
  printf '%s "%s";\n' Dir::Etc::SourceList "$1/sources.list" Dir::Etc::SourceParts - \
    Dir::State::Lists "$1/lists" Dir::State::Status "$1/status" Dir::Cache "$1" \
    APT::Architecture "$2" APT::Architectures:: "$2" APT::Sandbox::User "$(id -un)" >"$1/apt.conf"
  local -x APT_CONFIG=$1/apt.conf
  apt-get update -qq >&2 </dev/null && "${@:3}"
}

# build_project DIRECTORY [CMAKE-OPTION...]: configures and builds the tools.
build_project() {
  local directory=$1
  shift
  # A cross build has them in its own system.
  if [[ $* != *-DCMAKE_SYSROOT=* ]]; then
    "$project/scripts/build-static-libs" || say "going on with zlib and the shared libkmod"
  fi
  cmake -S "$project" -B "$directory" --log-level=WARNING "$@" >&2
  build_targets "$directory" all
}

build_targets() {
  MAKEFLAGS=--no-print-directory cmake --build "$1" -j "$(nproc)" --target "${@:2}" >&2
}
