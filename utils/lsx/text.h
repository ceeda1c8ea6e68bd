// A piece of output that was rendered without knowing what comes before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ac::lsx {

struct Text {
    std::string bytes;
    // Where the first escape sequence starts. A reset goes before the first of all the output.
    std::optional<size_t> first_color;
    // For --dired: where each name starts and ends. GNU's offsets leave colours out.
    std::vector<size_t> name_offsets;
    size_t color_bytes = 0;

    size_t dired_size() const { return bytes.size() - color_bytes; }

    void clear() {
        bytes.clear();
        first_color.reset();
        name_offsets.clear();
        color_bytes = 0;
    }
};

// The spaces that bring something USED columns wide to WIDTH.
inline void append_padding(std::string& out, size_t used, size_t width) {
    if (used < width) out.append(width - used, ' ');
}

}  // namespace ac::lsx
