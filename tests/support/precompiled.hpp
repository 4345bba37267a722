// Nearly every folder's tests include these, so the build parses them once. A test still includes what it uses, since
// `tools/dev mingw` and `tools/dev neon` compile without this file.

#include <filesystem>
#include <map>
#include <random>
#include <ranges>

// The intrinsics must be parsed here: after a precompiled header that has fmt, g++ 12 wrongly defines __OPTIMIZE__.
#include <rowlens/core/detail/kernels/x86.hpp>
#include <rowlens/rowlens.hpp>

#include "support/catch.hpp"
