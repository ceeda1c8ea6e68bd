#include "utils/tarx/select/renamer.h"

#include <algorithm>

#include "utils/tarx/select/name_list.h"

namespace ac::tarx {
namespace {

// Past this, a notice may be repeated: an archive must not decide how much memory we take.
constexpr size_t max_reported_bytes = 64 * 1024;

size_t after_slashes(std::string_view name, size_t from) {
    return std::min(name.find_first_not_of('/', from), name.size());
}

// The length of all up to the last "..", and the slashes that follow.
size_t unsafe_start(std::string_view name) {
    size_t end = 0;
    for (size_t dots = name.find(".."); dots != std::string::npos;
         dots = name.find("..", dots + 2)) {
        const bool starts = dots == 0 || name[dots - 1] == '/';
        if (starts && (dots + 2 == name.size() || name[dots + 2] == '/')) end = dots + 2;
    }
    return after_slashes(name, end);
}

// The length of the first COUNT components and one slash, or npos if there are no more than those.
size_t components_size(std::string_view name, size_t count) {
    size_t end = 0;
    for (; count > 0; count--) {
        const size_t slash = name.find('/', after_slashes(name, end));
        if (slash == std::string::npos) return std::string::npos;
        end = slash + 1;
    }
    return end;
}

// Without "." components and repeated slashes.
std::string normalized(std::string_view path) {
    std::string out = path.starts_with('/') ? "/" : "";
    for (size_t start = after_slashes(path, 0); start < path.size();) {
        const std::string_view part = path.substr(start, path.find('/', start) - start);
        if (part != ".") out.append(out.empty() || out == "/" ? "" : "/").append(part);
        start = after_slashes(path, start + part.size());
    }
    return out;
}

void put_under(const std::string& top, std::string& name) {
    // GNU passes over every leading dot, not only "./".
    const size_t start = name.find_first_not_of("./");
    if (start == std::string::npos) {
        name = top;
        return;
    }
    const std::string_view rest = std::string_view(name).substr(start);
    if (rest.starts_with(top) && (rest.size() == top.size() || rest[top.size()] == '/')) return;
    name = normalized(top.empty() ? name : top + "/" + name);
}

}  // namespace

void Renamer::rename(Member& member) {
    if (member.kind == Kind::volume_label) return;
    std::string& name = member.name;
    const size_t size = without_final_slashes(name).size();
    const bool had_slash = size != name.size();
    name.resize(size);

    rename(name, names_);
    if (settings_.top_level) put_under(*settings_.top_level, name);
    if (had_slash && !name.empty()) name += '/';

    if (member.kind == Kind::hard_link) rename(member.link, targets_);
    if (member.kind == Kind::symlink) {
        settings_.transform.apply(member.link, Transform::symlink_target);
    }
}

void Renamer::rename(std::string& name, Subject& subject) {
    settings_.transform.apply(name, subject.scope);
    make_safe(name, subject.scope);

    if (settings_.strip_components == 0) return;
    name.erase(0, components_size(name, settings_.strip_components));
    // GNU makes "/b" of "a//b", and so writes outside the target.
    if (!settings_.absolute_names) name.erase(0, after_slashes(name, 0));
}

void Renamer::make_safe(std::string& name, Transform::Scope scope) {
    Subject& subject = scope == Transform::member_name ? names_ : targets_;
    if (name.empty()) {
        messages_.notice(std::string("Substituting `.' for empty ").append(subject.noun));
    }
    if (!settings_.absolute_names) drop_unsafe_start(name, subject);
    if (name.empty()) name = ".";
}

void Renamer::drop_unsafe_start(std::string& name, Subject& subject) {
    const std::string_view start = std::string_view(name).substr(0, unsafe_start(name));
    if (start.empty()) return;
    if (!subject.reported.contains(start)) {
        messages_.notice("Removing leading `" + quote(start, QuotingStyle::escape) + "' from " +
                         std::string(subject.noun) + "s");
        subject.reported_bytes += start.size();
        if (subject.reported_bytes <= max_reported_bytes) subject.reported.emplace(start);
    }
    name.erase(0, start.size());
}

}  // namespace ac::tarx
