// anycall-cc: runs clang with the plugin, and after a link, writes the program's eBPF objects
// beside it.
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include "utils/anycall-cc/objects_section.h"

namespace ac::cc {
namespace {

using Words = std::vector<llvm::StringRef>;

constexpr char help[] = R"(Usage: anycall-cc [CC-ARGUMENT]...
  or:  anycall-cc --extract PROGRAM
  or:  anycall-cc --instead-of COMPILER [CC-ARGUMENT]...
Compile C as cc does, and make an AnyCall of each function marked ANYCALL_REGION.

A link also writes PROGRAM.bpf.o. After 'anycall load PROGRAM.bpf.o' the marked
functions run in the kernel. Until then they run natively, with the same results.

  --extract PROGRAM      write PROGRAM.bpf.o for a program that something else linked
  --instead-of COMPILER  ignore COMPILER, so that a build system can use this as a launcher

Every other argument is clang's. The manual's regions.md says what a marked function may contain.
)";

int fail(const llvm::Twine& message) {
    llvm::errs() << "anycall-cc: " << message << "\n";
    return 1;
}

llvm::Error extract(llvm::StringRef program) {
    auto file = llvm::object::ObjectFile::createObjectFile(program);
    if (!file) return llvm::createFileError(program, file.takeError());
    for (const llvm::object::SectionRef section : file->getBinary()->sections()) {
        if (llvm::expectedToOptional(section.getName()) != objects_section) continue;
        llvm::Expected<llvm::StringRef> objects = section.getContents();
        if (!objects) return llvm::createFileError(program, objects.takeError());
        return llvm::writeToOutput((program + ".bpf.o").str(), [&](llvm::raw_ostream& stream) {
            stream << *objects;
            return llvm::Error::success();
        });
    }
    return llvm::Error::success();
}

int write_objects(llvm::StringRef program) {
    llvm::Error error = extract(program);
    return error ? fail(llvm::toString(std::move(error))) : 0;
}

bool stops_before_link(llvm::StringRef word) {
    return llvm::is_contained({"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-emit-ast",
                               "--analyze", "-###", "--version", "-Wl,--version"},
                              word) ||
           word.starts_with("-print-") || word.starts_with("-dump") || word.ends_with("c-header");
}

bool takes_next_word(llvm::StringRef word) {
    return llvm::is_contained(
               {"-D", "-U", "-I", "-L", "-x", "-MF", "-MT", "-MQ", "-include", "-imacros",
                "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target", "-mllvm"},
               word) ||
           word.starts_with("-X");
}

// The file that the command links, if it links one.
std::optional<llvm::StringRef> linked_file(llvm::ArrayRef<const char*> arguments) {
    llvm::StringRef output = "a.out";
    bool has_input = false;
    for (size_t index = 0; index < arguments.size(); index++) {
        llvm::StringRef word = arguments[index];
        if (stops_before_link(word)) return std::nullopt;
        const bool has_next = index + 1 < arguments.size();
        if (has_next && (word == "-o" || word == "--output")) {
            output = arguments[++index];
        } else if (has_next && takes_next_word(word)) {
            if (stops_before_link(arguments[++index]) && word == "-x") return std::nullopt;
        } else if (word.consume_front("--output=") || word.consume_front("-o")) {
            output = word;
        } else if (word == "-" || word.starts_with("-l") ||
                   (!word.starts_with("-") && !word.ends_with(".h"))) {
            has_input = true;
        }
    }
    return has_input ? std::optional(output) : std::nullopt;
}

int compile(llvm::ArrayRef<const char*> arguments) {
    llvm::BumpPtrAllocator allocator;
    llvm::SmallVector<const char*> expanded(arguments);
    llvm::cl::ExpansionContext files(allocator, llvm::cl::TokenizeGNUCommandLine);
    if (llvm::Error error = files.expandResponseFiles(expanded))
        return fail(llvm::toString(std::move(error)));
    const std::optional<llvm::StringRef> program = linked_file(expanded);

    const std::string self = llvm::sys::fs::getMainExecutable("", nullptr);
    const std::string home =
        (llvm::sys::path::parent_path(llvm::sys::path::parent_path(self)) + "/lib/anycall-cc")
            .str();
    const std::string plugin = "-fpass-plugin=" + home + "/plugin.so";
    const std::string headers = "-isystem" + home + "/include";
    const std::string libraries = "-L" + home + "/lib";
    // No pass has that name. Asking for remarks makes clang keep source lines, even without -g.
    Words words = {
        ANYCALL_CC_CLANG,   "--start-no-unused-arguments", plugin, headers, "-D__ANYCALL_CC__",
        "-Rpass=^anycall$", "--end-no-unused-arguments"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    if (program) words.insert(words.end(), {libraries, "-lanycall", "-pthread"});

    std::string error;
    const int status = llvm::sys::ExecuteAndWait(words[0], words, {}, {}, 0, 0, &error);
    if (status < 0) return fail(words[0] + ": " + error);
    return status == 0 && program && llvm::sys::fs::is_regular_file(*program)
               ? write_objects(*program)
               : status;
}

int run(llvm::ArrayRef<const char*> arguments) {
    const llvm::StringRef first = arguments.empty() ? "" : arguments[0];
    if (first == "--help") {
        llvm::outs() << help;
        return 0;
    }
    if (first == "--extract") {
        return arguments.size() == 2 ? write_objects(arguments[1])
                                     : fail("--extract takes one program");
    }
    if (first != "--instead-of") return compile(arguments);
    return arguments.size() >= 2 ? compile(arguments.drop_front(2))
                                 : fail("--instead-of takes a compiler");
}

}  // namespace
}  // namespace ac::cc

int main(int argc, char** argv) {
    return ac::cc::run(std::vector<const char*>(argv + 1, argv + argc));
}
