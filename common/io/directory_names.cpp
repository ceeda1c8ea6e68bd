#include "common/io/directory_names.h"

#include <dirent.h>

#include <memory>

namespace ac {

int for_each_name(UniqueFd fd, const std::function<int(int, std::string_view)>& take) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(fd ? fdopendir(fd.get()) : nullptr, closedir);
    if (!stream) return errno;
    const int directory = fd.release();
    while (true) {
        errno = 0;
        const dirent* entry = readdir(stream.get());
        if (entry == nullptr) return errno;
        const std::string_view name = entry->d_name;
        if (name == "." || name == "..") continue;
        if (const int error = take(directory, name)) return error;
    }
}

}  // namespace ac
