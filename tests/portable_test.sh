#!/bin/bash
# portable_test.sh [PACKAGES]: what the portable archives hold must give GNU's answers under glibc
# 2.28, on x86-64 and, through qemu-user, on arm64. Without a directory of archives, it builds them.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
(($#)) || "$project/scripts/package" --portable >"$place/log" 2>&1 || fail "$(tail -n 50 "$place/log")"
packages=$(realpath "${1:-$project/build/packages}")
cd "$place"
export LC_ALL=C TZ=UTC

mkdir tree
cp -a "$project"/{bpf,docs,scripts} tree
ln -s docs tree/link
ln tree/scripts/vm tree/$'hard \xff link'
formats=(gzip xz zstd bzip2 lz4)
for format in "${formats[@]}"; do tar -c tree | "$format" >"a.$format"; done
printf '\37\213\10\0\0\0\0\0\0\3\7\0\0\0\0\0\0\0\0' >bad.gzip

check_contents() {
  local file needs
  for file in "$prefix"/bin/*; do
    needs=$(readelf -dVW "$file")
    expect GLIBC_2.28 sh -c 'sort -V | tail -n 1' < <(grep -o 'GLIBC_2[0-9.]*' <<<"$needs GLIBC_2.28")
    expect '' grep -vE '\[(lib(c|m|dl|pthread|rt)\.so|ld-linux)' \
      < <(grep -E 'NEEDED|PATH' <<<"$needs")
  done
  for file in anycall cpx du-ac findx lsx magicgrep rmx tarx; do
    for needs in "man/man1/$file.1" "bash-completion/completions/$file" "zsh/site-functions/_$file" \
      "fish/vendor_completions.d/$file.fish"; do
      grep -q version "$prefix/share/$needs" || fail "the archive lacks $needs"
    done
  done
  expect "$(realpath "$prefix"/bin/{cpx,du-ac,findx,lsx,rmx,tarx})" realpath -e "$prefix"/libexec/anycall/{cp,du,find,ls,rm,tar}
  diff -r "$project/kernel" "$prefix"/src/anycall-*
}

check_answers() {
  local format
  expect "$(du -a --time tree)" "${run[@]}" "$prefix/bin/du-ac" -a --time tree
  grep -q 'needs a terminal' < <("${run[@]}" "$prefix/bin/du-ac" --browse 2>&1) || fail 'no browser'
  expect "$(ls -lRi tree)" "${run[@]}" "$prefix/bin/lsx" -lRi tree
  expect "$(head -n 1 tree/scripts/* 2>/dev/null | grep -c '^#!')" \
    "${run[@]}" "$prefix/bin/magicgrep" -c --magic '#!' < <(find tree/scripts -maxdepth 1 -type f)
  for format in "${formats[@]}"; do
    mkdir out
    "${run[@]}" "$prefix/bin/tarx" xf "a.$format" -C out
    "${run[@]}" "$prefix/bin/cpx" -a out copy
    expect '' tar -df a.gzip -C out
    expect '' tar -df a.gzip -C copy
    "${run[@]}" "$prefix/bin/rmx" -r out copy
  done
}

for machine in x86_64 aarch64; do
  prefix=$place/$machine
  mkdir "$prefix"
  tar -xf "$packages"/*-"$machine".tar.gz -C "$prefix" --strip-components=1
  check_contents

  glibc=$project/build/portable/toolchain/$machine-conda-linux-gnu/sysroot/lib64
  run=("$glibc"/ld-linux-*.so.? --inhibit-cache --library-path "$glibc")
  [[ $machine == x86_64 ]] || run=(qemu-aarch64 "${run[@]}")
  expect_in 'version 2.28' "${run[@]}" "$glibc/libc.so.6"
  for mode in libc sys burst auto; do ANYCALL_MODE=$mode check_answers; done
  # zlib would say "invalid block type".
  expect_in 'damaged: invalid block.' sh -c '"$@" 2>&1 | tr "\n" .' sh "${run[@]}" "$prefix/bin/tarx" tf bad.gzip
  expect_in 'du-ac: auto takes' "${run[@]}" "$prefix/bin/anycall" status
done
expect_tools_to_work "$place/x86_64/bin"
