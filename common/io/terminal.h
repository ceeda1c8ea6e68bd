#pragma once

#include <optional>

namespace ac {

struct TerminalSize {
    unsigned columns;
    unsigned rows;
};

// Nothing if FD is not a terminal. One that does not know its size is taken to be 80 by 24.
std::optional<TerminalSize> terminal_size(int fd);

}  // namespace ac
