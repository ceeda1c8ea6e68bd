# shellcheck shell=bash
# Debian 12's kernels for the test VM, and the module built for one. The packages are unpacked in
# the build directory: installing the headers would also put the kernel into /boot.

stock_kernel=6.12
arch=amd64

# The package that a package depends on, by prefix.
dependency_of() {
  apt-cache depends "$1" | awk -v prefix="$2" '/Depends:/ && index($2, prefix) == 1 { print $2; exit }' |
    grep .
}

# newest_headers VERSION: of the packages that apt knows, for a version such as 6.1 or 6.12.95.
newest_headers() {
  apt-cache pkgnames "linux-headers-$1" | grep -E "^linux-headers-${1//./\\.}[.+].*-cloud-$arch$" |
    sort -V | tail -n 1 | grep .
}

# download_kernel DIRECTORY VERSION
download_kernel() {
  local into=$1 image headers common kbuild
  rm -rf "$into"
  headers=$(newest_headers "$2") &&
    image=linux-image-${headers#linux-headers-}-unsigned &&
    common=$(dependency_of "$headers" linux-headers-) &&
    kbuild=$(dependency_of "$headers" linux-kbuild-) &&
    unpack_packages "$into" "$image" "$headers" "$common" || return
  # Kbuild's programs run on the host.
  if [[ $arch == amd64 ]]; then
    unpack_packages "$into" "$kbuild"
  else
    with_own_apt "${into%/*}/apt-amd64" amd64 unpack_packages "$into" "$kbuild"
  fi || return
  echo "${headers#linux-headers-}" >"$into/release"
  # Debian's Makefile names the common headers by their installed path.
  # shellcheck disable=SC2016
  echo 'include $(dir $(lastword $(MAKEFILE_LIST)))../'"$common/Makefile" \
    >"$into/usr/src/$headers/Makefile"
  depmod -b "$into" "${headers#linux-headers-}"
}

# fetch_kernel BUILD [VERSION]: sets kernel_root and kernel_release. Remove BUILD/vm to get a newer
# release.
fetch_kernel() {
  local version=${2:-$stock_kernel}
  kernel_root=$1/vm/kernel-$version
  if [[ ! -e $kernel_root ]]; then
    say "fetching Debian's $version kernel for the VM (it is not installed)"
    download_kernel "$kernel_root.part" "$version" 2>/dev/null ||
      with_own_apt "$1/vm/apt-$arch" "$arch" download_kernel "$kernel_root.part" "$version" ||
      die "Debian 12 offers no Linux $version for $arch"
    mv "$kernel_root.part" "$kernel_root"
  fi
  kernel_release=$(<"$kernel_root/release")
}

# build_vm_module BUILD [MAKE-ARGUMENT...]: after fetch_kernel.
build_vm_module() {
  [[ $arch == amd64 ]] || local -x ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-
  # shellcheck disable=SC2154
  "$project/scripts/build-module" "$kernel_root/usr/src/linux-headers-$kernel_release" \
    "$1/lib/modules/$kernel_release/anycall.ko" "${@:2}"
}
