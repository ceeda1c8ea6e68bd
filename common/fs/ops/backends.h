#pragma once

#include "common/run/backends.h"

namespace ac::fs {

// Runs the script in an unpack_window.
extern const Backends unpack_backends;

}  // namespace ac::fs
