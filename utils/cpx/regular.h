#pragma once

#include "utils/cpx/data.h"

namespace ac::cpx {

// Copies a source that is to be read, from the two opens to the two closes. The destination may be
// followed only if it is known to be a symbolic link.
bool copy_regular(const Settings& settings, Report& report, DataCopier& data, Copy& copy,
                  bool follows_dest);

}  // namespace ac::cpx
