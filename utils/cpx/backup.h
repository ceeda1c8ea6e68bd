#pragma once

#include "utils/cpx/location.h"
#include "utils/cpx/settings.h"

namespace ac::cpx {

// Where the file's backup would go.
Location backup_location(const Settings& settings, const Location& file);

// Renames the file, and sets BACKUP to its new place. Returns 0 or an errno.
int make_backup(const Settings& settings, const Location& file, Location& backup);

}  // namespace ac::cpx
