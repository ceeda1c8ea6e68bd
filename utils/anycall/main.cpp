// The administrator's command.
#include "common/cli/main.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/cli/options.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "common/io/output.h"
#include "utils/anycall/loader.h"
#include "utils/anycall/module.h"
#include "utils/anycall/status.h"

namespace ac::admin {
namespace {

constexpr About about = {
    .name = "anycall",
    .usage = "COMMAND [OPTION]...",
    .summary = R"(Turn the tools' anycall mode on and off.

  status            say which mode auto takes for you, why, and how to get a better one
  load [OBJECT]...  load the module, and register the tools' programs or the given eBPF objects
  unload            unregister every program and remove the module)",
    .details = "load and unload need root. Exit status is 0, or 1 after an error.\n",
};

void require_root(std::string_view command) {
    if (geteuid() != 0) throw Error(quote_value(command) + " needs root");
}

// Verifies everything before it registers anything.
void load(const std::string& module, std::span<const std::string_view> files) {
    std::vector<std::string> objects;
    for (const std::string_view file : files) {
        const UniqueFd fd(open(std::string(file).c_str(), O_RDONLY | O_CLOEXEC));
        const int error = fd ? read_all(fd.get(), objects.emplace_back()) : errno;
        if (error != 0) throw Error(with_cause("cannot read " + quote_name(file), error));
    }
    if (!module_is_loaded()) insert_module(module);

    std::vector<Verified> programs;
    programs.reserve(files.size());
    for (size_t index = 0; index < files.size(); index++) {
        programs.push_back(verify(objects[index], quote_name(files[index])));
    }
    if (files.empty()) {
        for (const std::string_view object : embedded_objects()) {
            programs.push_back(verify(object, "a built-in program"));
        }
    }
    const Device device;
    for (const Verified& program : programs) register_program(device, program);
}

void unload() {
    if (!module_is_loaded()) return;
    {
        const Device device;
        for (const anycall_program_id& id : device.programs()) unregister_program(device, id);
    }
    remove_module();
}

int administer(std::span<char*> arguments) {
    std::string module;
    Options options(about);
    options.value("--module", "FILE",
                  "the module for load (default: the one built with this command, or modprobe's)",
                  [&](const Given& given) { module = given.value; });
    const std::vector<std::string_view> words = options.parse(arguments);
    if (words.empty()) throw UsageError("no command: give status, load or unload");

    const std::string_view command = words[0];
    if (command != "load" && command != "unload" && command != "status") {
        throw UsageError("unknown command " + quote_value(command));
    }
    if (command != "load" && words.size() > 1) {
        throw UsageError("extra operand " + quote_value(words[1]));
    }
    if (command == "status") {
        Output output;
        output.write(status_text());
        output.finish();
        return 0;
    }
    require_root(command);
    if (command == "load") {
        load(module, std::span(words).subspan(1));
    } else {
        unload();
    }
    return 0;
}

}  // namespace
}  // namespace ac::admin

int main(int argc, char** argv) { return ac::run_main(argc, argv, 1, ac::admin::administer); }
