#pragma once

#include "common/cli/options.h"

namespace ac::magicgrep {

inline constexpr Manual man_page_text = {
    .description = R"(
magicgrep selects files by their contents, and prints their paths. It looks for a signature (the
"magic bytes") at a fixed offset, so it reads only a small part of each file. A pattern is a text
(--magic), a sequence of bytes (--hex), a known file type (--type) or the interpreter of a script
(--interpreter). A file is selected if any pattern matches it.

magicgrep takes paths from the command line or from standard input, and it searches a directory
operand recursively. It reads many files at once, but prints the matches in input order. It does not
open FIFOs or devices, except for block devices with --devices.

If root has loaded the AnyCall kernel module, magicgrep can make its system calls in batches from inside
the kernel. The results are the same with and without the module. See anycall(1).)",
    .examples = R"(
Filter a list of paths, and keep the files that start with a given text:

  find . -type f | magicgrep --magic '#!/bin/sh'

List the PNG and JPEG images in a tree, whatever their names:

  magicgrep -0 --type png,jpeg photos | xargs -0 ls -l

Find the shell scripts in a repository, and skip the files that git ignores:

  magicgrep --interpreter sh,bash --gitignore project

Count the files that have the text "ustar" at byte 257, as most tar archives do:

  magicgrep -c --magic ustar --offset 257 .

Print the type of each file in a directory:

  magicgrep --identify /usr/bin)",
};

}  // namespace ac::magicgrep
