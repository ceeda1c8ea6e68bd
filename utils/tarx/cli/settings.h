// All that the command line and TAR_OPTIONS say.
#pragma once

#include <span>

#include "common/run/mode.h"
#include "utils/tarx/archive/listing.h"
#include "utils/tarx/archive/reader.h"
#include "utils/tarx/cli/checkpoints.h"
#include "utils/tarx/create/settings.h"
#include "utils/tarx/extract/settings.h"
#include "utils/tarx/select/renamer.h"
#include "utils/tarx/select/selection.h"

namespace ac::tarx {

enum class Operation { list, extract, compare, create };

struct Settings {
    Operation operation = Operation::list;
    std::string archive = "-";          // -f, or $TAPE
    std::optional<std::string> filter;  // -I
    bool may_seek = true;               // --no-seek
    bool to_stdout = false;             // -O
    std::optional<std::string> to_command;
    bool ignore_command_error = false;
    std::optional<std::string> index_file;
    bool show_transformed_names = false;
    bool totals = false;
    bool progress = false;
    Warnings warnings;
    Quoting quoting;

    ReaderSettings reader;
    ListingSettings listing;
    SelectionSettings selection;
    RenameSettings rename;
    ExtractSettings extract;
    CreateSettings create;
    CheckpointSettings checkpoints;
    RunOptions run;
};

// Throws UsageError, Error or EarlyExit.
Settings parse_settings(std::span<char*> arguments);

}  // namespace ac::tarx
