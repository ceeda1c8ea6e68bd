#include "common/io/diagnostics.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "common/io/descriptors.h"

namespace ac {

std::string with_cause(std::string_view what, int error) {
    return std::string(what) + ": " + strerror(error);
}

void warn(std::string_view message) {
    std::string line = program_invocation_short_name;
    line.append(": ").append(message).push_back('\n');
    write_all(STDERR_FILENO, line);
}

}  // namespace ac
