#pragma once

#include <fmt/format.h>

#include <rowlens/core/error.hpp>
#include <rowlens/core/limits.hpp>

namespace rowlens::detail {

ROWLENS_OUTLINE ROWLENS_DECL void require_in_range(const limits& given) {
    if (given.max_depth < 1 || given.max_depth > greatest_max_depth) {
        throw error{errc::usage, fmt::format("the limit on depth must be from 1 to {}", greatest_max_depth)};
    }
    if (given.max_record_bytes < 1 || given.max_record_bytes > greatest_max_record_bytes) {
        throw error{errc::usage,
                    fmt::format("the limit on a record's size must be from 1 to {} bytes", greatest_max_record_bytes)};
    }
}

}  // namespace rowlens::detail
