#!/bin/bash
# bench_test.sh BUILD: bench/run on a small tree with awkward names. It judges no time.
set -euo pipefail
run=$(cd "$(dirname "$0")/.." && pwd)/bench/run
export BENCH_BUILD=$1
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"

fail() { echo "FAILED: $*" >&2 && exit 1; }
holds() { jq -e "$1" out/results.json >/dev/null || fail "$1"; }

mkdir -p 'a tree/d/.hidden'
echo '#!/bin/sh' >'a tree/d/"script"'
echo text >$'a tree/new\nline\xff'
ln -s d 'a tree/link'
"$run" --quick --no-cold --out out 'a tree' >printed

holds '.records[0] | .kind == "machine" and .entries == 6 and .cores > 0 and .kernel > ""'
holds '[.records[] | select(.kind == "summary" and .floor_ms > 0).suite] == ["magicgrep", "du", "lsx", "tarx"]'
for tool in magicgrep du-ac lsx tarx findx rmx cpx; do
  holds "[\"$tool --mode=\" + (\"burst\", \"sys\", \"libc\")] - [.records[].rows[]?.name?] == []"
  grep -q "^| $tool | [0-9]" out/results.md || fail "no row for $tool"
done
holds 'any(.records[].rows[]?; .name? == "du-ac --browse")'
holds '[.records[] | select(.suite == "threads" and .unit == "%" and .value > 0)] | length >= 8'
for chart in headline getpid vector readdirplus shebang threads; do
  grep -q '</svg>' "out/$chart-native.svg" || fail "no chart of $chart"
done

# A tool that gives a wrong answer is never timed.
mkdir -p wrong/bin
printf '#!/bin/sh\necho "1\t."\n' >wrong/bin/du-ac
chmod +x wrong/bin/du-ac
BENCH_BUILD=$place/wrong "$run" --quick --only du --out refused 'a tree' >printed 2>&1 && fail 'it passed'
grep -q 'wrong answer from: du-ac' printed || fail "$(<printed)"
[[ ! -e refused/results.json ]] || fail 'it wrote a report'
