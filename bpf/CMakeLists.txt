# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each is one file, which clang-tidy must see as a source.
set(CMAKE_UNITY_BUILD OFF)
anycall_program(getpid)
anycall_program(magic)
anycall_program(unpack)
anycall_program(vector_close)
anycall_program(vector_open)
anycall_program(walk)
