# shellcheck shell=bash disable=SC2034,SC2154
# Building for a system other than this one, from Debian packages that are unpacked, not installed.

# shellcheck source=scripts/lib/static.sh
. "$project/scripts/lib/static.sh"

# What tests run in the arm64 VM, where the host's programs are of no use.
guest_packages=(busybox-static bash dash coreutils diffutils findutils grep sed mawk tar gzip kmod
  mount util-linux procps libc-bin tzdata perl auditd pigz ncurses-base "${test_commands[@]}")

# gnu_machine ARCHITECTURE: uname's word for Debian's.
gnu_machine() { [[ $1 == arm64 ]] && echo aarch64 || echo x86_64; }

# unpack_system DIRECTORY NAME...: the packages and all that they need, but for those in
# LEAVE_OUT. For with_own_apt.
unpack_system() {
  local root=$1 archives=${APT_CONFIG%/*}/archives name
  rm -rf "$root" "$archives"
  mkdir -p "$root"/usr/{bin,lib,sbin} "$archives/partial"
  ln -s usr/{bin,lib,sbin} "$root"
  apt-get install -qq -y --download-only --no-install-recommends "${@:2}" >&2 </dev/null || return
  for name in ${LEAVE_OUT-}; do rm "$archives/$name"_*.deb; done
  for name in "$archives"/*.deb; do
    dpkg-deb --fsys-tarfile "$name" | tar -x -C "$root" --keep-directory-symlink || return
  done
  rm -r "$archives"
  # A linker would follow these out of the system.
  find "$root"/usr/lib/*-linux-gnu -maxdepth 1 -lname '/*' | while IFS= read -r name; do
    ln -sfnr "$root$(readlink "$name")" "$name"
  done
}

# fetch_system BUILD ARCHITECTURE NAME...: sets system_root, which has at least those packages.
fetch_system() {
  system_root=$1/system
  [[ $(cat "$system_root/packages" 2>/dev/null) != "${*:3}" ]] || return 0
  say "fetching $2 packages into $system_root (they are not installed)"
  with_own_apt "$1/apt" "$2" unpack_system "$system_root" "${@:3}" || die "cannot fetch them"
  echo "${*:3}" >"$system_root/packages"
}

# set_cross_options COMPILER-PREFIX SYSROOT: CMake's, in cross_options. qemu-user runs what it makes.
set_cross_options() {
  local machine=${1##*/}
  machine=${machine%%-*}
  cross_options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$machine" -DCMAKE_SYSROOT="$2"
    -DCMAKE_C_COMPILER="$1gcc" -DCMAKE_CXX_COMPILER="$1g++" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}"=ONLY"
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-$machine;-L;$2;-E;LD_LIBRARY_PATH=$2/lib64")
}

# prepare_arm64 BUILD: sets system_root and cross_options, for the tools and their tests.
prepare_arm64() {
  install_packages crossbuild-essential-arm64 dpkg-dev qemu-system-arm qemu-user
  fetch_system "$1" arm64 "${library_packages[@]}" "${test_libraries[@]}" "${guest_packages[@]}"
  # The packages' scripts would make these.
  ln -sf mawk "$system_root/usr/bin/awk"
  ln -sf xz "$system_root/usr/bin/lzma"
  ln -sf lzip.lzip "$system_root/usr/bin/lzip"
  build_static_libs "$system_root/usr" aarch64-linux-gnu-
  set_cross_options aarch64-linux-gnu- "$system_root"
}
