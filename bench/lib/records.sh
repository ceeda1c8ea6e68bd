# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# A benchmark's results are JSON records. It prints them as Markdown, or under BENCH_JSON as they are.

missed=0

# emit FILTER [JQ-ARGUMENT]...: prints the record that the filter makes, from no input by default.
emit() {
  local show=tojson
  [[ ${BENCH_JSON-} ]] || show=markdown
  jq -nr -L "$project/bench/lib" --arg suite "${0##*/}" --arg setting "${BENCH_SETTING:-native}" \
    "include \"markdown\"; {\$suite, \$setting} + ($1) | $show" "${@:2}"
}

# holds EXPRESSION
holds() { LC_ALL=C awk "BEGIN { exit !($1) }"; }

note() { emit '{kind: "note", $text}' --arg text "$*"; }

# figure TEXT EXPRESSION UNIT [THE-PAPER'S]
figure() {
  emit "{kind: \"figure\", \$text, value: ($2), \$unit${4:+, \$paper}}" \
    --arg text "$1" --arg unit "$3" --arg paper "${4-}"
}

# target TEXT EXPRESSION OPERATOR BOUND: a quick run is too rough to be judged.
target() {
  [[ ! ${BENCH_QUICK-} ]] || return 0
  local met=true
  holds "($2) $3 $4" || met=false missed=1
  emit "{kind: \"target\", \$text, value: ($2), bound: \"$3 $4\", met: $met}" --arg text "$1"
}

# series CHART TITLE UNIT <TABLE: the table has tabs and a heading, and its first column is x.
series() {
  emit '[inputs | split("\t")] |
    {kind: "series", $chart, $title, $unit, columns: .[0], rows: (.[1:] | map(map(tonumber)))}' \
    -R --arg chart "$1" --arg title "$2" --arg unit "$3"
}

# describe_machine: for the current directory's tree.
describe_machine() {
  local command
  grep -Hs . /sys/devices/system/cpu/vulnerabilities/* | sed 's,^/[^:]*/,,' >"$work/mitigations" || true
  for command in "$(gnu du)" tar hyperfine $(emulated || echo bsdtar diskus dust dua gdu ncdu eza lsd); do
    "$command" --version 2>/dev/null | grep -m1 '[0-9]\.[0-9]' |
      sed "s/^[^0-9]*\([0-9.]*\).*/${command##*/} \1/" || true
  done >"$work/versions"
  emit 'def pairs($gap): split("\n")[:-1] | map(index($gap) as $at | {(.[:$at]): .[$at + 1:]}) | add // {};
    {kind: "machine", $cpu, $cores, $memory_mib, $kernel, $file_system, $entries,
     mitigations: ($mitigations | pairs(":")), versions: ($versions | pairs(" "))}' \
    --arg cpu "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)" --argjson cores "$(nproc)" \
    --argjson memory_mib "$(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo)" \
    --arg kernel "$(uname -r)" --arg file_system "$(findmnt -no FSTYPE -T . | tail -n 1)" \
    --argjson entries "$(find . -printf . 2>/dev/null | wc -c)" \
    --rawfile mitigations "$work/mitigations" --rawfile versions "$work/versions"
}

# A missed target is status 3, which nothing else gives.
finish() { exit $((missed ? 3 : 0)); }
