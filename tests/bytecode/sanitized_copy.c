// Fetches the line around a small heap block, as a region does. It is built with AddressSanitizer.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "libanycall/host_private.h"

enum { LINE_SIZE = 256 };

int main(void) {
    char* block = strdup("block");
    const size_t offset = (uintptr_t)block % LINE_SIZE;
    char line[LINE_SIZE];
    const bool is_copied = ac_copy_if_readable(line, block - offset, sizeof line) == 0 &&
                           strcmp(line + offset, block) == 0;
    free(block);
    return is_copied ? 0 : 1;
}
