// The program of bpf/magic.h in every mode.
#pragma once

#include "bpf/magic.h"
#include "common/run/backends.h"

namespace ac::magic {

extern const Backends magic_backends;

// With more, the open files no longer fit in the processor's cache from one round to the next.
constexpr unsigned ring_batch_size = 48;

// A descriptor, or a negative errno for magic_unopened.
int open_file(magic_window& window, int directory, const char* path, Counts& counts);

// One file's result, by open, lseek, read and close.
int scan_file(magic_window& window, const char* path, Counts& counts);

std::unique_ptr<UringExecutor> make_uring_scanner();

}  // namespace ac::magic
