# shellcheck shell=bash disable=SC2016,SC2034
# What the benchmarks share. Each checks its answers, times the commands side by side, prints
# tables and targets, and fails if a target is missed.
# shellcheck source=bench/lib/prepare.sh
. "$(dirname "${BASH_SOURCE[0]}")/prepare.sh"
# shellcheck source=bench/lib/records.sh
. "$project/bench/lib/records.sh"

declare -A median
contest=()

# begin [TREE]: builds, and changes to TREE, or else to Debian's Linux source.
begin() {
  prepare_programs
  PATH=$build/bin:$build/bench:$PATH
  if emulated; then
    # Starting a program from the host's files takes longer than some of the jobs.
    mkdir "$work/bin" && cp "$build"/bin/* "$build"/bench/{cpu_time,paper_search} "$work/bin"
    PATH=$work/bin:$PATH
  fi
  unset ANYCALL_MODE ANYCALL_THREADS TAR_OPTIONS
  tree=${1-}
  [[ $tree ]] || prepare_linux
  cd "$tree"
  [[ ${BENCH_JSON-} ]] || describe_machine
}

# Whether to go on to the large jobs, and to judge the native targets.
in_full() { [[ ! ${BENCH_QUICK-} ]]; }

# is_right COMMAND: a benchmark whose answer is not its output redefines this.
is_right() {
  bash -c "$1" >"$work/output" 2>/dev/null || true
  cmp -s "$work/expected" "$work/output"
}

# enter NAME COMMAND: checks its answer, and adds it to the contest.
enter() {
  is_right "$2" || die "wrong answer from: $2"
  contest+=("$1" "$2")
}

# has_peer NAME
has_peer() {
  command -v "$1" >/dev/null || { note "skipped: $1 is not installed" && return 1; }
}

# enter_peer NAME COMMAND CHECK...: CHECK judges its output, in $work/output.
enter_peer() {
  has_peer "$1" || return 0
  bash -c "$2" >"$work/output" 2>/dev/null || true
  "${@:3}" || note "the answer of $1 is not GNU's"
  contest+=("$1" "$2")
}

# enter_modes TOOL ARGUMENTS PROBE...: the tool as it is, on one thread, and in each mode that it
# has here. PROBE are arguments for a run that does next to nothing.
enter_modes() {
  local mode said
  enter "$1" "$1 $2"
  enter "$1 --threads=1" "$1 --threads=1 $2"
  for mode in anycall uring burst sys libc; do
    said=$("$1" --mode=$mode "${@:3}" 2>&1 >/dev/null </dev/null) || true
    if [[ $said != *'not available'* ]]; then
      enter "$1 --mode=$mode" "$1 --mode=$mode $2"
    elif [[ $mode != uring || $1 == magicgrep ]]; then
      note "skipped: ${said%%$'\n'*}"
    fi
  done
}

# enter_bare_calls ARGUMENTS COUNT
enter_bare_calls() {
  [[ $(bash -c "bare_calls $1") == "$2" ]] || die "wrong count from: bare_calls $1"
  contest+=('bare calls, one thread' "bare_calls $1")
}

# race TITLE: times the contest, and fills `median`, in ms. The commands take turns, a few runs at
# a time, so that a slow minute on the machine slows them all. `rounds`, `runs`, `before_each` and
# `shell` change the method.
race() {
  local round index name time rounds=${rounds:-${BENCH_ROUNDS:-5}} runs=${runs:-3}
  if [[ ${BENCH_QUICK-} ]] || emulated; then rounds=1; fi
  local -a arguments=(--style none --ignore-failure --runs "$runs" --export-json "$work/round.json")
  [[ ! ${shell-} ]] || arguments+=(--shell "$shell")
  if [[ ${before_each-} ]]; then
    arguments+=(--prepare "$before_each")
  else
    arguments+=(--warmup 1)
  fi
  for ((index = 0; index < ${#contest[@]}; index += 2)); do
    arguments+=(-n "${contest[index]}" "${contest[index + 1]}")
  done
  for ((round = 0; round < rounds; round++)); do
    hyperfine "${arguments[@]}" 2>"$work/hyperfine.log" || die "$(<"$work/hyperfine.log")"
    cat "$work/round.json"
  done >"$work/rounds.json"

  # With the shell's own time taken off, a very short run can come to nothing.
  jq -s '[.[].results] | transpose | map({name: .[0].command} +
    ([.[].times[] * 1000 | [., 0.001] | max] | sort |
     {median_ms: .[length / 2 | floor], min_ms: first, max_ms: last}))' \
    "$work/rounds.json" >"$work/rows.json"
  while IFS=$'\t' read -r name time; do
    median[$name]=$time
  done < <(jq -r '.[] | [.name, .median_ms] | @tsv' "$work/rows.json")
  [[ ! $1 ]] || emit '{kind: "race", $title, $runs, rows: input}' \
    --arg title "$1" --argjson runs $((rounds * runs)) "$work/rows.json"
}

# `rounds` for a race whose native target is nearer than the noise of five rounds.
close_rounds() { ! in_full || echo "${BENCH_ROUNDS:-15}"; }

# race_cold TITLE: the same contest, with the kernel's caches dropped before each run.
race_cold() {
  if [[ ${BENCH_NO_COLD-} ]]; then
    return
  elif ! { : >/proc/sys/vm/drop_caches; } 2>/dev/null; then
    note "skipped: dropping the cache needs root"
  else
    rounds=3 runs=1 before_each="${before_each:-:}; sync; echo 3 >/proc/sys/vm/drop_caches" \
      shell='' race "$1, cold"
  fi
}

# summarise JOB BASELINE TOOL: after a race. The floor is the bare calls' time over the cores.
summarise() {
  local floor=null
  [[ ${contest[*]} != *'bare calls'* ]] || floor="${median[bare calls, one thread]} / $(nproc)"
  emit "{kind: \"summary\", \$job, \$baseline, baseline_ms: ${median[$2]}, tool_ms: ${median[$3]},
    floor_ms: ($floor)}" --arg job "$1" --arg baseline "$2"
}

# compare_anycall TOOL MODE...: after a race on a machine with the module, sets anycall beside those
# modes.
compare_anycall() {
  [[ ${contest[*]} == *--mode=anycall* ]] || return 0
  local mode
  for mode in "${@:2}"; do
    [[ ${contest[*]} != *--mode=$mode* ]] ||
      figure "$1: anycall over $mode" "${median[$1 --mode=$mode]} / ${median[$1 --mode=anycall]}" ×
  done
}

# peak_mb COMMAND...: its peak resident size. Its output goes to $work/output, through `drain`.
peak_mb() {
  { command time -f %M -o "$work/peak" "$@" || true; } | ${drain:-cat} >"$work/output"
  LC_ALL=C awk 'END { printf "%.1f", $1 / 1000 }' "$work/peak"
}

slow_reader() { sleep 2 && cat; }
