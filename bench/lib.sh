# shellcheck shell=bash disable=SC2034
# What the benchmarks share. Each checks its answers, times the commands side by side, prints a
# table and its targets, and fails if a target is missed.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/common.sh"
# shellcheck source=scripts/lib/reference.sh
. "$project/scripts/lib/reference.sh"

build=$project/build
missed=0
declare -A median
work=$(mktemp -d "${BENCH_SCRATCH:-/dev/shm}/anycall-bench.XXXXXX")
trap 'rm -rf "$work"' EXIT

# begin [TREE]: builds, and changes to TREE, or else to Debian's Linux source.
begin() {
  install_packages "${build_packages[@]}" hyperfine jq time xz-utils
  build_project "$build" 2>"$work/build.log" || die "the build failed: $(<"$work/build.log")"
  PATH=$build/bin:$PATH
  unset ANYCALL_MODE ANYCALL_THREADS
  tree=${1:-$build/linux/linux-source-6.12}
  if [[ ! ${1-} && ! -d $tree ]]; then
    fetch_linux "$build"
    tar -xf "$linux_archive" -C "$build/linux"
    sync
  fi
  cd "$tree"
  echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2), Linux $(uname -r)," \
    "$(findmnt -no FSTYPE -T .), $(find . -printf . | wc -c) entries"
}

# expect_output FILE COMMAND
expect_output() {
  bash -c "$2" >"$work/output" || true
  cmp -s "$1" "$work/output" || die "wrong answer from: $2"
}

# race TITLE NAME COMMAND [NAME COMMAND]...: fills `median`, in ms, and prints a table. The
# commands take turns, a few runs at a time, so that a slow minute on the machine slows them all.
# `rounds`, `runs` and `before_each` change the method.
race() {
  local title=$1 round name time low high first
  local -a arguments=(--style none --runs "${runs:-3}" --export-json "$work/round.json")
  shift
  if [[ ${before_each-} ]]; then arguments+=(--prepare "$before_each"); else arguments+=(-w 1); fi
  for (( ; $# > 0; )); do
    arguments+=(-n "$1" "$2")
    shift 2
  done
  for ((round = 0; round < ${rounds:-${BENCH_ROUNDS:-7}}; round++)); do
    hyperfine "${arguments[@]}" 2>"$work/hyperfine.log" || die "$(<"$work/hyperfine.log")"
    cat "$work/round.json"
  done >"$work/rounds.json"

  printf '\n| %s | median, ms | range | speed |\n|---|--:|--:|--:|\n' "$title"
  while IFS=$'\t' read -r name time low high; do
    median[$name]=$time
    LC_ALL=C awk -v name="$name" -v t="$time" -v low="$low" -v high="$high" \
      -v first="${first:=$time}" 'BEGIN {
        f = t < 10 ? "%.2f" : "%.0f"
        printf "| %s | " f " | " f "-" f " | %.2fx |\n", name, t, low, high, first / t }'
  done < <(jq -rs '[.[].results] | transpose[] | [.[0].command] +
    ([.[].times[] * 1000] | sort | [.[length / 2 | floor], first, last]) | @tsv' "$work/rounds.json")
}

# target TEXT EXPRESSION OPERATOR BOUND
target() {
  LC_ALL=C awk -v text="$1" "BEGIN { value = $2; met = value $3 $4
    printf \"%s: %.2f (target $3 %s): %s\n\", text, value, $4, met ? \"met\" : \"MISSED\"
    exit !met }" || missed=1
}

# peak_mb COMMAND...: its peak resident size. Its output goes to $work/output, through `drain`.
peak_mb() {
  command time -f %M -o "$work/peak" "$@" | ${drain:-cat} >"$work/output"
  LC_ALL=C awk 'END { printf "%.1f", $1 / 1000 }' "$work/peak"
}

# has_mode TOOL MODE ARGUMENT...: whether that mode runs here. Says so if not.
has_mode() {
  local said
  said=$("$1" --mode="$2" "${@:3}" 2>&1 >/dev/null </dev/null) || true
  [[ $said != *'not available'* ]] || { echo "skipped: $said" && return 1; }
}

finish() { return "$missed"; }
