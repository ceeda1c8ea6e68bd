# shellcheck shell=bash
# ISA-L and libkmod, which Debian has only as shared libraries, built static from its sources.

# build_isal SOURCE PREFIX COMPILER-PREFIX: only the gzip decoder and encoder.
build_isal() {
  local machine
  machine=$("$3gcc" -dumpmachine)
  machine=${machine%%-*}
  make -s -C "$1" -f Makefile.unx -j "$(nproc)" lib units=igzip host_cpu="$machine" \
    arch="${machine#x86_64}" CC="$3gcc -w -fPIE -ffunction-sections -fdata-sections" \
    AR="$3ar" have_threads=n >/dev/null
  install -D -m 644 -t "$2/include/isa-l" "$1"/include/{igzip_lib,types}.h
  install -D -m 644 "$1/bin/isa-l.a" "$2/lib/libisal.a"
}

# build_kmod SOURCE PREFIX COMPILER-PREFIX: its own build refuses to make an archive. This one
# reads compressed modules, and leaves their signatures to the kernel.
build_kmod() (
  cd "$1" || exit
  "$3gcc" -c -O2 -w -fPIE -ffunction-sections -fstack-protector-strong -I. -idirafter "$2/include" \
    -D_GNU_SOURCE -DSYSCONFDIR='"/etc"' -DENABLE_{XZ,ZLIB,ZSTD} \
    -DHAVE_{DECL_BE32TOH,DECL_STRNDUPA,SECURE_GETENV,STATIC_ASSERT,STRUCT_STAT_ST_MTIM} \
    libkmod/*.c shared/*.c
  "$3ar" rcs libkmod.a ./*.o
  install -D -m 644 -t "$2/lib" libkmod.a
)

# build_static_libs PREFIX [COMPILER-PREFIX]: does nothing if they are there.
build_static_libs() {
  local work=$1/sources
  [[ ! -e $1/lib/libisal.a || ! -e $1/lib/libkmod.a ]] || return 0
  say "building ISA-L and libkmod from Debian's sources into $1"
  rm -rf "$work"
  mkdir -p "$work"
  APT_TYPE=deb-src with_own_apt "$work/apt" amd64 \
    env -C "$work" apt-get source -qq {libisal,kmod}/bookworm >"$work/log" 2>&1 ||
    die "cannot fetch them: $(<"$work/log")"
  build_isal "$work"/libisal-*/ "$1" "${2-}"
  build_kmod "$work"/kmod-*/ "$1" "${2-}"
  rm -r "$work"
}
