// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The table of programs: root registers them, and any user runs them. */
#include "internal.h"

#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/list.h>
#include <linux/slab.h>
#include <linux/string.h>

struct program {
	struct list_head node;
	struct anycall_program_id id;
	struct bpf_prog *prog;
};

static LIST_HEAD(programs);
static DEFINE_MUTEX(programs_lock);	/* the list and its entries */

static bool name_is_valid(const char *name)
{
	size_t length = strnlen(name, ANYCALL_NAME_SIZE);

	return length > 0 && length < ANYCALL_NAME_SIZE &&
	       strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length &&
	       !memchr_inv(name + length, 0, ANYCALL_NAME_SIZE - length);
}

static struct program *find(const char *name)
{
	struct program *program;

	lockdep_assert_held(&programs_lock);
	list_for_each_entry(program, &programs, node) {
		if (!memcmp(program->id.name, name, ANYCALL_NAME_SIZE))
			return program;
	}
	return NULL;
}

static void destroy(struct program *program)
{
	bpf_prog_put(program->prog);
	kfree(program);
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

int anycall_program_register(const struct anycall_register *args)
{
	struct program *program, *old;
	struct bpf_prog *prog;
	int err;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	if (args->reserved || !name_is_valid(args->id.name))
		return -EINVAL;

	prog = bpf_prog_get_type_dev(args->program_fd, BPF_PROG_TYPE_SYSCALL,
				     false);
	if (IS_ERR(prog))
		return PTR_ERR(prog);
	/* The verifier lets this type reach 64 KiB into its context. */
	if (prog->aux->max_ctx_offset > sizeof(struct anycall_context) ||
	    !has_only_constants(prog)) {
		err = -EACCES;
		goto put_prog;
	}
	program = kzalloc(sizeof(*program), GFP_KERNEL);
	if (!program) {
		err = -ENOMEM;
		goto put_prog;
	}
	program->id = args->id;
	program->prog = prog;

	mutex_lock(&programs_lock);
	old = find(args->id.name);
	if (old)
		list_replace(&old->node, &program->node);
	else
		list_add_tail(&program->node, &programs);
	mutex_unlock(&programs_lock);

	if (old)
		destroy(old);
	return 0;

put_prog:
	bpf_prog_put(prog);
	return err;
}

int anycall_program_unregister(const struct anycall_program_id *id)
{
	struct program *program;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;

	mutex_lock(&programs_lock);
	program = find(id->name);
	if (program)
		list_del(&program->node);
	mutex_unlock(&programs_lock);

	if (!program)
		return -ENOENT;
	destroy(program);
	return 0;
}

int anycall_program_list(struct anycall_list *args)
{
	struct program *program;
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

/* The caller drops the reference with bpf_prog_put(). */
struct bpf_prog *anycall_program_get(const struct anycall_program_id *id)
{
	struct program *program;

	guard(mutex)(&programs_lock);
	program = find(id->name);
	if (!program)
		return ERR_PTR(-ENOENT);
	if (program->id.hash != id->hash)
		return ERR_PTR(-ESTALE);
	bpf_prog_inc(program->prog);
	return program->prog;
}

u32 anycall_program_count(void)
{
	guard(mutex)(&programs_lock);
	return list_count_nodes(&programs);
}

/* A program that calls a kfunc holds the module, so these are ones that don't. */
void anycall_programs_exit(void)
{
	struct program *program, *next;

	list_for_each_entry_safe(program, next, &programs, node)
		destroy(program);
}
