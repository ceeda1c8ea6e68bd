// du-ac's command line and environment.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "common/format/size.h"
#include "common/fs/glob_set.h"
#include "common/fs/walk_options.h"
#include "common/run/mode.h"

namespace ac::du {

using fs::Follow;

struct Settings {
    std::vector<std::string_view> operands;
    std::optional<std::string> files_from;

    // What counts.
    Follow follow = Follow::never;
    bool apparent_size = false;
    bool count_links = false;
    bool one_file_system = false;
    bool separate_directories = false;
    fs::GlobSet excluded;

    // What is shown.
    bool all = false;
    bool total = false;
    bool inodes = false;
    int64_t max_depth = std::numeric_limits<int64_t>::max();
    int64_t threshold = 0;
    std::optional<uint32_t> time;  // a STATX_*TIME

    // How.
    BlockSize unit;
    std::string time_format;
    char line_end = '\n';
    bool json = false;
    std::optional<size_t> top;  // 0 for as many as fit
    bool only_files = false;
    bool progress = false;
    bool browse = false;
    bool read_only = false;

    // Saved scans.
    std::optional<std::string> export_to;
    std::optional<std::string> import_from;
    std::optional<std::string> since;
    bool quiet = false;  // the export is all the output

    RunOptions run;

    bool uses_saved_scans() const { return export_to || import_from || since; }
};

Settings parse_settings(std::span<char*> arguments);

// Throws UsageError for the first of these options that was given.
void refuse_with(std::string_view ours,
                 std::initializer_list<std::pair<bool, std::string_view>> conflicts);

}  // namespace ac::du
