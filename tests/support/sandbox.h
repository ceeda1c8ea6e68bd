// Restrictions to put on a command, in its `prepare`.
#pragma once

#include <sys/resource.h>

#include <string>

namespace ac::test {

void set_limit(int resource, rlim_t value);

// A seccomp filter under which one system call fails with ERROR, if its first argument is at least
// LOWEST.
void deny_system_call(int number, int error, unsigned lowest = 0);

// Makes descriptor FD refer to a file.
void redirect(int fd, const std::string& path, int flags);

}  // namespace ac::test
