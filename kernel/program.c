// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table of programs: root registers them, and any user runs them. */
#include "internal.h"

#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/list.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

static LIST_HEAD(programs);
static DEFINE_MUTEX(programs_lock);	/* the list */

static bool name_is_valid(const char *name)
{
	size_t length = strnlen(name, ANYCALL_NAME_SIZE);

	return length > 0 && length < ANYCALL_NAME_SIZE &&
	       strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length &&
	       !memchr_inv(name + length, 0, ANYCALL_NAME_SIZE - length);
}

static struct anycall_program *find(const char *name)
{
	struct anycall_program *program;

	lockdep_assert_held(&programs_lock);
	list_for_each_entry(program, &programs, node) {
		if (!memcmp(program->id.name, name, ANYCALL_NAME_SIZE))
			return program;
	}
	return NULL;
}

static void release(struct kref *ref)
{
	struct anycall_program *program = container_of(ref, typeof(*program), ref);

	if (program->prog)
		bpf_prog_put(program->prog);
	kfree(program);
}

void anycall_program_put(struct anycall_program *program)
{
	kref_put(&program->ref, release);
}

static void put_all(struct list_head *list)
{
	struct anycall_program *program, *next;

	list_for_each_entry_safe(program, next, list, node)
		anycall_program_put(program);
}

/*
 * Runs hold no RCU lock and serve all users at once, so a program may have no
 * map that changes: only its constants.
 */
static bool has_only_constants(struct bpf_prog *prog)
{
	struct bpf_prog_aux *aux = prog->aux;
	u32 i;

	guard(mutex)(&aux->used_maps_mutex);
	for (i = 0; i < aux->used_map_cnt; i++) {
		const struct bpf_map *map = aux->used_maps[i];

		if (map->map_type != BPF_MAP_TYPE_ARRAY ||
		    !(map->map_flags & BPF_F_RDONLY_PROG) ||
		    !READ_ONCE(map->frozen))
			return false;
	}
	return true;
}

static int admit(struct anycall_program *program, int fd)
{
	struct bpf_prog *prog;
	int err;

	err = anycall_grant_accept(&program->grant);
	if (err)
		return err;
	prog = bpf_prog_get_type_dev(fd, BPF_PROG_TYPE_SYSCALL, false);
	if (IS_ERR(prog))
		return PTR_ERR(prog);
	program->prog = prog;
	/* The verifier lets this type reach 64 KiB into its context. */
	if (prog->aux->max_ctx_offset > sizeof(struct anycall_context) ||
	    !has_only_constants(prog))
		return -EACCES;
	program->ledger = anycall_ledger_for(program->id.name);
	return program->ledger ? 0 : -ENOMEM;
}

/* Adds to CHANGES. A program without code stands for the removal of its name. */
static int prepare(struct list_head *changes, const struct anycall_entry *entry)
{
	const struct anycall_register *args = &entry->program;
	struct anycall_program *program;

	if (args->reserved || !name_is_valid(args->id.name))
		return -EINVAL;
	program = kzalloc(sizeof(*program), GFP_KERNEL);
	if (!program)
		return -ENOMEM;
	kref_init(&program->ref);
	program->id = args->id;
	list_add_tail(&program->node, changes);
	if (args->program_fd == -1)
		return 0;
	program->grant = entry->grant;
	return admit(program, args->program_fd);
}

/* Cannot fail. Leaves in CHANGES what the table no longer needs. */
static void commit(struct list_head *changes)
{
	struct anycall_program *program, *next, *old;
	LIST_HEAD(replaced);

	guard(mutex)(&programs_lock);
	list_for_each_entry_safe(program, next, changes, node) {
		old = find(program->id.name);
		if (program->prog)
			list_move_tail(&program->node, old ? &old->node : &programs);
		if (old)
			list_move(&old->node, &replaced);
	}
	list_splice(&replaced, changes);
}

int anycall_program_install(const struct anycall_install *args)
{
	struct anycall_entry *entries, *entry;
	LIST_HEAD(changes);
	int err = 0;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	if (args->reserved || args->count > ANYCALL_MAX_INSTALL)
		return -EINVAL;
	entries = vmemdup_array_user(u64_to_user_ptr(args->entries), args->count,
				     sizeof(*entries));
	if (IS_ERR(entries))
		return PTR_ERR(entries);

	for (entry = entries; !err && entry < entries + args->count; entry++)
		err = prepare(&changes, entry);
	if (!err)
		commit(&changes);
	put_all(&changes);
	kvfree(entries);
	return err;
}

int anycall_program_list(struct anycall_list *args)
{
	struct anycall_program *program;
	u32 index = 0;

	if (args->reserved)
		return -EINVAL;

	guard(mutex)(&programs_lock);
	list_for_each_entry(program, &programs, node) {
		if (index++ == args->index) {
			args->id = program->id;
			return 0;
		}
	}
	return -ENOENT;
}

/* The caller drops the reference with anycall_program_put(). */
struct anycall_program *anycall_program_get(const struct anycall_program_id *id)
{
	struct anycall_program *program;

	guard(mutex)(&programs_lock);
	program = find(id->name);
	if (!program)
		return ERR_PTR(-ENOENT);
	if (program->id.hash != id->hash)
		return ERR_PTR(-ESTALE);
	if (!anycall_grant_has_caller(&program->grant)) {
		anycall_refuse(program, ANYCALL_REFUSED_USER);
		return ERR_PTR(-EACCES);
	}
	kref_get(&program->ref);
	return program;
}

u32 anycall_program_count(void)
{
	guard(mutex)(&programs_lock);
	return list_count_nodes(&programs);
}

/* A program that calls a kfunc holds the module, so these are ones that don't. */
void anycall_programs_exit(void)
{
	put_all(&programs);
}
