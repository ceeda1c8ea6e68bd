// cpx's command line.
#pragma once

#include <sys/types.h>

#include <span>
#include <vector>

#include "common/fs/backup.h"
#include "common/run/mode.h"

namespace ac::cpx {

using fs::Backup;
enum class Dereference { never, operands, always };
enum class Update { all, none, none_fail, older };
enum class When { never, automatic, always };

struct Preserve {
    bool mode = false;
    bool timestamps = false;
    bool ownership = false;
    bool links = false;
    bool context = false;
    bool xattr = false;

    bool default_mode = false;  // --no-preserve=mode
    // These were named, so a failure counts.
    bool needs_context = false;
    bool needs_xattr = false;
    bool quietly = false;  // -a says nothing of those two
};

struct Settings {
    std::vector<std::string_view> operands;
    const char* target_directory = nullptr;
    bool no_target_directory = false;
    bool parents = false;
    bool strip_trailing_slashes = false;

    bool recursive = false;
    bool one_file_system = false;
    Dereference dereference = Dereference::always;
    bool reads_special_files = true;
    bool keep_directory_symlink = false;

    bool hard_link = false;
    bool symbolic_link = false;
    bool attributes_only = false;
    When reflink = When::automatic;
    When sparse = When::automatic;
    Preserve preserve;
    bool default_context = false;  // -Z, where SELinux is enabled
    bool sets_context = false;     // that, or --context=CTX

    Update update = Update::all;
    bool interactive = false;
    bool force = false;
    bool remove_destination = false;
    Backup backup = Backup::none;
    std::string suffix;

    bool verbose = false;
    bool debug = false;
    bool progress = false;
    RunOptions run;

    mode_t umask = 0;
    bool is_root = false;

    bool follows(bool is_operand) const {
        return dereference == Dereference::always ||
               (is_operand && dereference == Dereference::operands);
    }
};

Settings parse_settings(std::span<char*> arguments);

}  // namespace ac::cpx
