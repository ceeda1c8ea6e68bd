# shellcheck shell=bash disable=SC2154
# From a file of records to results.json, results.md and charts.

# plot FILE WIDTH,HEIGHT <COMMANDS
plot() {
  {
    echo "set encoding utf8; set terminal svg size $2 noenhanced font 'sans-serif,13' background 'white'"
    echo "set border 3; set tics nomirror out; set grid lc '#dddddd' lt 1"
    echo "set for [i=1:8] linetype i lw 2 ps 0.6 pt 7 lc rgb word('#0072b2 #e69f00 #009e73 #cc79a7 #555555 #d55e00 #56b4e9 #000000', i)"
    cat
  } | gnuplot >"$1"
}

# headline_chart FILE SUMMARIES
headline_chart() {
  jq -rs '"$bars << END",
    (to_entries[] | .key as $row | .value |
     "\(-$row) \"\(.job)\\nover \(.baseline)\" \(.baseline_ms / .tool_ms) \(.baseline_ms / (.floor_ms // infinite))"),
    "END", "set title \"Speed with a warm cache (\(.[0].setting))\"",
    "set yrange [\(0.4 - length):0.6]; set xrange [0:\(map(.baseline_ms / ([.tool_ms, .floor_ms // infinite] | min)) | max * 1.15)]",
    "set format x \"%g×\"; set ytics scale 0; unset grid; set key below; set style fill solid noborder",
    "plot $bars using 3:1:(0):3:($1 - 0.3):($1 + 0.3):ytic(2) with boxxyerror notitle, \\",
    "  $bars using (0):1:(sprintf(\"%.1f×\", $3)) with labels left offset 1,0 tc \"white\" notitle, \\",
    "  $bars using ($4 > 0 ? $4 : NaN):($1 - 0.4):(0):(0.8) with vectors nohead lt 2 title \"bare system calls, spread over the cores\""
    ' "$2" | plot "$1" "720,$((120 + 48 * $(wc -l <"$2")))"
}

# series_chart FILE <SERIES
series_chart() {
  jq -r '"$points << END", (.columns | map(tojson) | join(" ")), (.rows[] | map(tostring) | join(" ")), "END",
    "set title \"\(.title) (\(.setting))\"; set xlabel \"\(.columns[0])\"; set ylabel \"\(.unit)\"",
    (if .chart == "shebang" then "set logscale x; set yrange [0:]"
     elif .chart == "threads" then "set logscale x 2; set yrange [0:]" else "set logscale xy" end),
    "set key below samplen 2",
    "plot for [i=2:\(.columns | length)] $points using 1:i with linespoints title columnheader(i)"' |
    plot "$1" 560,360
}

# write_report RECORDS DIRECTORY
write_report() {
  local setting tag record
  jq -s '{format: 1, date: (now | todate), records: .}' "$1" >"$2/results.json"
  jq -rs -L "$project/bench/lib" 'include "markdown"; "# Results", summary, (.[] | markdown)' \
    "$1" >"$2/results.md"
  command -v gnuplot >/dev/null || { say "no charts, because gnuplot is not installed" && return; }
  jq -r '.setting' "$1" | uniq | while read -r setting; do
    tag=${setting//[^a-z]/-} tag=${tag//--/-}
    jq -c --arg setting "$setting" 'select(.setting == $setting)' "$1" >"$work/own"
    if jq -c 'select(.kind == "summary")' "$work/own" | grep . >"$work/summaries"; then
      headline_chart "$2/headline-$tag.svg" "$work/summaries"
    fi
    jq -c 'select(.kind == "series")' "$work/own" | while read -r record; do
      series_chart "$2/$(jq -r .chart <<<"$record")-$tag.svg" <<<"$record"
    done
  done
}
