#include "common/cli/locale.h"

#include <unistd.h>

#include <clocale>
#include <string_view>

namespace ac {
namespace {

bool categories_may_differ() {
    for (char** entry = environ; *entry != nullptr; entry++) {
        const std::string_view variable = *entry;
        if (variable.starts_with("LC_") && !variable.starts_with("LC_ALL=")) return true;
    }
    return false;
}

}  // namespace

void adopt_locale() {
    if (categories_may_differ()) {
        setlocale(LC_ALL, "");
        setlocale(LC_MESSAGES, "C");
        return;
    }
    // Each category can be a file of its own, and the eight that we never use cost a short command
    // 3% of its time. With one name for all, these four tell whether that locale exists.
    for (const int category : {LC_CTYPE, LC_COLLATE, LC_NUMERIC, LC_TIME}) {
        if (setlocale(category, "") != nullptr) continue;
        setlocale(LC_ALL, "C");
        return;
    }
}

}  // namespace ac
