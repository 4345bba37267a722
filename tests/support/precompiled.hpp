// Nearly every folder's tests include these, so the build parses them once. A test should still include what it uses,
// though only those that `tools/dev mingw` and `tools/dev neon` compile are checked for that.

#include <filesystem>
#include <map>
#include <random>
#include <ranges>

// The intrinsics must be parsed here; their header says why.
#include <rowlens/core/detail/kernels/x86.hpp>
#include <rowlens/rowlens.hpp>

#include "support/catch.hpp"
