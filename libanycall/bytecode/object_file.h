// A job's own copy of an object, which nobody can change once it has been checked.
#pragma once

#include "libanycall/bytecode/elf.h"

#pragma GCC visibility push(hidden)

// Each returns memory to be freed, or null and the reason.
char* ac_copy_object(const void* bytes, size_t size, struct ac_obstacle* obstacle);
char* ac_read_object(const char* path, size_t* size, struct ac_obstacle* obstacle);

#pragma GCC visibility pop
