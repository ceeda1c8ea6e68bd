#pragma once

#include <new>

#include "libanycall/device.h"

namespace ac {

// Zeroed whole pages, with an inaccessible page on each side.
class Window {
  public:
    explicit Window(size_t size) : size_(size), data_(ac_window_map(&size_)) {
        if (data_ == nullptr) throw std::bad_alloc();
    }
    ~Window() { ac_window_unmap(data_, size_); }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void* data() const { return data_; }
    size_t size() const { return size_; }

  private:
    size_t size_;
    void* data_;
};

}  // namespace ac
