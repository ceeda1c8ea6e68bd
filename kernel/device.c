// SPDX-License-Identifier: GPL-2.0 OR MIT
/* /dev/anycall: copies each ioctl's argument in and out, and hands it on. */
#include "internal.h"

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

union argument {
	struct anycall_info info;
	struct anycall_program_id id;
	struct anycall_list list;
	struct anycall_install install;
	struct anycall_pin_for pin_for;
	struct anycall_stats stats;
	struct anycall_run_args run;
	u32 window;
};

static int describe(struct anycall_info *info)
{
	info->abi = ANYCALL_ABI;
	info->caller = anycall_caller_flags();
	info->programs = anycall_program_count();
	info->runs = anycall_run_count();
	anycall_window_totals(info);
	return 0;
}

static int find(const struct anycall_program_id *id)
{
	struct anycall_program *program = anycall_program_get(id);

	if (IS_ERR(program))
		return PTR_ERR(program);
	anycall_program_put(program);
	return 0;
}

static int pin_for(struct anycall_space *space, struct anycall_pin_for *args)
{
	struct anycall_program *program = anycall_program_get(&args->id);
	int err;

	if (IS_ERR(program))
		return PTR_ERR(program);
	err = anycall_space_pin(space, &args->pin, program);
	anycall_program_put(program);
	return err;
}

static int perform(struct anycall_space *space, unsigned int command,
		   union argument *arg, int *interruption)
{
	switch (command) {
	case ANYCALL_INFO:
		return describe(&arg->info);
	case ANYCALL_LIST:
		return anycall_program_list(&arg->list);
	case ANYCALL_FIND:
		return find(&arg->id);
	case ANYCALL_UNPIN:
		return anycall_space_unpin(space, arg->window);
	case ANYCALL_RUN:
		return anycall_run_program(space, &arg->run, interruption);
	case ANYCALL_INSTALL:
		return anycall_program_install(&arg->install);
	case ANYCALL_PIN_FOR:
		return pin_for(space, &arg->pin_for);
	case ANYCALL_STATS:
		return anycall_ledger_read(&arg->stats);
	default:
		return -ENOTTY;
	}
}

static long device_ioctl(struct file *file, unsigned int command,
			 unsigned long address)
{
	void __user *user = (void __user *)address;
	size_t size = _IOC_SIZE(command);
	int err, interruption = 0;
	union argument arg;

	if (_IOC_TYPE(command) != ANYCALL_IOC_TYPE || size > sizeof(arg))
		return -ENOTTY;
	memset(&arg, 0, sizeof(arg));
	if ((_IOC_DIR(command) & _IOC_WRITE) && copy_from_user(&arg, user, size))
		return -EFAULT;

	/*
	 * A run can close this very descriptor, and for a single-threaded
	 * caller the VFS holds no reference of its own. Our fput() takes effect
	 * on the way back to user space.
	 */
	get_file(file);
	err = perform(file->private_data, command, &arg, &interruption);
	if (!err && (_IOC_DIR(command) & _IOC_READ) &&
	    copy_to_user(user, &arg, size)) {
		if (command == ANYCALL_PIN_FOR)
			anycall_space_unpin(file->private_data,
					    arg.pin_for.pin.window);
		err = -EFAULT;
	}
	fput(file);
	return err ?: interruption;
}

static int device_open(struct inode *inode, struct file *file)
{
	struct anycall_space *space = anycall_space_create();

	if (IS_ERR(space))
		return PTR_ERR(space);
	file->private_data = space;
	return nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	anycall_space_destroy(file->private_data);
	return 0;
}

/* No compat_ioctl: kernel calls are the 64-bit system calls. */
static const struct file_operations device_ops = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.unlocked_ioctl = device_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "anycall",
	.fops = &device_ops,
	.mode = 0666,
};

static int __init anycall_init(void)
{
	anycall_runs_init();
	return anycall_entries_init() ?: anycall_closing_init() ?:
	       anycall_windows_init() ?: anycall_kfuncs_init() ?:
	       misc_register(&device);
}

static void __exit anycall_exit(void)
{
	misc_deregister(&device);
	anycall_programs_exit();
	anycall_ledgers_exit();
}

module_init(anycall_init);
module_exit(anycall_exit);

MODULE_DESCRIPTION("Runs verified eBPF programs that make system calls");
MODULE_LICENSE("Dual MIT/GPL");
