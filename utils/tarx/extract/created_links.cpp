#include "utils/tarx/extract/created_links.h"

#include "utils/tarx/extract/spelling.h"

namespace ac::tarx {
namespace {

constexpr size_t max_link_bytes = 4 * 1024 * 1024;

constexpr const char* present = "+";
constexpr const char* anywhere = "*";

// Within one scope, a file's paths differ only in the case of ASCII letters.
std::string scope_of(const LinkPath& path) {
    const std::string_view relative =
        std::string_view(path.absolute).substr(path.absolute.size() - path.relative_size);
    return path.mount != 0 && is_simply_spelled(relative) ? std::to_string(path.mount) : anywhere;
}

std::string path_key(const LinkPath& path) { return 'p' + path.absolute; }

std::string text_key(const std::string& text) { return 't' + text; }

std::string folded_key(const LinkPath& path, const std::string& text) {
    std::string key = "f";
    for (const char c : path.absolute) key += fold_ascii(c);
    return key + '\0' + text;
}

}  // namespace

CreatedLinks::CreatedLinks(const int& spare) : map_(max_link_bytes, spare) {}

void CreatedLinks::add(const LinkPath& path, const std::string& text) {
    map_.put(path_key(path), present);
    map_.put(folded_key(path, text), present);
    const std::string scope = scope_of(path);
    const std::string others = map_.get(text_key(text));
    if (others != scope) map_.put(text_key(text), others.empty() ? scope : anywhere);
}

bool CreatedLinks::may_have(const LinkPath& path, const std::string& text) const {
    return !map_.get(path_key(path)).empty() || may_have_twin(path, text) ||
           may_have_twin(path, "");
}

bool CreatedLinks::may_have_twin(const LinkPath& path, const std::string& text) const {
    const std::string scope = map_.get(text_key(text));
    if (scope.empty()) return false;
    return scope == anywhere || scope != scope_of(path) ||
           !map_.get(folded_key(path, text)).empty();
}

}  // namespace ac::tarx
