#pragma once

#include "common/cli/options.h"

namespace ac::findx {

inline constexpr Manual man_page_text = {
    .description = R"(
findx searches the tree under each PATH, and evaluates the EXPRESSION for every file in it. The
default PATH is the current directory, and the default action is -print. findx takes the options and
expressions of GNU find 4.10, and gives the same output in the same order. Options such as -L and
--threads must come before the paths.

findx reads directories on several threads at once. If the expression runs a command or has -delete,
findx uses one thread, so that each action sees the effects of the earlier ones.

findx adds four words to the expression language. -magic tests a file's type by its contents,
-interpreter tests a script's #! line, -gitignore skips the files that git ignores, and -json prints
a file's metadata as JSON.

If root has loaded the AnyCall kernel module, findx can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"text(
Find the C files that were modified in the last week:

  findx project -name '*.c' -mtime -7

Search in parallel, and then run a command on the results:

  findx project -type f -print0 | xargs -0 wc -l

Check the shell scripts in a repository, whatever their names:

  findx project -gitignore -interpreter sh,bash -exec shellcheck {} +

List the set-user-ID programs in a directory:

  findx /usr/bin -perm -4000 -magic elf -ls

Print the size and path of each large file, by way of JSON:

  findx . -size +1M -json | jq -r '"\(.size) \(.path)"')text",
};

}  // namespace ac::findx
