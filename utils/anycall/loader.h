// Takes eBPF objects through the verifier and into the module's table.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "utils/anycall/calls.h"
#include "utils/anycall/device.h"

namespace ac::admin {

// The objects of this build's programs.
std::vector<std::string_view> embedded_objects();
// That of a program which no verifier should accept.
std::string_view unsafe_loop_object();

// The objects in a file. Each starts at a multiple of 8 bytes, after zero padding, and ends with
// its section headers. There is always one at least: a damaged one is left for `inspect` to refuse.
std::vector<std::string_view> split_objects(std::string_view file, std::string_view origin);

// A program that the kernel has verified.
struct Verified {
    anycall_program_id id;
    UniqueFd fd;
};

// What an object file says of its program.
struct Needs {
    anycall_program_id id;
    CallSet referred;
    CallSet declared;
    bool writes;
};

// ORIGIN names the object in errors. Both throw Error for a program that has no declaration, or
// goes beyond it. The first needs neither root nor the module; the second quotes the verifier's
// log.
Needs inspect(std::string_view object, std::string_view origin);
Verified verify(std::string_view object, std::string_view origin);

// Whether the verifier itself turns the object down. Any other failure is no such answer.
bool verifier_rejects(std::string_view object);

// Registers or removes all in one step, or throws Error and changes nothing.
void install(const Device& device, std::span<const anycall_entry> entries);
void unregister_program(const Device& device, const anycall_program_id& id);

}  // namespace ac::admin
