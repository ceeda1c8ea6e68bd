// The job of bpf/magic.h in every mode.
#pragma once

#include "bpf/magic.h"
#include "common/run/job.h"

namespace ac::magicgrep {

extern const JobKind scan_job;

// One file's result, by open, lseek, read and close.
int scan_file(magic_window& window, const char* path, Counts& counts);

std::unique_ptr<UringExecutor> make_uring_scanner();

}  // namespace ac::magicgrep
