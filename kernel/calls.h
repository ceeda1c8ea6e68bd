/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The kernel calls: each one's system call, its effect, and its arguments, in
 * the terms of signature.h. Define ANYCALL_CALL, then include this.
 *
 * A line here makes the kfunc anycall_NAME, its declaration for programs, its
 * name in policies and its form in traces. A call's number is its place in the
 * list, so new ones go at the end.
 *
 * An ANYCALL_OWN_CALL has no entry point before 6.13, so the module brings one,
 * called anycall_own_NAME. An ANYCALL_COPY_CALL is no system call at all.
 */
#ifndef ANYCALL_COPY_CALL
#define ANYCALL_COPY_CALL(...) ANYCALL_CALL(__VA_ARGS__)
#endif
#ifndef ANYCALL_OWN_CALL
#define ANYCALL_OWN_CALL(...) ANYCALL_CALL(__VA_ARGS__)
#endif

ANYCALL_CALL(close, READS, A_INT)
ANYCALL_CALL(copy_file_range, WRITES, A_INT, A_ADDRESS, A_INT, A_ADDRESS, A_SIZE)
ANYCALL_CALL(fchmod, WRITES, A_INT, A_MODE)
ANYCALL_CALL(fchmodat2, WRITES, A_DIRFD, A_TEXT, A_MODE, A_AT_FLAGS)
ANYCALL_CALL(fchown, WRITES, A_INT, A_UINT, A_UINT)
ANYCALL_CALL(fchownat, WRITES, A_DIRFD, A_TEXT, A_UINT, A_UINT, A_AT_FLAGS)
ANYCALL_CALL(fsetxattr, WRITES, A_INT, A_TEXT, A_BYTES_IN, A_SIZE, A_INT)
ANYCALL_CALL(ftruncate, WRITES, A_INT, A_OFFSET)
ANYCALL_CALL(getdents64, READS, A_INT, A_ADDRESS, A_UINT)
ANYCALL_CALL(getpid, READS)
ANYCALL_OWN_CALL(getxattrat, READS, A_DIRFD, A_TEXT, A_AT_FLAGS, A_TEXT, A_ADDRESS)
ANYCALL_CALL(linkat, WRITES, A_DIRFD, A_TEXT, A_DIRFD, A_TEXT, A_AT_FLAGS)
ANYCALL_OWN_CALL(listxattrat, READS, A_DIRFD, A_TEXT, A_AT_FLAGS, A_BYTES_OUT, A_UINT)
ANYCALL_CALL(mkdirat, WRITES, A_DIRFD, A_TEXT, A_MODE)
ANYCALL_CALL(mknodat, WRITES, A_DIRFD, A_TEXT, A_MODE, A_UINT)
ANYCALL_CALL(openat, OPENS, A_DIRFD, A_TEXT, A_OPEN_FLAGS, A_MODE)
/* Its flags lie in user memory, where they could change after any check. */
ANYCALL_CALL(openat2, WRITES, A_DIRFD, A_TEXT, A_ADDRESS, A_SIZE)
ANYCALL_CALL(pread64, READS, A_INT, A_BYTES_OUT, A_SIZE, A_OFFSET)
ANYCALL_CALL(pwrite64, WRITES, A_INT, A_BYTES_IN, A_SIZE, A_OFFSET)
ANYCALL_CALL(readlinkat, READS, A_DIRFD, A_TEXT, A_BYTES_OUT, A_INT)
ANYCALL_CALL(sendfile64, WRITES, A_INT, A_INT, A_ADDRESS, A_SIZE)
ANYCALL_CALL(statx, READS, A_DIRFD, A_TEXT, A_AT_FLAGS, A_STATX_MASK, A_ADDRESS)
ANYCALL_CALL(symlinkat, WRITES, A_TEXT, A_DIRFD, A_TEXT)
ANYCALL_CALL(unlinkat, WRITES, A_DIRFD, A_TEXT, A_AT_FLAGS)
ANYCALL_CALL(utimensat, WRITES, A_DIRFD, A_TEXT, A_ADDRESS, A_AT_FLAGS)
ANYCALL_CALL(fsync, WRITES, A_INT)
ANYCALL_CALL(lseek, READS, A_INT, A_OFFSET, A_UINT)
ANYCALL_CALL(read, READS, A_INT, A_BYTES_OUT, A_SIZE)
ANYCALL_CALL(renameat2, WRITES, A_DIRFD, A_TEXT, A_DIRFD, A_TEXT, A_UINT)
ANYCALL_CALL(write, WRITES, A_INT, A_BYTES_IN, A_SIZE)
/* Of these, all but receiving counts as writing: even getsockopt can connect. */
ANYCALL_CALL(accept4, WRITES, A_INT, A_ADDRESS, A_ADDRESS, A_INT)
ANYCALL_CALL(bind, WRITES, A_INT, A_ADDRESS, A_INT)
ANYCALL_CALL(connect, WRITES, A_INT, A_ADDRESS, A_INT)
ANYCALL_CALL(getsockopt, WRITES, A_INT, A_INT, A_INT, A_ADDRESS, A_ADDRESS)
ANYCALL_CALL(listen, WRITES, A_INT, A_INT)
/* The last two arguments of recvfrom and sendto, the peer's address, are 0. */
ANYCALL_CALL(recvfrom, READS, A_INT, A_BYTES_OUT, A_SIZE, A_UINT)
ANYCALL_CALL(recvmsg, READS, A_INT, A_ADDRESS, A_UINT)
ANYCALL_CALL(sendmsg, WRITES, A_INT, A_ADDRESS, A_UINT)
ANYCALL_CALL(sendto, WRITES, A_INT, A_BYTES_IN, A_SIZE, A_UINT)
ANYCALL_CALL(setsockopt, WRITES, A_INT, A_INT, A_INT, A_BYTES_IN, A_UINT)
ANYCALL_CALL(shutdown, WRITES, A_INT, A_INT)
ANYCALL_CALL(socket, WRITES, A_INT, A_INT, A_INT)
/* To, from and size. The first copies into the window, and the second out of it. */
ANYCALL_COPY_CALL(copy_from_caller, READS, A_ADDRESS, A_ADDRESS, A_SIZE)
ANYCALL_COPY_CALL(copy_to_caller, READS, A_ADDRESS, A_ADDRESS, A_SIZE)
ANYCALL_CALL(fdatasync, WRITES, A_INT)
/* These two take no signal mask, and the sixth argument of epoll_pwait is 0. */
ANYCALL_CALL(ppoll, READS, A_ADDRESS, A_UINT, A_ADDRESS, A_ADDRESS, A_SIZE)
ANYCALL_CALL(epoll_pwait, READS, A_INT, A_ADDRESS, A_INT, A_INT, A_ADDRESS)
ANYCALL_CALL(epoll_ctl, READS, A_INT, A_INT, A_INT, A_ADDRESS)
ANYCALL_CALL(epoll_create1, READS, A_INT)
ANYCALL_CALL(newfstatat, READS, A_DIRFD, A_TEXT, A_ADDRESS, A_AT_FLAGS)
/* It can lock and seal a file, clear O_APPEND, and have signals sent. */
ANYCALL_CALL(fcntl, WRITES, A_INT, A_INT, A_ADDRESS)
ANYCALL_CALL(faccessat, READS, A_DIRFD, A_TEXT, A_INT)
ANYCALL_CALL(readv, READS, A_INT, A_ADDRESS, A_INT)
ANYCALL_CALL(writev, WRITES, A_INT, A_ADDRESS, A_INT)
ANYCALL_CALL(getsockname, READS, A_INT, A_ADDRESS, A_ADDRESS)
ANYCALL_CALL(getpeername, READS, A_INT, A_ADDRESS, A_ADDRESS)

#undef ANYCALL_CALL
#undef ANYCALL_COPY_CALL
#undef ANYCALL_OWN_CALL
