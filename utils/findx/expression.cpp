#include "utils/findx/expression.h"

namespace ac::findx {

uint32_t fields_of(const Primary& primary) {
    constexpr uint32_t listed = STATX_BASIC_STATS & ~(STATX_ATIME | STATX_CTIME);
    return std::visit<uint32_t>(
        Overloaded{
            [](const GlobTest& test) { return test.subject == GlobTest::target ? any_status : 0; },
            [](const TypeTest& test) { return test.is_other_side ? any_status : STATX_TYPE; },
            [](const ContentTest&) { return STATX_TYPE; },
            [](const NumberTest& test) { return test.field; },
            [](const TimeTest& test) { return test.field; },
            [](const UsedTest&) { return STATX_ATIME | STATX_CTIME; },
            [](const ModeTest&) { return STATX_MODE; },
            [](const SameFileTest&) { return any_status; },
            [](const FileSystemTest&) { return any_status; },
            [](const NoAccountTest& test) { return test.is_group ? STATX_GID : STATX_UID; },
            [](const EmptyTest&) { return STATX_SIZE; },
            [](const Print& print) { return print.format.fields(); },
            [](const Prune& prune) { return prune.needs_status ? any_status : 0; },
            [](const PrintLong&) { return listed; },
            [](const PrintJson&) { return listed; },
            [](const auto&) { return 0U; },
        },
        primary);
}

}  // namespace ac::findx
