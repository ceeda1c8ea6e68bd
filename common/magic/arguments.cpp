#include "common/magic/arguments.h"

#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "common/magic/file_types.h"

namespace ac::magic {

void add_types(const ParsedOption& given, Patterns& patterns) {
    for (const std::string_view name : split_at_commas(given.value)) {
        if (!add_signatures(name, patterns.signatures)) {
            throw UsageError("unknown " + given.option + " " + quote_value(name) +
                             ": the types are " + type_names());
        }
    }
}

void add_interpreters(const ParsedOption& given, Patterns& patterns) {
    for (const std::string_view name : split_at_commas(given.value)) {
        const std::string_view last = name.substr(name.rfind('/') + 1);
        if (last.empty()) throw UsageError("empty pattern in " + given.option);
        patterns.interpreters.emplace_back(last);
    }
}

}  // namespace ac::magic
