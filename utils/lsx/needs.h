// What a listing must ask the file system for. It is no more than GNU ls asks, because the
// difference shows: a file that needs no status draws no complaint when it has none to give.
#pragma once

#include "common/fs/walk_options.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

// As a STATX_* bit.
uint32_t field_of(TimeKind time);

// All but `prepare`. Its stat_types are the types whose status is needed for their own sake.
fs::WalkOptions walk_options_for(const Settings& settings);

// Whether files are printed as they are read, without waiting for the rest of their directory.
bool streams(const Settings& settings);

}  // namespace ac::lsx
