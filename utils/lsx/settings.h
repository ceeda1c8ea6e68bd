// What the command line, the environment and the terminal ask for, with every default filled in.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/format/quote.h"
#include "common/format/size.h"
#include "common/fs/walk_options.h"
#include "common/run/mode.h"
#include "utils/lsx/palette.h"
#include "utils/lsx/sort.h"
#include "utils/lsx/times.h"

namespace ac::lsx {

constexpr int exit_minor = 1;
constexpr int exit_serious = 2;

enum class Format { single_column, vertical, across, commas, long_rows, json };
// Each marks all that the one before it does.
enum class Indicators { none, slash, file_type, classify };
using fs::Follow;
enum class Hidden { omitted, almost_all, all };
enum class TimeKind { modification, change, access, birth };

struct Settings {
    std::vector<std::string_view> operands;
    RunOptions run;

    // Which files are listed.
    Hidden hidden = Hidden::omitted;
    std::vector<std::string> ignored;  // patterns
    Follow follow = Follow::operands_to_directories;
    bool recursive = false;
    bool directories_as_files = false;
    Order order;

    // What is shown of each.
    bool inode = false;
    bool blocks = false;
    bool context = false;
    bool owner = true;
    bool group = true;
    bool author = false;
    bool numeric_ids = false;
    bool directory_sizes = false;
    bool sizes_on_disk = false;  // this and the next only with directory_sizes
    bool one_file_system = false;
    BlockSize block_unit;
    BlockSize size_unit = {.bytes = 1};
    TimeKind time = TimeKind::modification;
    TimeStyle time_style;

    // How names look.
    QuotingStyle quoting = QuotingStyle::literal;
    bool hide_control_characters = false;
    Indicators indicators = Indicators::none;
    std::optional<Palette> palette;  // none without colour
    bool hyperlinks = false;

    // How they are laid out.
    Format format = Format::single_column;
    size_t line_width = 80;  // 0 for no limit
    size_t tab_size = 8;     // 0 for no tabs
    char line_end = '\n';
    bool dired = false;
    bool terminal = false;

    bool is_long() const { return format == Format::long_rows; }
    bool in_columns() const { return format == Format::vertical || format == Format::across; }
    // Whether all of a file's status is shown.
    bool is_detailed() const { return is_long() || format == Format::json; }
};

// Standard output, if it is a terminal.
struct Terminal {
    size_t columns = 0;  // 0 if it does not say
};

// A word that is none of an option's choices. GNU ls exits with 1 for this, not with 2.
class BadChoice : public UsageError {
  public:
    using UsageError::UsageError;
};

// Throws Error or EarlyExit, and warns of bad values in the environment.
Settings parse_settings(std::span<char*> arguments, std::optional<Terminal> terminal);

std::string_view name_of(QuotingStyle style);

}  // namespace ac::lsx
