#pragma once

#include "common/cli/options.h"

namespace ac::admin {

inline constexpr Manual man_page_text = {
    .description = R"(
anycall manages the optional kernel module of cpx, du-ac, findx, lsx, magicgrep, rmx and tarx.
Normally a process enters and leaves the kernel once for each system call. With the module, a tool
runs its inner loop as an eBPF program inside the kernel, and makes hundreds of calls each time it
enters. The tools give the same results without the module.

Root runs "anycall load" once after each boot, or the Debian package anycall-dkms does so. After
that, the tools use the module automatically for the users that the policy allows. By default those
are root and the members of the group anycall. A program always runs with the permissions of the
user who calls it.

The module needs Linux 6.1 or later. It refuses to run programs for a process that is under seccomp,
as in most containers, or that audit rules apply to. Read security.md in the manual before you load
it.)",
    .examples = R"(
Show which mode each tool will use, and why:

  anycall status

Check a policy file, which needs neither root nor the module:

  anycall policy check policy.toml

As root, load the module with that policy:

  anycall load --policy=policy.toml

As root, print the calls that a tool makes inside the kernel:

  anycall trace -- du-ac -s project

Find out whether another program spends its time in loops of system calls:

  anycall advise -- ls -lR project >/dev/null

As root, remove the module:

  anycall unload)",
};

}  // namespace ac::admin
