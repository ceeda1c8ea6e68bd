#pragma once

#include "common/run/job.h"

namespace ac::tarx {

// Runs the script in an unpack_window.
extern const JobKind unpack_job;

}  // namespace ac::tarx
