#include "utils/du/saved/options.h"

#include "common/format/quote.h"
#include "common/io/diagnostics.h"

namespace ac::du {

void add_saved_scan_options(Options& options, Settings& settings) {
    const auto into = [](std::optional<std::string>& target) {
        return [&target](const ParsedOption& given) { target = given.value; };
    };
    options.value("--export", "FILE", "save the scan in ncdu's JSON format; - is stdout",
                  into(settings.export_to));
    options.value("--import", "FILE", "show a saved scan instead of scanning; - is stdin",
                  into(settings.import_from));
    options.value("--since", "FILE", "show what has grown since that saved scan, as --top does",
                  into(settings.since));
}

void settle_saved_scans(Settings& s, bool limits_depth) {
    if (!s.uses_saved_scans()) return;
    const std::string ours = s.import_from ? "--import" : s.since ? "--since" : "--export";
    refuse_with(ours,
                {{s.files_from.has_value(), "--files0-from"},
                 {s.time && s.time != STATX_MTIME, "a --time other than the modification time"}});
    if (const size_t allowed = s.import_from ? 0 : 1; s.operands.size() > allowed) {
        throw UsageError("extra operand " + quote_value(s.operands[allowed]) + "\n" + ours +
                         (s.import_from ? " scans nothing" : " takes one directory"));
    }
    if (s.import_from) {
        refuse_with("--import, which scans nothing",
                    {{s.one_file_system, "--one-file-system"},
                     {!s.excluded.empty(), "--exclude"},
                     {s.follow == Follow::always, "--dereference"}});
        if (s.import_from == "-" && s.since == "-") {
            throw UsageError("--import and --since cannot both read standard input");
        }
    }
    if (s.since) {
        refuse_with("--since",
                    {{s.separate_directories, "--separate-dirs"}, {s.line_end == '\0', "--null"}});
        if (!s.top && !s.browse) s.top = 0;
    }
    if (s.export_to) {
        refuse_with("--export", {{s.browse, "--browse"}});
        s.quiet = !s.top && !s.json && !s.all && !s.total && !limits_depth;
    }
    // The root of a saved scan is a directory.
    if (s.follow == Follow::never) s.follow = Follow::operands;
}

}  // namespace ac::du
