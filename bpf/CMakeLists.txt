# SPDX-License-Identifier: GPL-2.0 OR MIT
anycall_program(getpid)
anycall_program(magic)
anycall_program(unpack)
anycall_program(vector_close)
anycall_program(vector_open)
anycall_program(walk)
