# shellcheck shell=bash
# What the tests and benchmarks compare with. Everything goes into the build directory.

# fetch_reference BUILD: GNU coreutils 9.11 and findutils 4.10, which Debian 12 lacks and conda-forge
# has.
fetch_reference() {
  export ANYCALL_REFERENCE=${ANYCALL_REFERENCE:-$1/reference/bin}
  [[ ! -x $ANYCALL_REFERENCE/du || ! -x $ANYCALL_REFERENCE/find ]] || return 0
  if ! command -v micromamba >/dev/null; then
    say "no GNU coreutils 9.11 and findutils 4.10: install micromamba, or set ANYCALL_REFERENCE"
    return 1
  fi
  say "fetching GNU coreutils 9.11 and findutils 4.10 into $1/reference"
  micromamba create -q -y -p "$1/reference" -c conda-forge coreutils=9.11 findutils=4.10 \
    >&2 </dev/null
}

# fetch_fd BUILD: fd 10, as BUILD/peers/bin/fd.
fetch_fd() {
  [[ ! -x $1/peers/bin/fd ]] || return 0
  command -v micromamba >/dev/null &&
    micromamba create -q -y -p "$1/peers" -c conda-forge fd-find=10 >&2 </dev/null
}

# make_locales BUILD: exports LOCPATH. The system's own locales stay as they are.
make_locales() {
  local name
  install_packages locales
  export LOCPATH=$1/locales
  mkdir -p "$LOCPATH"
  for name in C en_US de_DE; do
    [[ -e $LOCPATH/$name.UTF-8/LC_TIME ]] || localedef -i $name -f UTF-8 "$LOCPATH/$name.UTF-8"
  done
}

download_linux() {
  rm -rf "$1"
  unpack_packages "$1" linux-source-6.12
}

# fetch_linux BUILD: sets linux_archive to Debian's Linux source.
fetch_linux() {
  linux_archive=$1/linux/linux-source-6.12.tar.xz
  [[ ! -e $linux_archive ]] || return 0
  say "fetching Debian's linux-source-6.12"
  with_fresh_lists download_linux "$1/linux"
  mv "$1/linux/usr/src/${linux_archive##*/}" "$linux_archive"
}
