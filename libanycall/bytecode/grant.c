#include "libanycall/bytecode/grant.h"

#include "bpf/run.h"
#include "libanycall/obstacle.h"

const struct ac_call_shape ac_call_shapes[ANYCALL_CALL_COUNT] = {
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "kernel/calls.h"
};

int ac_call_named(const char* name, size_t size) {
    for (int call = 0; call < ANYCALL_CALL_COUNT; call++) {
        const char* known = ac_call_shapes[call].name;
        if (strlen(known) == size && memcmp(known, name, size) == 0) return call;
    }
    return -1;
}

// LIST has names between commas or spaces. OWNER is for the message.
static bool read_calls(const char* list, __u64* calls, const char* owner,
                       struct ac_obstacle* obstacle) {
    static const char separators[] = ", ";
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        const size_t size = strcspn(list, separators);
        const int call = ac_call_named(list, size);
        if (call < 0) {
            return ac_refuse(obstacle, "use the names in kernel/calls.h",
                             "%s lists '%s', which is not a kernel call", owner,
                             ac_printable(list, size).text);
        }
        *calls |= 1ULL << call;
        list += size;
    }
    return true;
}

// The first of CALLS that writes, or null.
static const char* first_writing(__u64 calls) {
    for (int call = 0; call < ANYCALL_CALL_COUNT; call++) {
        const struct ac_call_shape* shape = &ac_call_shapes[call];
        if ((calls >> call & 1) && shape->effect == ANYCALL_WRITES) return shape->name;
    }
    return NULL;
}

// AC_READS_WITH and AC_WRITES_WITH leave "reads: a, b" or "writes: a, b".
static bool read_declaration(struct ac_rights* rights, const struct ac_elf* elf,
                             struct ac_obstacle* obstacle) {
    const char* text =
        ac_span_string(ac_elf_section(elf, ac_elf_find(elf, "anycall_needs")).data, 0);
    rights->declares_writing = strncmp(text, "writes:", strlen("writes:")) == 0;
    if (!rights->declares_writing && strncmp(text, "reads:", strlen("reads:")) != 0) {
        return ac_refuse(obstacle, "add AC_READS_WITH or AC_WRITES_WITH to its source",
                         "it declares no calls");
    }
    if (!read_calls(strchr(text, ':') + 1, &rights->declared, "its declaration", obstacle)) {
        return false;
    }
    const char* writing = rights->declares_writing ? NULL : first_writing(rights->declared);
    return !writing || ac_refuse(obstacle, "declare it with AC_WRITES_WITH",
                                 "it declares that it only reads, but also %s", writing);
}

bool ac_find_rights(struct ac_rights* rights, const struct ac_elf* elf,
                    const struct ac_grant* grant, struct ac_obstacle* obstacle) {
    *rights = (struct ac_rights){
        .may_write = grant->writes || grant->trusted,
        .budget_is_per_step = grant->trusted,
        .max_calls = grant->max_calls ? grant->max_calls : ANYCALL_DEFAULT_CALLS,
        .max_time_ms = grant->max_time_ms ? grant->max_time_ms : ANYCALL_DEFAULT_TIME_MS};
    __u64 listed = 0;
    if (!read_declaration(rights, elf, obstacle) ||
        (grant->calls && !read_calls(grant->calls, &listed, "the grant", obstacle))) {
        return false;
    }
    const char* writing = rights->may_write ? NULL : first_writing(listed);
    if (writing) {
        return ac_refuse(obstacle, "set its field 'writes', or drop the call",
                         "the grant is only for reading, but lists %s", writing);
    }
    rights->granted = rights->declared & (grant->trusted && !grant->calls ? ~0ULL : listed);
    // With a copy it can reach every byte anyway, and needs to know where its window really is.
    const __u64 copies = AC_CALL_BIT(copy_from_caller) | AC_CALL_BIT(copy_to_caller);
    rights->has_caller_memory = grant->trusted || (rights->granted & copies) != 0;
    return true;
}
