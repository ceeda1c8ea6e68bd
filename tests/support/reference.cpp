#include "tests/support/reference.h"

#include <unistd.h>

#include <cstdlib>

namespace ac::test {

std::string reference(const std::string& name) {
    const char* chosen = getenv("ANYCALL_REFERENCE");
    const std::string directory = chosen != nullptr ? chosen : ANYCALL_BUILD_DIR "/reference/bin";
    std::string path = directory + "/" + name;
    return access(path.c_str(), X_OK) == 0 ? path : "";
}

}  // namespace ac::test
