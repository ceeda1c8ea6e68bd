// Finds each operand's destination, and copies one after another.
#include "utils/cpx/operands.h"

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "utils/cpx/backup.h"
#include "utils/cpx/parents.h"
#include "utils/cpx/tree.h"

namespace ac::cpx {
namespace {

struct Target {
    std::string path;
    UniqueFd directory;  // if the sources go into it
};

// Takes it off the operands.
Target take_target(Settings& settings) {
    std::vector<std::string_view>& operands = settings.operands;
    const bool is_named = settings.target_directory != nullptr;
    if (operands.empty()) throw UsageError("missing file operand");
    if (operands.size() == 1 && !is_named) {
        throw UsageError("missing destination file operand after " + quote_name(operands[0]));
    }
    if (settings.no_target_directory && is_named) {
        throw Error("cannot combine --target-directory (-t) and --no-target-directory (-T)");
    }
    if (settings.no_target_directory && operands.size() > 2) {
        throw UsageError("extra operand " + quote_name(operands[2]));
    }

    Target target = {std::string(is_named ? settings.target_directory : operands.back())};
    if (!is_named) operands.pop_back();
    if (!settings.no_target_directory) {
        target.directory.reset(open(target.path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
        if (const int error = errno; !target.directory && (is_named || operands.size() > 1)) {
            throw Error(with_cause(
                (is_named ? "target directory " : "target ") + quote_name(target.path), error));
        }
    }
    if (settings.parents && !target.directory) {
        throw UsageError("with --parents, the destination must be a directory");
    }
    return target;
}

Copy copy_into(const Settings& settings, const Target& target, std::string_view source) {
    if (settings.strip_trailing_slashes) source = without_trailing_slashes(source);
    std::string_view name = without_trailing_slashes(source);
    if (!settings.parents && name != "/") name = fs::last_component(name);
    if (!settings.parents && name == "..") name = ".";
    if (!settings.parents && name == "/") name = "";
    const std::string path = path_in(target.path, name);
    name.remove_prefix(std::min(name.find_first_not_of('/'), name.size()));
    return {.from = Location::at(std::string(source)),
            .to = {target.directory.get(), name.empty() ? "." : std::string(name), nullptr, path},
            .is_new = false};
}

// `cp --force --backup FILE FILE` copies the file to its backup's name.
Copy copy_onto(Settings& settings, const Target& target) {
    Copy copy = {.from = Location::at(std::string(settings.operands[0])),
                 .to = Location::at(target.path),
                 .is_new = false};
    Stat status{};
    if (settings.force && settings.backup != Backup::none && copy.from.name == copy.to.name &&
        copy.to.stat(status, true) && S_ISREG(status.st_mode)) {
        copy.to = backup_location(settings, copy.to);
        settings.backup = Backup::none;
    }
    return copy;
}

}  // namespace

bool copy_operands(Settings settings) {
    const Target target = take_target(settings);
    Engine engine(settings.run, {&copy_backends, &fs::walk_backends});
    Report report(settings);
    Copier copier(settings, report);
    std::optional<TreeCopier> trees;

    for (const std::string_view source : settings.operands) {
        Copy copy =
            target.directory ? copy_into(settings, target, source) : copy_onto(settings, target);
        Parents parents(settings, report);
        if (settings.parents && !parents.make(copy)) continue;
        copier.start_operand(copy, settings.operands.size() > 1);
        if (copier.stat_source(copy)) {
            if (!S_ISDIR(copy.source.st_mode)) {
                copier.copy_file(copy, nullptr);
            } else {
                if (!trees) trees.emplace(settings, report, copier, engine);
                trees->copy(std::move(copy));
            }
        }
        parents.finish();
    }
    trees.reset();
    const bool ok = report.finish();
    engine.report(report.files());
    return ok;
}

}  // namespace ac::cpx
