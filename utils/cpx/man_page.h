#pragma once

#include "common/cli/options.h"

namespace ac::cpx {

inline constexpr Manual man_page_text = {
    .description = R"(
cpx copies files and directory trees. It takes the options of GNU cp 9.11 and gives the same files,
prompts, messages and exit status, so you can use it as an alias for cp.

In a recursive copy, cpx fills the directories that it has just created on several threads at once.
It copies into existing directories on one thread, and it prints all messages in GNU's order. It
clones a file's data if the file system supports that, and copies the data otherwise.

cpx never copies a file onto itself or a directory into itself. A symbolic link that appears in the
destination during a recursive copy cannot redirect the copy.

If root has loaded the AnyCall kernel module, cpx can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
Copy a tree with its owners, modes, times and links:

  cpx -a project backup

Copy only the files that are missing from the destination or older there, and show the progress:

  cpx -ru --progress photos backup

Copy several files into one directory:

  cpx -t backup notes.txt todo.txt

Replace a file, and keep its old contents under a numbered name:

  cpx --backup=numbered notes.txt backup/notes.txt)",
};

}  // namespace ac::cpx
