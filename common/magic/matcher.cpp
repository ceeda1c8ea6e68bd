#include "common/magic/matcher.h"

#include <cerrno>
#include <climits>

#include "common/magic/backends.h"

namespace ac::magic {

// Most of the window is never touched.
Matcher::Matcher(const Patterns& patterns)
    : window_(std::make_unique_for_overwrite<magic_window>()) {
    window_->opens = MAGIC_REGULAR_FILES;
    window_->file = {};
    compile(patterns, window_->rules);
}

int Matcher::match(int directory, std::string_view path) {
    if (path.size() >= PATH_MAX) return -ENAMETOOLONG;
    window_->names[path.copy(window_->names, path.size())] = '\0';
    window_->directory = directory;
    Counts ignored;
    return scan_file(*window_, window_->names, ignored);
}

std::string_view Matcher::interpreter() const {
    return reinterpret_cast<const char*>(window_->file.line.name);
}

}  // namespace ac::magic
