// SPDX-License-Identifier: GPL-2.0 OR MIT
// Reads a constant and the last field of its context, which is allowed. Each macro adds something
// that the verifier accepts, but that is not safe in a run.
#include "bpf/anycall.h"

static const volatile int constants[2] = {42, 43};

#ifdef writable_map
static volatile int counter;
#endif
extern void bpf_rcu_read_lock(void) __ksym;
extern void bpf_rcu_read_unlock(void) __ksym;
extern const int bpf_prog_active __ksym;

#ifndef no_declaration
AC_READS_WITH()
#endif

#ifdef other_type
SEC("socket") int admission_0x1(void) { return constants[0]; }
#elif defined(no_hash)
SEC("syscall") int admission(void) { return constants[0]; }
#else
AC_ENTRY(admission, AC_HASH) {
#if defined(writable_map)
    counter++;
#elif defined(past_context)
    ((volatile __u8*)ac)[sizeof *ac] = 0;
#elif defined(other_helper)
    bpf_get_smp_processor_id();
#elif defined(foreign_kfunc)
    bpf_rcu_read_lock();
    bpf_rcu_read_unlock();
#elif defined(no_declaration)
    anycall_fsync(-1);
#elif defined(kernel_variable)
    ac->address = (__u64)&bpf_prog_active;
#endif
    return constants[ac->size & 1];
}
#endif
