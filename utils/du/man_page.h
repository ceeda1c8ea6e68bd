#pragma once

#include "common/cli/options.h"

namespace ac::du {

inline constexpr Manual man_page_text = {
    .description = R"(
du-ac reports how much disk space files and directory trees use. It takes the options of GNU du 9.11
and prints the same lines in the same order, but it reads directories on several threads at once.
Without a FILE, it measures the current directory.

The numbers are those of coreutils 9.11. With -b or --apparent-size, a directory's own size counts
as 0. The du of Debian 12 (coreutils 9.1) adds that size, which is usually 4096 bytes for each
directory on ext4, so its "du -sb" prints a larger total. Disk usage, the default, is the same in
both.

du-ac also helps you to find what fills a disk. --top draws the largest entries as a tree, and
--browse opens a full-screen view in which you can delete them. --export saves a scan in ncdu's
format, and --since shows what has grown since a saved scan. --json prints JSON for scripts.

If root has loaded the AnyCall kernel module, du-ac can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
Print the total size of a tree:

  du-ac -sh project

List its subdirectories by size, without crossing into other file systems:

  du-ac -xh -d1 project | sort -h

Show the ten largest entries as a tree, and then the ten largest files:

  du-ac --top=10 project
  du-ac --top=10 --files project

Save a scan, and later show what has grown since then:

  du-ac --export=scan.json project
  du-ac --since=scan.json project

Give the total in bytes to a script:

  du-ac -s --json project | jq .size)",
};

}  // namespace ac::du
