# shellcheck shell=bash
# Debian's stock kernel for the test VM, and the module built for it. The packages are unpacked in
# the build directory: installing the headers would also put the kernel into /boot.

kernel_series=6.12

# The package that a package depends on, by prefix.
dependency_of() {
  apt-cache depends "$1" | awk -v prefix="$2" '/Depends:/ && index($2, prefix) == 1 { print $2; exit }' |
    grep .
}

download_kernel() {
  local into=$1 image headers common kbuild
  rm -rf "$into"
  headers=$(dependency_of "linux-headers-$kernel_series-cloud-amd64" linux-headers-) &&
    image=$(dependency_of "$headers" linux-image-) &&
    common=$(dependency_of "$headers" linux-headers-) &&
    kbuild=$(dependency_of "$headers" linux-kbuild-) &&
    unpack_packages "$into" "$image" "$headers" "$common" "$kbuild" || return
  echo "${headers#linux-headers-}" >"$into/release"
  # Debian's Makefile names the common headers by their installed path.
  # shellcheck disable=SC2016
  echo 'include $(dir $(lastword $(MAKEFILE_LIST)))../'"$common/Makefile" \
    >"$into/usr/src/$headers/Makefile"
  depmod -b "$into" "${headers#linux-headers-}"
}

# fetch_kernel BUILD: sets kernel_root and kernel_release. Remove BUILD/vm to get a newer release.
fetch_kernel() {
  kernel_root=$1/vm/kernel
  if [[ ! -e $kernel_root ]]; then
    say "fetching Debian's $kernel_series kernel for the VM (it is not installed)"
    with_fresh_lists download_kernel "$kernel_root.part" ||
      die "cannot fetch linux-image-$kernel_series-cloud-amd64; is bookworm-security an apt source?"
    mv "$kernel_root.part" "$kernel_root"
  fi
  kernel_release=$(<"$kernel_root/release")
}

# build_vm_module BUILD [MAKE-ARGUMENT...]: after fetch_kernel.
build_vm_module() {
  # shellcheck disable=SC2154
  "$project/scripts/build-module" "$kernel_root/usr/src/linux-headers-$kernel_release" \
    "$1/lib/modules/$kernel_release/anycall.ko" "${@:2}"
}
