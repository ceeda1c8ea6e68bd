#!/bin/bash
# gate.sh BUILD: in the VM, as many of its tests as CI has time for. scripts/test --kernel runs all.
set -euo pipefail
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/expect.sh"
tests=$1/tests
export ANYCALL_TEST_MODES=anycall

# run PROGRAM FILTER
run() {
  # GoogleTest calls a filter that matches nothing a success.
  "$tests/$1" --gtest_filter="$2" | tee "$TMPDIR/said"
  grep -q '^\[  PASSED  \] [1-9]' "$TMPDIR/said" || fail "$1 has no test that matches $2"
}

ANYCALL_TEST_ROUNDS=3 run du_test '*/Behaviour.*:*/Comparison.Random*'
run du_browse_test '*/Delete.Takes*:*/Delete.Keeps*'
ANYCALL_TEST_ROUNDS=1 run findx_test '*/FindComparison.RandomTrees*'
run lsx_test '*/LsxBehaviour.*:*/LsxComparison.RandomTreesInC*'
run magicgrep_test '*/Matching.*:*/SpecialFiles.*'
ANYCALL_TEST_ROUNDS=3 run rmx_test '*/RmxComparison.Random*:*/RmxSafety.Renames*'
run cpx_test '*/CpxBehaviour.AnArchive*:*/CpxComparison.Attributes*:*/CpxSafety.AFullDisk*'
run walk_test '*Filter*:*Time*'
run tarx_test '*/Comparison.OnMembersThatFight*:*/Confinement.*'
ANYCALL_TEST_ROUNDS=1 run tarx_create_test '*/CreateComparison.Random*'
run kernel_test '-Admin.*:Stress.*:Magicgrep.AtMost*:Monitor.Stats*:Grants.ATool*'
# Last, because the programs that it registers would upset kernel_test.
anycall load
run region_test '*'
run programs_test 'Calls.*:Attributes.*:Library.*:Vector.*'
