#pragma once

#include "common/cli/options.h"

namespace ac::tarx {

inline constexpr Manual man_page_text = {
    .description = R"(
tarx creates (-c), extracts (-x), lists (-t) and compares (-d) tar archives. It takes the options of
GNU tar 1.34 for those operations and gives the same results, but it reads, writes and compresses
files on several threads at once. It cannot append to an archive or delete from one.

When it reads an archive, tarx detects gzip, bzip2, xz, zstd and other compression from the
contents, even on a pipe. When it creates one, the uncompressed bytes are the same as GNU tar's. The
compressed bytes differ from those that the standard compression programs write, but those programs
can read them. If you need the exact bytes of gzip, use -I gzip.

Unlike GNU tar, tarx by default refuses to extract through a symbolic link that leads out of the
target directory. See NOTES.

If root has loaded the AnyCall kernel module, tarx can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
Archive the contents of a directory, and choose the compression by the archive's suffix:

  tarx caf project.tar.zst -C project .

List the members that match a pattern:

  tarx tvf project.tar.zst --wildcards '*.c'

Extract an archive into an existing directory, and show the progress:

  tarx xf project.tar.zst -C restored --progress

Check whether the files still match the archive:

  tarx df project.tar.zst -C project

Apply a layer of a container image to a root file system:

  tarx xpf layer.tar.gz -C rootfs --in-root --whiteouts)",
};

}  // namespace ac::tarx
