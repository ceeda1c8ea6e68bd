// Restrictions to put on a command, in its `prepare`.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <string>
#include <vector>

namespace ac::test {

void set_limit(int resource, rlim_t value);

// A seccomp filter on all threads, under which one system call fails with ERROR, if its first
// argument is at least LOWEST.
void deny_system_call(int number, int error, unsigned lowest = 0);
// The same, if its second argument is OPERATION.
void deny_operation(int number, unsigned operation, int error);
// The same, if that argument, counted from 0, has FLAG set.
void deny_flag(int number, unsigned argument, unsigned flag, int error);
// As on an old host: every call from FIRST on. clone3 gets ENOSYS, so that threads still start.
void deny_calls_from(int first, int error);
// One that is in nobody's way.
void enter_seccomp();

// Empties /proc/self/fd. The sanitizers need the rest of /proc. The caller must be root.
void hide_proc_fd();

// For good. The caller must be root.
void become_user(uid_t user, gid_t group, const std::vector<gid_t>& others = {});

// Makes descriptor FD refer to a file.
void redirect(int fd, const std::string& path, int flags);

}  // namespace ac::test
