# shellcheck shell=bash disable=SC2154
# The portable download. conda-forge has a compiler that targets glibc 2.28, and Debian has static
# libraries that are content with it, or their sources.

portable=$project/build/portable
toolchain=$portable/toolchain
# Those whose code ends up in the download.
bundled=(libbpf1 libelf1 zlib1g libcli11-dev libfmt-dev liburing2 libisal2 liblzma5 libzstd1 libbz2-1.0
  libdeflate0 liblz4-1 libtomlplusplus-dev libkmod2 libtracefs1 libtraceevent1 libgcc-s1
  libtinfo6 rapidjson-dev)

fetch_toolchain() {
  [[ ! -e $toolchain/complete ]] || return 0
  command -v micromamba >/dev/null || die "this needs micromamba, to fetch a compiler from conda-forge"
  say "fetching GCC 14 and glibc 2.28 into $toolchain"
  rm -rf "$toolchain"
  micromamba create -q -y -p "$toolchain" -c conda-forge gxx_impl_linux-{64,aarch64}=14 \
    sysroot_linux-{64,aarch64}=2.28 >&2 </dev/null
  # These would write the toolchain's path into every command, as a place to load libraries from.
  rm "$toolchain"/lib/gcc/*/*/specs
  touch "$toolchain/complete"
}

# build_portable ARCHITECTURE: sets build and system_root.
build_portable() {
  local machine multiarch flags
  machine=$(gnu_machine "$1")
  build=$portable/$machine multiarch=$machine-linux-gnu
  LEAVE_OUT='libc6 libc6-dev' fetch_system "$build" "$1" "${library_packages[@]}" linux-libc-dev
  build_static_libs "$system_root/usr" "$toolchain/bin/$machine-conda-linux-gnu-"
  set_cross_options "$toolchain/bin/$machine-conda-linux-gnu-" "$toolchain/$machine-conda-linux-gnu/sysroot"
  # Debian's headers of Linux come before the sysroot's older ones.
  flags="-isystem '$system_root/usr/include/$multiarch' -isystem '$system_root/usr/include'"
  build_project "$build" "${cross_options[@]}" -DCMAKE_{C,CXX}_FLAGS="$flags" \
    -DCMAKE_FIND_ROOT_PATH="$system_root" -DCMAKE_LIBRARY_ARCHITECTURE="$multiarch" \
    -DCMAKE_INSTALL_LIBDIR=lib
}

# pack_portable ARCHITECTURE VERSION DIRECTORY: prints the archive's name.
pack_portable() {
  local build name prefix library
  build_portable "$1"
  name=anycall-$2-$(gnu_machine "$1")
  prefix=$build/staged/$name
  rm -rf "$build/staged"
  cmake --install "$build" --prefix "$prefix" --strip >/dev/null
  [[ -x $prefix/bin/anycall && -x $prefix/bin/tarx ]] || die "the build for $1 left out a command"
  for library in "${bundled[@]}"; do
    install -D -m 644 "$system_root/usr/share/doc/$library/copyright" \
      "$prefix/share/doc/anycall/licenses/$library"
  done
  cp -L /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2.1,LGPL-3} "$prefix/share/doc/anycall/licenses"
  mkdir "$prefix/src"
  cp -r "$project/kernel" "$prefix/src/anycall-$2"
  tar -czf "$3/$name.tar.gz" -C "$build/staged" --owner=0 --group=0 --mode=u+rw,go=rX --sort=name "$name"
  echo "$3/$name.tar.gz"
}
