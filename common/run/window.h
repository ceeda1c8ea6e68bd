#pragma once

#include <cstddef>

namespace ac {

// Zeroed whole pages for one thread's jobs, with an inaccessible page on each side.
class Window {
  public:
    explicit Window(size_t size);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    void* data() const { return data_; }
    size_t size() const { return size_; }

  private:
    char* data_;
    size_t size_;
};

}  // namespace ac
