#pragma once

#include "common/cli/options.h"

namespace ac::lsx {

inline constexpr Manual man_page_text = {
    .description = R"(
lsx lists files and the contents of directories. It takes the options and environment variables of
GNU ls 9.11 and gives the same output, messages and exit status, so you can use it as an alias for
ls. Without a FILE, it lists the current directory.

lsx uses several threads for recursive listings and for large directories. The order of the output
does not depend on the number of threads.

lsx adds two features to ls. With --dir-size, the size of a directory is the total of everything
under it. With --json, lsx prints one JSON object for each file.

If root has loaded the AnyCall kernel module, lsx can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
List a whole tree in the long format:

  lsx -lR project

Show which entries of the current directory use the most disk space, largest first:

  lsx -lhS --dir-size=disk

List a directory without accessing the entry called nas, which may be a hung mount:

  lsx -l -I nas

Print the names of the entries that are larger than 1 MiB:

  lsx --json | jq -r 'select(.size > 1048576) | .name')",
};

}  // namespace ac::lsx
