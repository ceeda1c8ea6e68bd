#include "utils/tarx/create/ignores.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "common/fs/glob.h"
#include "common/io/descriptors.h"

namespace ac::tarx {
namespace {

using enum NameArgument::Type;

constexpr std::string_view cache_signature = "Signature: 8a477f597d28d172789f06886806bc55";
constexpr const char* blanks = " \t\r\v\f";

// Never waits for a FIFO.
UniqueFd open_in(int fd, const std::string& file) {
    return UniqueFd(openat(fd, file.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(std::min(text.find_first_not_of(blanks, prefix.size()), text.size()));
    return true;
}

}  // namespace

std::string tag_name(const NameArgument& option) {
    return option.value.empty() ? "CACHEDIR.TAG" : option.value;
}

const NameArgument* find_tag(int fd, std::span<const NameArgument> options) {
    for (const NameArgument& option : options | std::views::reverse) {
        if (option.type != tag && option.type != tag_under && option.type != tag_all) continue;
        const UniqueFd file = open_in(fd, tag_name(option));
        if (!file) continue;
        if (!option.value.empty()) return &option;
        std::string start(cache_signature.size(), '\0');
        read_some(file.get(), start.data(), start.size());
        if (start == cache_signature) return &option;
    }
    return nullptr;
}

IgnoreRules::IgnoreRules(int fd, std::span<const NameArgument> options) {
    for (const NameArgument& option : options) {
        if (option.type == ignore_file) read(fd, option.value);
        if (option.type != vcs_ignores) continue;
        for (const char* file : {".cvsignore", ".gitignore", ".bzrignore", ".hgignore"}) {
            read(fd, file);
        }
    }
}

void IgnoreRules::read(int fd, const std::string& file) {
    const UniqueFd opened = open_in(fd, file);
    struct stat status{};
    std::string text;
    if (!opened || fstat(opened.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    if (read_all(opened.get(), text) != 0) return;

    const bool is_cvs = file == ".cvsignore";
    const bool is_bzr = file == ".bzrignore";
    const bool is_hg = file == ".hgignore";
    if (is_cvs) std::ranges::replace_if(text, [](char c) { return c == ' ' || c == '\t'; }, '\n');
    bool has_regexes = is_hg;
    Rules& rules = files_.emplace_back();
    for (std::string_view line : fs::pattern_lines(text)) {
        take_prefix(line, "");
        if (!is_cvs && line.starts_with('#')) continue;
        if (is_hg && take_prefix(line, "syntax:")) {
            if (line == "regexp" || line == "glob") has_regexes = line == "regexp";
            continue;
        }
        const bool keeps = is_bzr && !take_prefix(line, "!!") && take_prefix(line, "!");
        const bool is_regex = has_regexes || (is_bzr && take_prefix(line, "RE:"));
        add(rules, line, is_regex, keeps);
    }
}

void IgnoreRules::add(Rules& rules, std::string_view pattern, bool is_regex, bool keeps) {
    // Without one of these characters, GNU takes a regular expression for a plain name.
    if (is_regex && pattern.find_first_of(".{}()*?[") != std::string_view::npos) {
        auto regex = std::make_unique<regex_t>();
        if (regcomp(regex.get(), std::string(pattern).c_str(), REG_EXTENDED | REG_NOSUB) != 0)
            return;
        const auto release = [](regex_t* one) { regfree(std::unique_ptr<regex_t>(one).get()); };
        rules.push_back({.regex = {regex.release(), release}, .keeps = keeps});
        return;
    }
    if (rules.empty() || rules.back().keeps != keeps || rules.back().regex) {
        rules.push_back({.keeps = keeps});
    }
    rules.back().glob.add(pattern, {.anchored = true, .recursive = false, .wildcards = !is_regex});
}

// In each file the last pattern decides that matches the whole path or its last component.
bool IgnoreRules::excludes(std::string_view path) const {
    while (path.starts_with("./")) path.remove_prefix(2);
    const std::string whole(path);
    const char* last = &whole[whole.rfind('/') + 1];
    const auto matches = [&](const Rule& rule) {
        return std::ranges::any_of(std::array{whole.c_str(), last}, [&](const char* text) {
            return rule.regex ? regexec(rule.regex.get(), text, 0, nullptr, 0) == 0
                              : rule.glob.matches(text);
        });
    };
    return std::ranges::any_of(files_, [&](const Rules& rules) {
        const auto found = std::ranges::find_if(rules.rbegin(), rules.rend(), matches);
        return found != rules.rend() && !found->keeps;
    });
}

}  // namespace ac::tarx
