# The records of bench/lib/records.sh, as Markdown.

def rounded: if fabs >= 100 then round elif fabs >= 10 then (. * 10 | round) / 10
             elif fabs >= 0.1 then (. * 100 | round) / 100 else (. * 1000 | round) / 1000 end;

def row: "| " + (map(if type == "number" then rounded else . end | tostring) | join(" | ")) + " |";

def table($heading; rows):
  "\n" + ([($heading | row), "|---|" + "--:|" * ($heading | length - 1), (rows | row)] | join("\n")) + "\n";

def labelled($text): if .setting == "native" then $text else "\($text) (\(.setting))" end;

def markdown:
  if .kind == "race" then
    .rows[0].median_ms as $first |
    table([labelled(.title), "median of \(.runs), ms", "range", "speed"];
          .rows[] | [.name, .median_ms, "\(.min_ms | rounded)–\(.max_ms | rounded)",
                     "\($first / .median_ms | rounded)×"])
  elif .kind == "counts" then
    table(["millions of instructions", "burst", "anycall", "fewer, %", "anycall, an entry"];
          .rows[] | [.job, .burst, .anycall, 100 - 100 * .anycall / .burst, .anycall * 1e6 / .entries])
  elif .kind == "series" then
    "\n\(labelled(.title)), in \(.unit):\n" + table(.columns; .rows[])
  elif .kind == "target" then
    "- \(labelled(.text)): \(.value | rounded) (target \(.bound)): \(if .met then "met" else "MISSED" end)"
  elif .kind == "figure" then
    "- \(labelled(.text)): \(.value | rounded)\(.unit)\(if .paper then " (the paper: \(.paper))" else "" end)"
  elif .kind == "machine" then
    "\n## \(.setting)\n\n\(.cores) cores of \(.cpu), \(.memory_mib) MiB, Linux \(.kernel). " +
    "The tree has \(.entries) entries, on \(.file_system).\n\n" +
    "Versions: \(.versions | to_entries | map("\(.key) \(.value)") | join(", ")).\n\n" +
    (.mitigations | to_entries | map(select(.value != "Not affected") | "- \(.key): \(.value)") | join("\n")) + "\n"
  elif .kind == "note" then "- \(.text)"
  else empty end;

# For a list of records.
def summary:
  select(any(.kind == "summary")) |
  table(["job", "baseline", "its ms", "our ms", "speed", "floor, ms", "ours over the floor"];
        .[] | select(.kind == "summary") |
        [labelled(.job), .baseline, .baseline_ms, .tool_ms, "\(.baseline_ms / .tool_ms | rounded)×",
         .floor_ms // "", if .floor_ms then .tool_ms / .floor_ms else "" end]);
