#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libanycall/device.h"

void* ac_window_map(size_t* size) {
    const size_t page = getpagesize();
    if (*size > SIZE_MAX - 3 * page) return NULL;
    *size = (*size + page - 1) / page * page;
    char* all = mmap(NULL, *size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) return NULL;
    if (mprotect(all + page, *size, PROT_READ | PROT_WRITE) == 0) return all + page;
    ac_window_unmap(all + page, *size);
    return NULL;
}

void ac_window_unmap(void* window, size_t size) {
    const size_t page = getpagesize();
    munmap((char*)window - page, size + 2 * page);
}
