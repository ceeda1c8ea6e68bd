#pragma once

namespace ac::cc {

// The plugin puts each region's eBPF object there, at a multiple of 8 bytes. The linker joins them,
// and the section as a whole is what `anycall load` takes.
inline constexpr char objects_section[] = "anycall_regions";

}  // namespace ac::cc
