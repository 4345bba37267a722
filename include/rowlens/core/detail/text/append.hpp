#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <rowlens/core/detail/compiler.hpp>

namespace rowlens::detail {

/// Appends the parts of a message. A chain of `append` calls would be inlined, and take much longer to compile.
ROWLENS_OUTLINE inline void append_all(std::string& out, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) out += part;
}

}  // namespace rowlens::detail
