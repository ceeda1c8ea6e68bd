#include "utils/lsx/paths.h"

#include "common/fs/path.h"

namespace ac::lsx {

void descend(std::string& path, std::string_view name) {
    const size_t last = path.find_last_not_of('/');
    if (last != std::string::npos) path.resize(last + 1);
    fs::append_component(path, name);
}

std::string path_in_message(std::string_view directory, std::string_view name) {
    std::string path(directory == "." ? "" : directory);
    fs::append_component(path, name);
    return path;
}

}  // namespace ac::lsx
