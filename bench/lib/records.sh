# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# A benchmark's results are JSON records. It prints them as Markdown, or under BENCH_JSON as they are.

missed=0

# emit JQ-ARGUMENT...: prints the record that the filter makes.
emit() {
  jq -c "$@" | jq -r -L "$project/bench/lib" --arg suite "${0##*/}" \
    --arg setting "${BENCH_SETTING:-native}" 'include "markdown";
    {$suite, $setting} + . | if env.BENCH_JSON then tojson else markdown end'
}

note() { emit -n --arg text "$*" '{kind: "note", $text}'; }

# figure TEXT EXPRESSION UNIT [THE-PAPER'S]
figure() {
  emit -n --arg text "$1" --arg unit "$3" --arg paper "${4-}" \
    "{kind: \"figure\", \$text, value: ($2), \$unit} + if \$paper > \"\" then {\$paper} else {} end"
}

# target TEXT EXPRESSION OPERATOR BOUND: a quick run is too rough to be judged.
target() {
  [[ ! ${BENCH_QUICK-} ]] || return 0
  jq -ne "($2) $3 $4" >/dev/null || missed=1
  emit -n --arg text "$1" --arg bound "$3 $4" \
    "{kind: \"target\", \$text, value: ($2), \$bound, met: (($2) $3 $4)}"
}

# series CHART TITLE UNIT <TABLE: the table has tabs and a heading, and its first column is x.
series() {
  emit -Rs --arg chart "$1" --arg title "$2" --arg unit "$3" '
    rtrimstr("\n") | split("\n") | map(split("\t")) |
    {kind: "series", $chart, $title, $unit, columns: .[0], rows: (.[1:] | map(map(tonumber)))}'
}

# describe_machine: for the current directory's tree.
describe_machine() {
  local command
  grep -Hs . /sys/devices/system/cpu/vulnerabilities/* | sed 's,^/[^:]*/,,' >"$work/mitigations" || true
  for command in "$(gnu du)" tar bsdtar diskus dust dua gdu eza lsd hyperfine; do
    "$command" --version 2>/dev/null | grep -m1 '[0-9]\.[0-9]' |
      sed "s/^[^0-9]*\([0-9.]*\).*/${command##*/} \1/" || true
  done >"$work/versions"
  emit -n --arg cpu "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)" --argjson cores "$(nproc)" \
    --argjson memory_mib "$(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo)" \
    --arg kernel "$(uname -r)" --arg file_system "$(findmnt -no FSTYPE -T . | tail -n 1)" \
    --argjson entries "$(find . -printf . 2>/dev/null | wc -c)" \
    --rawfile mitigations "$work/mitigations" --rawfile versions "$work/versions" '
    def pairs($gap): split("\n")[:-1] | map(index($gap) as $at | {(.[:$at]): .[$at + 1:]}) | add // {};
    {kind: "machine", $cpu, $cores, $memory_mib, $kernel, $file_system, $entries,
     mitigations: ($mitigations | pairs(":")), versions: ($versions | pairs(" "))}'
}

# A missed target is status 3, which nothing else gives.
finish() { exit $((missed ? 3 : 0)); }
