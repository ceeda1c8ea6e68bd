# shellcheck shell=bash
# What the shell tests share.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect TEXT COMMAND...: it prints exactly that, on stdout and stderr together.
expect() {
  local got
  got=$("${@:2}" 2>&1) || true
  [[ $got == "$1" ]] || fail "${*:2} gave '$got', not '$1'"
}

# expect_in TEXT COMMAND...: it prints that among other things.
expect_in() {
  local got
  got=$("${@:2}" 2>&1) || true
  [[ $got == *"$1"* ]] || fail "${*:2} gave '$got', without '$1'"
}

# expect_tools_to_work BIN: the tools in that directory, each in the best mode that it finds.
expect_tools_to_work() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  mkdir tree out
  echo '#!/bin/sh' >tree/script
  tar -czf a.tgz tree
  expect "$(/usr/bin/du -s tree)" "$1/du-ac" -s tree
  expect '' "$1/tarx" xf a.tgz -C out
  expect script "$1/lsx" out/tree
  expect out/tree/script "$1/magicgrep" --magic '#!' out
  expect out/tree/script "$1/findx" out -type f -name 's*' -interpreter sh
  expect '' "$1/cpx" -a out copy
  expect '' diff -r out copy
  expect "removed 'out/tree/script'
removed directory 'out/tree'" "$1/rmx" -rv out/tree
)

# Sends its input, which must fit in the socket's buffers, and prints the answer.
echo_client() {
  perl -MIO::Socket::UNIX -e 'my $server;
    for (1 .. 1200) { last if $server = IO::Socket::UNIX->new($ARGV[0]); select undef, undef, undef, 0.05 }
    local $/; print $server <STDIN>; $server->shutdown(1); print <$server>' "$1"
}

# code_in PAGE: the C and the CMake in a page of the manual.
code_in() { awk '/^```/ { inside = /^```(c|cmake)$/; next } inside' "$(dirname "${BASH_SOURCE[0]}")/../docs/$1"; }

# In the VM. On a kernel whose verifier is flawed, the real command loads no program of a test's.
overlook_flawed_verifier() {
  [[ ! -e /run/anycall.verifier ]] || PATH=$(dirname "$(command -v anycall)")/../unguarded:$PATH
}
