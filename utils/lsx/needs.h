// What a listing must ask the file system for. It is no more than GNU ls asks, because the
// difference shows: a file that needs no status draws no complaint when it has none to give.
#pragma once

#include "common/walk/part.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

// All but `prepare`. Its stat_types are the types whose status is needed for their own sake.
walk::Request request_for(const Settings& settings);

// Whether files are printed as they are read, without waiting for the rest of their directory.
bool streams(const Settings& settings);

}  // namespace ac::lsx
