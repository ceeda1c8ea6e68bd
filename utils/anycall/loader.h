// Takes eBPF objects through the verifier and into the module's table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/run/device.h"

namespace ac::admin {

// The objects of this build's programs.
std::vector<std::string_view> embedded_objects();

// A program that the kernel has verified.
struct Verified {
    anycall_program_id id;
    UniqueFd fd;
};

// ORIGIN names the object in errors. Throws Error, with the verifier's log if that refused it.
Verified verify(std::string_view object, std::string_view origin);

void register_program(const Device& device, const Verified& program);
void unregister_program(const Device& device, const anycall_program_id& id);

}  // namespace ac::admin
