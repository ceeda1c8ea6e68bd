#!/bin/bash
# With the links first in PATH, build tools give what they give with GNU's commands.
set -euo pipefail
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/expect.sh"
links=$(realpath "$1/links")
place=$(mktemp -d)
trap 'chmod -R u+w "$place"; rm -rf "$place"' EXIT
cd "$place"
export SOURCE_DATE_EPOCH=1700000000 LC_ALL=C

mkdir -p seed/{project,binary/DEBIAN,binary/usr/share/p,p-1/debian/source,q-1/debian/source}
cd seed
printf 'AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign dist-xz])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n' \
  >project/configure.ac
echo 'dist_pkgdata_DATA = data' >project/Makefile.am
seq 100000 | tee {project,p-1,q-1}/data >binary/usr/share/p/data
(cd project && autoreconf -i 2>/dev/null)

author='A Tester <tester@example.org>'
ln binary/usr/share/p/{data,hard}
ln -s data "binary/usr/share/p/$(printf 'long%.0s' {1..40})"
printf 'Package: pkg\nVersion: 1\nArchitecture: all\nMaintainer: %s\nDescription: test\n' "$author" \
  >binary/DEBIAN/control

tar -czf q_1.orig.tar.gz q-1/data
for source in 'p 1 native' 'q 1-1 quilt'; do
  read -r name version format <<<"$source"
  echo "3.0 ($format)" >"$name-1/debian/source/format"
  printf 'Source: %s\nMaintainer: %s\n\nPackage: pkg\nArchitecture: all\n' "$name" "$author" \
    >"$name-1/debian/control"
  printf '%s (%s) unstable; urgency=low\n\n  * Test.\n\n -- %s  Tue, 14 Nov 2023 22:13:20 +0000\n' \
    "$name" "$version" "$author" >"$name-1/debian/changelog"
  touch "$name-1/debian/left-out~"
done
cd ..

build() (
  cp -a seed "$1"
  cd "$1"
  (cd project && ./configure && make distcheck)
  dpkg-deb --root-owner-group -b binary pkg.deb
  dpkg-deb -R pkg.deb unpacked
  dpkg-source -b p-1
  dpkg-source -b q-1
  dpkg-source -x q_1-1.dsc extracted
)

# automake's archives have the time of the run, and the order of a directory.
export TAR_OPTIONS="--sort=name --mtime=@$SOURCE_DATE_EPOCH"
build gnu >/dev/null
# GNU tar would refuse this option, so nothing that is handed over to it can pass.
PATH=$links:$PATH TAR_OPTIONS+=' --mode=auto' build ours >/dev/null

for file in project/p-1.tar.{gz,xz} pkg.deb p_1.{dsc,tar.xz} q_1-1.{dsc,debian.tar.xz}; do
  cmp {gnu,ours}/"$file"
done
diff -r {gnu,ours}/unpacked
diff -r {gnu,ours}/extracted
expect_in p-1/data tar -tf ours/project/p-1.tar.gz
