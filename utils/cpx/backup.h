#pragma once

#include "utils/cpx/place.h"
#include "utils/cpx/settings.h"

namespace ac::cpx {

// Where the file's backup would go.
Place backup_place(const Settings& settings, const Place& file);

// Renames the file, and sets BACKUP to its new place. Returns 0 or an errno.
int make_backup(const Settings& settings, const Place& file, Place& backup);

}  // namespace ac::cpx
