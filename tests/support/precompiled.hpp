// Nearly every folder's tests include these, so the build parses them once. A test still includes what it uses, since
// `tools/dev mingw` and `tools/dev neon` compile without this file.

#include <filesystem>
#include <map>
#include <random>
#include <ranges>

#include <rowlens/rowlens.hpp>

#include "support/catch.hpp"
