#include "utils/anycall/device.h"

#include <sys/ioctl.h>

namespace ac {
namespace {

void require(bool success, const ac_obstacle& obstacle) {
    if (!success) throw Unavailable(kernel_obstacle(obstacle));
}

}  // namespace

anycall_program_id program_id(std::string_view name, uint64_t hash) {
    anycall_program_id id{.hash = hash};
    name.copy(id.name, sizeof id.name);
    return id;
}

Device::Device() {
    ac_obstacle obstacle;
    fd_ = UniqueFd(ac_device_open(&obstacle));
    require(fd() >= 0, obstacle);
}

anycall_info Device::info() const {
    anycall_info info{};
    ac_obstacle obstacle;
    require(ac_device_info(fd(), &info, &obstacle), obstacle);
    return info;
}

std::vector<anycall_program_id> Device::programs() const {
    std::vector<anycall_program_id> found;
    for (anycall_list list{}; ioctl(fd(), ANYCALL_LIST, &list) == 0; list.index++) {
        found.push_back(list.id);
    }
    return found;
}

uint32_t Device::pin(const Window& window, const ac_program* program) const {
    ac_obstacle obstacle;
    const uint32_t number = ac_device_pin(fd(), window.data(), window.size(), program, &obstacle);
    require(number != 0, obstacle);
    return number;
}

ac_status Device::run(const ac_program& program, uint32_t window, Counts& counts) const {
    ac_obstacle obstacle;
    const int status = ac_device_run(fd(), &program, window, &counts, &obstacle);
    require(status >= 0, obstacle);
    return static_cast<ac_status>(status);
}

}  // namespace ac
