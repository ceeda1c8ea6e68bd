#include "utils/tarx/create/pax_header.h"

#include <unistd.h>

#include <algorithm>

#include "common/fs/glob.h"
#include "common/fs/path.h"
#include "utils/tarx/archive/pax_text.h"
#include "utils/tarx/select/name_list.h"

namespace ac::tarx {

void PaxRecords::append(std::string_view keyword, std::string_view value) {
    // The length counts its own digits.
    const size_t rest = keyword.size() + value.size() + 3;
    const size_t length = rest + std::to_string(rest + std::to_string(rest).size()).size();
    text_.append(std::to_string(length)).append(" ").append(keyword).append("=").append(value);
    text_ += '\n';
}

void PaxRecords::add(std::string_view keyword, std::string_view value) {
    const auto deletes = [&](const auto& one) { return fs::glob_matches(one.c_str(), keyword); };
    if (std::ranges::none_of(options_.deleted, deletes) &&
        std::ranges::count(options_.forced, keyword, &PaxOptions::Record::keyword) == 0) {
        append(keyword, value);
    }
}

void PaxRecords::add_number(std::string_view keyword, uint64_t value) {
    add(keyword, std::to_string(value));
}

void PaxRecords::add_time(std::string_view keyword, timespec time) {
    add(keyword, as_seconds(time));
}

void PaxRecords::add_text(std::string_view keyword, const std::string& text) {
    add(keyword, to_utf8(text));
}

void PaxRecords::add_attribute(std::string_view name, std::string_view value) {
    std::string keyword = "SCHILY.xattr.";
    for (const char c : name) keyword += c == '=' ? "%3D" : c == '%' ? "%25" : std::string{c};
    add(keyword, value);
}

void PaxRecords::add_all(const std::vector<PaxOptions::Record>& records) {
    for (const auto& [keyword, value] : records) append(keyword, value);
}

std::string header_name(std::string_view format, const HeaderSubject& subject) {
    const std::string_view safe = subject.safe_path;
    const std::string_view directory = without_final_slashes(safe.substr(0, safe.rfind('/') + 1));
    std::string name;
    for (size_t at = 0; at < format.size(); at++) {
        if (format[at] != '%' || at + 1 == format.size()) {
            name += format[at];
            continue;
        }
        switch (format[++at]) {
            case 'd': name += directory.empty() ? "." : directory; break;
            case 'f': name += fs::last_component(subject.path); break;
            case 'n': name += '1'; break;
            case 'p': name += std::to_string(getpid()); break;
            case '%': name += '%'; break;
            default: name += format.substr(at - 1, 2);
        }
    }
    return std::string(without_final_slashes(name));
}

}  // namespace ac::tarx
