#include "tests/bytecode/fixture.h"

#include <elf.h>

#include <algorithm>

#include "tests/support/command.h"

namespace ac::test {

Extension::Extension(const std::string& object, size_t window_size, const ac_grant& grant)
    : job_(ac_job_load(object.data(), object.size(), window_size, &grant, &obstacle_),
           ac_job_close) {}

std::string Extension::run() const {
    if (!job_) return refusal();
    return ac_job_run(job_.get()) ? "" : ac_job_obstacle(job_.get())->cause;
}

std::string compiled(const std::string& path) {
    return read_file(ANYCALL_BUILD_DIR "/tests/" + path + ".bpf.o");
}

std::string line_of(const std::string& name, const std::string& comment) {
    const std::string file = "tests/bytecode/programs/" + name + ".bpf.c";
    std::string source = read_file(ANYCALL_SOURCE_DIR "/" + file);
    source.erase(source.find("// " + comment + "\n"));
    return file + ":" + std::to_string(std::ranges::count(source, '\n') + 1) + ": ";
}

std::string object_of(const Code& code, const std::string& declaration) {
    using namespace std::string_literals;
    const auto bytes_of = [](const auto* items, size_t count) {
        return std::string(reinterpret_cast<const char*>(items), count * sizeof *items);
    };
    const std::string names = "\0syscall\0anycall_needs\0"s;
    std::vector<Elf64_Shdr> sections(1);
    std::string body;
    for (const auto& [name, data] : {std::pair{0U, names},
                                     {1U, bytes_of(code.data(), code.size())},
                                     {9U, declaration + '\0'}}) {
        sections.push_back({.sh_name = name,
                            .sh_type = SHT_PROGBITS,
                            .sh_offset = sizeof(Elf64_Ehdr) + body.size(),
                            .sh_size = data.size()});
        body += data;
    }
    const Elf64_Ehdr header = {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
                               .e_type = ET_REL,
                               .e_machine = EM_BPF,
                               .e_shoff = sizeof header + body.size(),
                               .e_shentsize = sizeof(Elf64_Shdr),
                               .e_shnum = 4,
                               .e_shstrndx = 1};
    return bytes_of(&header, 1) + body + bytes_of(sections.data(), sections.size());
}

}  // namespace ac::test
