#include "common/run/window.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace ac {
namespace {

size_t page() { return getpagesize(); }

}  // namespace

Window::Window(size_t size) : size_((size + page() - 1) / page() * page()) {
    void* all = mmap(nullptr, size_ + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<char*>(all) + page();
    if (mprotect(data_, size_, PROT_READ | PROT_WRITE) != 0) {
        munmap(all, size_ + 2 * page());
        throw std::bad_alloc();
    }
}

Window::~Window() { munmap(data_ - page(), size_ + 2 * page()); }

}  // namespace ac
