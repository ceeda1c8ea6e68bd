// An expression as a list of steps. Each is one test or action, and names the step that comes
// next if it is true and if it is false. Those always lie further on, so evaluation is a loop that
// can stop on one thread and go on in another, and the kernel's filter has the same shape.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "common/magic/matcher.h"
#include "utils/findx/command.h"
#include "utils/findx/format.h"
#include "utils/findx/pattern.h"
#include "utils/findx/per_thread.h"
#include "utils/findx/sinks.h"

namespace ac::findx {

// Since 1970. A file's time can take 94 bits.
using Nanoseconds = __int128;

// Also what an option leaves in its place.
struct Constant {
    bool value;
};

struct GlobTest {
    enum Subject { name, path, target, context } subject;
    Glob glob;
};

struct RegexTest {
    std::shared_ptr<PerThread<Regex>> regex;
};

// -magic and -interpreter.
struct ContentTest {
    std::shared_ptr<PerThread<magic::Matcher>> matcher;
};

struct TypeTest {
    uint32_t types;      // a bit for each d_type
    bool is_other_side;  // -xtype
};

// All ranges include both ends.
struct NumberTest {
    uint32_t field;  // STATX_SIZE, NLINK, INO, UID or GID
    uint64_t min, max;
};

struct TimeTest {
    uint32_t field;  // a STATX_*TIME
    Nanoseconds min, max;
};

// On the change time less the access time.
struct UsedTest {
    Nanoseconds min, max;
};

struct ModeTest {
    enum Kind { exactly, all, any } kind;
    mode_t for_files, for_directories;
};

struct SameFileTest {
    fs::FileId id;
};

struct AccessTest {
    int how;  // R_OK, W_OK or X_OK
};

struct FileSystemTest {
    std::string type;
};

struct NoAccountTest {
    bool is_group;
};

struct EmptyTest {};

struct Print {
    Sink* sink;
    Format format;
};

struct PrintLong {
    Sink* sink;
};

struct PrintJson {};

struct Execute {
    std::shared_ptr<Command> command;
};

struct Prune {
    bool needs_status;  // as in GNU, unless -depth came first
};

struct Delete {};
struct Quit {};

using Primary =
    std::variant<Constant, GlobTest, RegexTest, ContentTest, TypeTest, NumberTest, TimeTest,
                 UsedTest, ModeTest, SameFileTest, AccessTest, FileSystemTest, NoAccountTest,
                 EmptyTest, Print, PrintLong, PrintJson, Execute, Prune, Delete, Quit>;

template <typename... Kinds>
bool is_one_of(const Primary& primary) {
    return (std::holds_alternative<Kinds>(primary) || ...);
}

// Whether it takes the place of the default -print.
inline bool is_action(const Primary& primary) {
    return is_one_of<Print, PrintLong, PrintJson, Execute, Delete>(primary);
}

// The STATX_* fields that it looks at. A directory's record gives the type and the inode number.
uint32_t fields_of(const Primary& primary);

struct Step {
    Primary primary;
    // Evaluation ends at the index after the last step.
    uint32_t on_true;
    uint32_t on_false;
};

using Expression = std::vector<Step>;

template <typename... Kinds>
bool has_any(const Expression& expression) {
    for (const Step& step : expression) {
        if (is_one_of<Kinds...>(step.primary)) return true;
    }
    return false;
}

// For std::visit.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace ac::findx
