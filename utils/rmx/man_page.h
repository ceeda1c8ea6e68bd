#pragma once

#include "common/cli/options.h"

namespace ac::rmx {

inline constexpr Manual man_page_text = {
    .description = R"(
rmx removes files and directory trees. It takes the options of GNU rm 9.11 and gives the same
prompts, messages and exit status, so you can use it as an alias for rm.

When rmx will not have to prompt, as with -f, it removes files on several threads at once, and still
prints its messages in GNU's order. Otherwise it works on one thread, and removes nothing ahead of a
prompt.

rmx never follows a symbolic link inside a tree that it is removing. It unlinks each name relative
to an open directory, so another process cannot redirect it by replacing a directory with a link.

If root has loaded the AnyCall kernel module, rmx can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
Remove a tree without any prompts:

  rmx -rf node_modules

Remove a large tree, and show how many entries have been removed so far:

  rmx -rf --progress build

Remove a tree, but skip any file system that is mounted inside it:

  rmx -rf --one-file-system chroot

Remove a file whose name starts with a dash:

  rmx -- -notes.txt)",
};

}  // namespace ac::rmx
