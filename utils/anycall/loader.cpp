#include "utils/anycall/loader.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <sys/ioctl.h>

#include <charconv>
#include <cstring>
#include <memory>
#include <span>

#include "common/cli/options.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "utils/anycall/verifier_log.h"

namespace ac::admin {
namespace {

using Object = std::unique_ptr<bpf_object, decltype(&bpf_object__close)>;

// libbpf's warnings, which include the verifier's log. Its callback takes no argument of ours.
std::string library_log;

int collect_warning(libbpf_print_level level, const char* format, va_list arguments) {
    char* text = nullptr;
    if (level == LIBBPF_WARN && vasprintf(&text, format, arguments) >= 0) {
        library_log += text;
        free(text);
    }
    return 0;
}

// AC_PROGRAM names its function NAME_0xHASH.
anycall_program_id id_of(std::string_view function) {
    const size_t split = function.rfind("_0x");
    uint64_t hash = 0;
    if (split >= ANYCALL_NAME_SIZE ||
        std::from_chars(function.begin() + split + 3, function.end(), hash, 16).ptr !=
            function.end()) {
        throw Error(quote_name(function) + " was not defined with AC_PROGRAM");
    }
    return program_id(function.substr(0, split), hash);
}

// Runs hold no RCU lock and no CPU. Other helpers and kfuncs may count on either. This reads the
// symbol table, because libbpf erases the names of external functions from the BTF that it shows.
CallSet calls_referred_to(Elf* elf, Elf_Scn* table, const GElf_Shdr& header) {
    constexpr std::string_view prefix = "anycall_";
    CallSet calls;
    Elf_Data* symbols = elf_getdata(table, nullptr);
    GElf_Sym symbol{};
    for (int index = 1; gelf_getsym(symbols, index, &symbol) != nullptr; index++) {
        const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF || name == nullptr) continue;
        if (!std::string_view(name).starts_with(prefix)) {
            throw Error("it refers to " + quote_name(name) +
                        ", which is not the module's\n"
                        "  hint: a program has no libc and no other file; define it in the source, "
                        "or use anycall-cc, which has the common mem* and str* functions");
        }
        std::string_view rest = name + prefix.size();
        for (const std::string_view form : {"fused_", "regular_"}) {
            if (rest.starts_with(form)) rest.remove_prefix(form.size());
        }
        if (const auto call = call_named(rest)) calls.set(*call);
    }
    return calls;
}

// AC_READS_WITH and AC_WRITES_WITH leave "reads: a, b" or "writes: a, b".
void read_declaration(const Elf_Data* data, Needs& needs) {
    std::string text;
    if (data != nullptr && data->d_buf != nullptr) {
        text.assign(static_cast<const char*>(data->d_buf), data->d_size);
    }
    std::erase_if(text, [](char c) { return c == ' ' || c == 0; });
    needs.writes = text.starts_with("writes:");
    if (!needs.writes && !text.starts_with("reads:")) throw Error("its declaration is damaged");
    text.erase(0, text.find(':') + 1);
    if (text.empty()) return;
    for (const std::string_view name : split_at_commas(text)) {
        const auto call = call_named(name);
        if (!call) throw Error("it declares " + quote_name(name) + ", which is not a kernel call");
        needs.declared.set(*call);
    }
}

std::string declaration_for(const CallSet& calls) {
    std::string names = names_of(calls);
    std::erase(names, '\'');
    const bool writes = (calls & calls_that(ANYCALL_WRITES)).any();
    return fmt::format("AC_{}_WITH({})", writes ? "WRITES" : "READS", names);
}

// Returns whether it has a declaration. What is no eBPF object has nothing.
bool read_sections(std::string bytes, Needs& needs) {
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(bytes.data(), bytes.size()),
                                                       elf_end);
    GElf_Ehdr file{};
    if (gelf_getehdr(elf.get(), &file) == nullptr || file.e_machine != EM_BPF) return false;
    size_t names = 0;
    elf_getshdrstrndx(elf.get(), &names);
    bool declares = false;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
        GElf_Shdr header{};
        if (gelf_getshdr(section, &header) == nullptr) continue;
        const char* name = elf_strptr(elf.get(), names, header.sh_name);
        if (header.sh_type == SHT_SYMTAB) {
            needs.referred |= calls_referred_to(elf.get(), section, header);
        } else if (name != nullptr && name == std::string_view("anycall_needs")) {
            read_declaration(elf_getdata(section, nullptr), needs);
            declares = true;
        }
    }
    return declares;
}

void check_declaration(bool declares, const Needs& needs) {
    if (!declares) {
        throw Error("it declares no calls; add " + declaration_for(needs.referred) +
                    " to its source, before AC_PROGRAM");
    }
    if (const CallSet extra = needs.referred & ~needs.declared; extra.any()) {
        throw Error("it refers to " + names_of(extra) + ", which it does not declare");
    }
    if (const CallSet writing = needs.declared & calls_that(ANYCALL_WRITES);
        writing.any() && !needs.writes) {
        throw Error("it declares that it only reads, but also " + names_of(writing));
    }
}

// After loading, when the instructions include those of every function that the program calls.
void check_calls(const bpf_program* program) {
    for (const bpf_insn& one :
         std::span(bpf_program__insns(program), bpf_program__insn_cnt(program))) {
        if (one.code != (BPF_JMP | BPF_CALL)) continue;
        if (one.src_reg == 0 && one.imm != BPF_FUNC_loop) {
            throw Error(fmt::format("it calls helper {}, and only bpf_loop is allowed", one.imm));
        }
        // An offset of 0 means the kernel's own BTF.
        if (one.src_reg == BPF_PSEUDO_KFUNC_CALL && one.off == 0) {
            throw Error("it calls a kfunc that is not the module's");
        }
    }
}

Object open_object(std::string_view bytes) {
    Object object(bpf_object__open_mem(bytes.data(), bytes.size(), nullptr), bpf_object__close);
    if (!object) throw Error("it is not an eBPF object" + tail_of(library_log));
    return object;
}

std::pair<Object, Needs> open_with_needs(std::string_view bytes) {
    // First, because libbpf takes an object with an unresolved name for a damaged one.
    Needs needs{};
    const bool declares = read_sections(std::string(bytes), needs);
    Object object = open_object(bytes);
    bpf_program* program = bpf_object__next_program(object.get(), nullptr);
    if (program == nullptr || bpf_object__next_program(object.get(), program) != nullptr) {
        throw Error("an object must hold exactly one program");
    }
    needs.id = id_of(bpf_program__name(program));
    if (bpf_program__type(program) != BPF_PROG_TYPE_SYSCALL) {
        throw Error("its program is not of the type syscall");
    }
    check_declaration(declares, needs);
    return {std::move(object), needs};
}

bool has_verifier_log() { return library_log.find("PROG LOAD LOG") != std::string::npos; }

Verified verify_object(std::string_view bytes) {
    const auto [object, needs] = open_with_needs(bytes);
    if (const int result = bpf_object__load(object.get()); result != 0) {
        throw Error(has_verifier_log()
                        ? explain_rejection(library_log)
                        : with_cause("libbpf failed", -result) + tail_of(library_log));
    }
    const bpf_program* program = bpf_object__next_program(object.get(), nullptr);
    check_calls(program);
    return {needs.id, UniqueFd(fcntl(bpf_program__fd(program), F_DUPFD_CLOEXEC, 0))};
}

auto blaming(std::string_view origin, const auto& work) {
    library_log.clear();
    libbpf_set_print(collect_warning);
    try {
        return work();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot load {}: {}", origin, error.what()));
    }
}

// 0, or the errno.
int try_install(const Device& device, std::span<const anycall_entry> entries) {
    const anycall_install request = {reinterpret_cast<uintptr_t>(entries.data()),
                                     static_cast<uint32_t>(entries.size())};
    return ioctl(device.fd(), ANYCALL_INSTALL, &request) == 0 ? 0 : errno;
}

// Where the object at the start of BYTES ends. All of them if its header does not tell.
size_t object_size(std::string_view bytes) {
    Elf64_Ehdr header{};
    if (bytes.size() < sizeof header || !bytes.starts_with(ELFMAG)) return bytes.size();
    memcpy(&header, bytes.data(), sizeof header);
    if (header.e_shoff < sizeof header || header.e_shoff > bytes.size()) return bytes.size();
    size_t end = header.e_shoff + size_t{header.e_shnum} * header.e_shentsize;
    // Tools such as bpftool and objcopy may put sections after the table.
    for (size_t at = header.e_shoff, left = header.e_shnum;
         left > 0 && at + sizeof(Elf64_Shdr) <= bytes.size(); left--, at += header.e_shentsize) {
        Elf64_Shdr section{};
        memcpy(&section, &bytes[at], sizeof section);
        if (section.sh_type != SHT_NOBITS) {
            end = std::max<size_t>(end, section.sh_offset + section.sh_size);
        }
    }
    return std::min(end, bytes.size());
}

std::vector<std::string_view> objects_in(std::string_view file) {
    constexpr size_t alignment = 8;
    std::vector<std::string_view> objects;
    for (size_t start = 0; start != std::string_view::npos;) {
        const size_t end = start + object_size(file.substr(start));
        objects.push_back(file.substr(start, end - start));
        start = file.find_first_not_of('\0', end);
        if (start != std::string_view::npos && start % alignment != 0) {
            throw Error(fmt::format("the bytes at offset {} belong to no eBPF object", start));
        }
    }
    return objects;
}

}  // namespace

std::vector<std::string_view> split_objects(std::string_view file, std::string_view origin) {
    return blaming(origin, [&] { return objects_in(file); });
}

Needs inspect(std::string_view object, std::string_view origin) {
    return blaming(origin, [&] { return open_with_needs(object).second; });
}

Verified verify(std::string_view object, std::string_view origin) {
    return blaming(origin, [&] { return verify_object(object); });
}

bool verifier_rejects(std::string_view object) {
    return blaming("a test of the verifier", [&] {
        return bpf_object__load(open_object(object).get()) == -EACCES && has_verifier_log();
    });
}

void install(const Device& device, std::span<const anycall_entry> entries) {
    const int error = try_install(device, entries);
    if (error == 0) return;
    const bool one = entries.size() == 1;
    const std::string what =
        "cannot register " + (one ? quote_name(entries[0].program.id.name) : "the programs");
    if (error != EACCES) throw Error(with_cause(what, error));
    throw Error(what + (one ? ": it" : ": one") +
                " has a map that can change, or reaches past its context");
}

void unregister_program(const Device& device, const anycall_program_id& id) {
    const anycall_entry removal = {{.id = id, .program_fd = -1}};
    if (const int error = try_install(device, {&removal, 1})) {
        throw Error(with_cause("cannot unregister " + quote_name(id.name), error));
    }
}

}  // namespace ac::admin
