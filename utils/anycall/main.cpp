// The administrator's command.
#include "common/cli/main.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/cli/options.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "common/io/output.h"
#include "utils/anycall/advise.h"
#include "utils/anycall/load_record.h"
#include "utils/anycall/loader.h"
#include "utils/anycall/man_page.h"
#include "utils/anycall/module.h"
#include "utils/anycall/policy.h"
#include "utils/anycall/status.h"
#include "utils/anycall/trace.h"

namespace ac::admin {
namespace {

constexpr About about = {
    .name = "anycall",
    .usage = "COMMAND [OPTION]...",
    .summary = R"(Turn the tools' anycall mode on and off, confine it and watch it.

  status            say which mode auto takes for you, why, and how to get a better one
  load [OBJECT]...  load the module, and register the tools' programs or the given eBPF objects
  unload            unregister every program and remove the module
  policy check FILE [OBJECT]...
                    say whether load would accept the policy, and what it would grant
  stats             show each program's runs, calls, transitions saved, refusals and pins
  trace -- COMMAND [ARGUMENT]...
                    run COMMAND, and print its kernel calls as strace would
  advise -- COMMAND [ARGUMENT]...
                    run COMMAND under strace, and say whether an AnyCall would help it)",
    .details =
        "load, unload and trace need root. Exit status is 0, or 1 after an error; trace and "
        "advise\n"
        "pass on that of COMMAND.\n",
    .commands = "status load unload policy stats trace advise",
    .manual = man_page_text,
};

using Words = std::span<const std::string_view>;

struct Settings {
    std::string module;
    std::optional<std::string> policy;
    std::string output;
    std::string graph;
};

// A program to be registered, or to be removed if it has no grant.
struct Candidate {
    std::string object;
    std::string origin;
    Needs needs;
    std::optional<anycall_grant> grant;
};

void require_root(std::string_view command) {
    if (geteuid() != 0) throw Error(quote_value(command) + " needs root");
}

std::string content_of(std::string_view file) {
    std::string content;
    const UniqueFd fd(open(std::string(file).c_str(), O_RDONLY | O_CLOEXEC));
    const int error = fd ? read_all(fd.get(), content) : errno;
    if (error != 0) throw Error(with_cause("cannot read " + quote_name(file), error));
    return content;
}

// The programs in FILES, or else the built-in ones, with what the policy grants them.
std::vector<Candidate> judge(Words files, const std::optional<std::string>& policy_file) {
    std::vector<Candidate> candidates;
    std::vector<std::string> known;
    const auto add = [&](std::string_view object, const std::string& origin) {
        candidates.push_back({std::string(object), origin, inspect(object, origin)});
        known.emplace_back(candidates.back().needs.id.name);
    };
    for (const std::string_view object : embedded_objects()) add(object, "a built-in program");
    if (!files.empty()) candidates.clear();
    for (const std::string_view file : files) {
        const std::string content = content_of(file);
        const std::vector<std::string_view> objects = split_objects(content, quote_name(file));
        for (size_t index = 0; index < objects.size(); index++) {
            const std::string part = "object " + std::to_string(index + 1) + " of ";
            add(objects[index], (objects.size() > 1 ? part : "") + quote_name(file));
        }
    }

    const Policy policy =
        policy_file ? Policy(content_of(*policy_file), *policy_file, known) : Policy();
    for (Candidate& candidate : candidates)
        candidate.grant = policy.grant_for(candidate.needs, files.empty());
    return candidates;
}

// Only a file that is surely absent means no policy: a dangling link is an error.
std::optional<std::string> installed_policy() {
    struct stat status{};
    if (lstat(default_policy_path, &status) != 0 && errno == ENOENT) return std::nullopt;
    return default_policy_path;
}

// A flawed verifier cannot vouch for a program. The built-in ones pass a sound one in our tests.
void check_verifier(const std::vector<Candidate>& candidates) {
    const bool is_flawed = !verifier_rejects(unsafe_loop_object());
    record_verifier(is_flawed);
    if (!is_flawed) return;
    const std::vector<std::string_view> built_in = embedded_objects();
    for (const Candidate& candidate : candidates) {
        if (!candidate.grant || std::ranges::count(built_in, candidate.object) > 0) continue;
        throw Error("cannot load " + candidate.origin + ": " + verifier_flaw);
    }
}

// Judges everything before it touches the kernel, and verifies everything before it registers.
void load(const Settings& settings, Words files) {
    const std::vector<Candidate> candidates =
        judge(files, settings.policy ? settings.policy : installed_policy());
    if (!ac_module_is_loaded()) insert_module(settings.module);
    check_verifier(candidates);

    std::vector<UniqueFd> programs;
    std::vector<anycall_entry> entries;
    for (const auto& [object, origin, needs, grant] : candidates) {
        programs.push_back(grant ? verify(object, origin).fd : UniqueFd());
        entries.push_back({{needs.id, programs.back().get()}, grant.value_or(anycall_grant{})});
    }
    install(Device(), entries);
}

void load_built_in(const Settings& settings) {
    try {
        load(settings, {});
        forget_load_failure();
    } catch (const std::exception& error) {
        record_load_failure(error.what());
        throw;
    }
}

std::string grants_text(const std::vector<Candidate>& candidates) {
    std::string text;
    for (const auto& [object, origin, needs, grant] : candidates) {
        text += quote_if_needed(needs.id.name) + ": ";
        if (!grant) {
            text += "disabled\n";
            continue;
        }
        const bool listed = (grant->flags & ANYCALL_GRANT_LISTED) != 0;
        text += std::string(listed ? "for the listed users and groups; " : "for everyone; ") +
                (needs.writes ? "writes" : "reads") + " with " +
                (grant->calls == 0 ? "no call" : names_of(grant->calls)) + "\n";
    }
    return text;
}

void unload() {
    forget_load_failure();
    record_verifier(false);
    if (!ac_module_is_loaded()) return;
    {
        const Device device;
        for (const anycall_program_id& id : device.programs()) unregister_program(device, id);
    }
    remove_module();
}

int print(std::string_view text) {
    Output output;
    output.write(text);
    output.finish();
    return 0;
}

int perform(std::string_view command, Words operands, const Settings& settings) {
    if (settings.policy && command != "load") throw UsageError("--policy is for load");
    if (!settings.graph.empty() && command != "advise") throw UsageError("--graph is for advise");
    if (command == "advise") {
        if (operands.empty()) throw UsageError("no command to advise on");
        return advise(operands, settings.output, settings.graph);
    }
    if (command == "policy") {
        if (operands.size() < 2 || operands[0] != "check") {
            throw UsageError("give 'policy check FILE'");
        }
        return print(grants_text(judge(operands.subspan(2), std::string(operands[1]))));
    }
    if (command == "trace") {
        if (operands.empty()) throw UsageError("no command to trace");
        require_root(command);
        return trace(operands, settings.output);
    }
    if (command == "load") {
        require_root(command);
        operands.empty() ? load_built_in(settings) : load(settings, operands);
        return 0;
    }
    if (command != "unload" && command != "status" && command != "stats") {
        throw UsageError("unknown command " + quote_value(command));
    }
    if (!operands.empty()) throw UsageError("extra operand " + quote_value(operands[0]));
    if (command != "unload") return print(command == "status" ? status_text() : stats_text());
    require_root(command);
    unload();
    return 0;
}

int administer(std::span<char*> arguments) {
    Settings settings;
    Options options(about);
    options.value(
        "--module", "FILE",
        "the module for load (default: the one built with this command, or the installed one)",
        [&](const ParsedOption& given) { settings.module = given.value; });
    options.value("--policy", "FILE",
                  "the policy for load (default: /etc/anycall/policy.toml; without that, only root "
                  "and the group anycall are admitted)",
                  [&](const ParsedOption& given) { settings.policy = given.value; });
    options.value("-o,--output", "FILE", "where trace or advise writes (default: standard error)",
                  [&](const ParsedOption& given) { settings.output = given.value; });
    options.value("--graph", "FILE", "where advise writes its graph of calls, for Graphviz",
                  [&](const ParsedOption& given) { settings.graph = given.value; });
    const std::vector<std::string_view> words = options.parse(arguments);
    if (words.empty()) {
        throw UsageError("no command: give status, load, unload, policy, stats, trace or advise");
    }
    return perform(words[0], Words(words).subspan(1), settings);
}

}  // namespace
}  // namespace ac::admin

int main(int argc, char** argv) { return ac::run_main(argc, argv, 1, ac::admin::administer); }
