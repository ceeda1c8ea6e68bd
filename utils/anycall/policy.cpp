#include "utils/anycall/policy.h"

#include <fmt/core.h>

#include <algorithm>

#define TOML_ENABLE_FORMATTERS 0
// Some of its assertions fire on malformed text, which it would go on to report as an error.
// Under NDEBUG they would become assumptions.
#define TOML_ASSERT(condition) static_cast<void>(0)
#undef NDEBUG
#include <toml++/toml.h>

#include "common/fs/accounts.h"
#include "common/io/diagnostics.h"

namespace ac::admin {
namespace {

// The built-in programs that the author of any policy has known of. A later one must not make a
// policy fail that was good when it was written.
constexpr std::string_view first_programs[] = {"getpid",      "magic",        "readdirplus",
                                               "unpack",      "vector_close", "vector_open",
                                               "vector_stat", "walk"};

std::string place_of(const toml::source_region& source) {
    return fmt::format("{}:{}:{}", quote_if_needed(source.path ? *source.path : ""),
                       source.begin.line, source.begin.column);
}

[[noreturn]] void reject(const auto& item, std::string_view message) {
    throw Error(fmt::format("{}: {}", place_of(item.source()), message));
}

const toml::table& table_in(const toml::node& node, std::string_view key) {
    if (!node.is_table()) reject(node, quote_name(key) + " must be a table");
    return *node.as_table();
}

const toml::array& list_in(const toml::node& node, std::string_view key) {
    if (!node.is_array()) reject(node, quote_name(key) + " must be a list");
    return *node.as_array();
}

bool truth_in(const toml::node& node, std::string_view key) {
    if (!node.is_boolean()) reject(node, quote_name(key) + " must be true or false");
    return node.as_boolean()->get();
}

uint64_t number_in(const toml::node& node, std::string_view key, int64_t min, int64_t max) {
    const auto* number = node.as_integer();
    if (number == nullptr || number->get() < min || number->get() > max) {
        reject(node,
               fmt::format("{} takes a whole number from {} to {}", quote_name(key), min, max));
    }
    return number->get();
}

CallSet calls_in(const toml::node& node) {
    CallSet calls;
    for (const toml::node& item : list_in(node, "calls")) {
        if (!item.is_string()) reject(item, "'calls' takes names in quotes");
        const std::string& name = item.as_string()->get();
        const auto call = call_named(name);
        if (!call) {
            reject(item,
                   "unknown call " + quote_name(name) + "; there are " + names_of(~CallSet()));
        }
        calls.set(*call);
    }
    return calls;
}

// Nothing for the default group where nobody has made it, so that the shipped policy serves
// anywhere.
std::optional<uint32_t> id_in(const toml::node& item, std::string_view key) {
    if (!item.is_string()) return static_cast<uint32_t>(number_in(item, key, 0, UINT32_MAX - 1));
    const std::string& name = item.as_string()->get();
    if (key == "users") {
        const std::optional<uint32_t> id = fs::user_id(name);
        if (!id) reject(item, "unknown user " + quote_name(name));
        return id;
    }
    const std::optional<uint32_t> id = fs::group_id(name);
    if (!id && name != default_group) reject(item, "unknown group " + quote_name(name));
    return id;
}

std::vector<uint32_t> ids_in(const toml::node& node, std::string_view key) {
    std::vector<uint32_t> ids;
    for (const toml::node& item : list_in(node, key)) {
        if (const auto id = id_in(item, key)) ids.push_back(*id);
    }
    if (ids.size() > ANYCALL_MAX_IDS) {
        reject(node, fmt::format("{} takes at most {}", quote_name(key), ANYCALL_MAX_IDS));
    }
    return ids;
}

Rules overridden(Rules rules, const toml::table& table, bool of_program) {
    for (const auto& [name, node] : table) {
        const std::string_view key = name.str();
        if (key == "enabled") {
            rules.enabled = truth_in(node, key);
        } else if (key == "write") {
            rules.write = truth_in(node, key);
            rules.place_of_write = place_of(name.source());
        } else if (key == "calls") {
            rules.calls = calls_in(node);
            rules.place_of_calls = place_of(name.source());
        } else if (key == "users") {
            rules.users = ids_in(node, key);
        } else if (key == "groups") {
            rules.groups = ids_in(node, key);
        } else if (key == "max_calls") {
            rules.max_calls = number_in(node, key, 1, INT64_MAX);
        } else if (key == "max_time_ms") {
            rules.max_time_ms = static_cast<uint32_t>(number_in(node, key, 1, UINT32_MAX));
        } else if (key == "max_pinned_kib") {
            rules.max_pinned_bytes = number_in(node, key, 0, INT64_MAX / 1024) * 1024;
        } else if (key != "external" || !of_program) {
            reject(name, "unknown key " + quote_name(key));
        }
    }
    return rules;
}

void check_name(const toml::key& name, const toml::table& table,
                std::span<const std::string> known) {
    const toml::node* external = table.get("external");
    if (external != nullptr && truth_in(*external, "external")) return;
    if (std::ranges::find(known, name.str()) != known.end()) return;
    std::string names;
    for (const std::string& one : known) names += quote_name(one) + ", ";
    reject(name, fmt::format("unknown program {}; there are {}and any other needs external = true",
                             quote_name(name.str()), names));
}

toml::table parse(std::string_view text, std::string_view path) {
    try {
        return toml::parse(text, path);
    } catch (const toml::parse_error& error) {
        std::string said(error.description());
        std::ranges::replace_if(said, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
        reject(error, said);
    }
}

uint32_t copy_ids(const std::optional<std::vector<uint32_t>>& ids, uint32_t* into) {
    return ids ? static_cast<uint32_t>(std::ranges::copy(*ids, into).out - into) : 0;
}

}  // namespace

Policy::Policy() {
    default_.users.emplace().push_back(0);
    if (const auto id = fs::group_id(default_group)) default_.groups.emplace().push_back(*id);
}

Policy::Policy(std::string_view text, std::string_view path, std::span<const std::string> known) {
    const toml::table document = parse(text, path);
    for (const auto& [name, node] : document) {
        if (name == "default") {
            default_ = overridden({}, table_in(node, name), false);
        } else if (name != "program") {
            reject(name, "unknown key " + quote_name(name) +
                             "; settings go under [default] or [program.NAME]");
        }
    }
    if (const toml::node* programs = document.get("program")) {
        for (const auto& [name, node] : table_in(*programs, "program")) {
            const toml::table& table = table_in(node, name);
            check_name(name, table, known);
            programs_.emplace(name.str(), overridden(default_, table, true));
        }
    }
}

std::optional<anycall_grant> Policy::grant_for(const Needs& needs, bool is_built_in) const {
    const auto own = programs_.find(std::string_view(needs.id.name));
    const Rules& rules = own == programs_.end() ? default_ : own->second;
    if (!rules.enabled) return std::nullopt;
    const CallSet extra = needs.referred & ~rules.calls;
    if (is_built_in && own == programs_.end() &&
        std::ranges::count(first_programs, needs.id.name) == 0 &&
        (extra.any() || (needs.writes && !rules.write))) {
        return std::nullopt;
    }

    const std::string program = "the program " + quote_name(needs.id.name);
    if (extra.any()) {
        throw Error(fmt::format("{}: {} refers to {}, which 'calls' does not allow",
                                rules.place_of_calls, program, names_of(extra)));
    }
    if (needs.writes && !rules.write) {
        const CallSet writing = needs.declared & ~calls_that(ANYCALL_READS);
        throw Error(fmt::format("{}: {} declares that it writes{}, and 'write' is false",
                                rules.place_of_write, program,
                                writing.any() ? ", with " + names_of(writing) : ""));
    }

    anycall_grant grant = {.calls = (needs.declared & rules.calls).to_ullong(),
                           .max_calls = rules.max_calls,
                           .max_pinned_bytes = rules.max_pinned_bytes,
                           .max_time_ms = rules.max_time_ms};
    if (needs.writes) grant.flags |= ANYCALL_GRANT_WRITE;
    if (rules.users || rules.groups) grant.flags |= ANYCALL_GRANT_LISTED;
    grant.user_count = copy_ids(rules.users, grant.users);
    grant.group_count = copy_ids(rules.groups, grant.groups);
    return grant;
}

}  // namespace ac::admin
