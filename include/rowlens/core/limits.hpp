#pragma once

#include <cstddef>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/error.hpp>

namespace rowlens {

/// How much one record may ask of a reader. Past a limit, the record is refused with an error that names it.
struct limits {
    /// This limits the levels of nesting, where the record itself is level 1. It may be at most 10,000.
    std::size_t max_depth = 512;
    /// This limits the size of one record, or of one line where input is read by lines. It may be at most 512 MiB.
    std::size_t max_record_bytes = std::size_t{256} << 20U;
    /// This limits what declared entities and attribute defaults may add to one XML record.
    std::size_t max_entity_bytes = std::size_t{1} << 20U;
};

namespace detail {

/// This limits the nesting allowed in what is not data: types, XPaths, filters.
inline constexpr std::size_t max_nesting = 512;

/// Walks over a record recurse, so the depth must fit a thread's stack.
inline constexpr std::size_t greatest_max_depth = 10'000;

/// Offsets into a record are 32 bits wide, and a record rewritten as strict JSON can be six times as long.
inline constexpr std::size_t greatest_max_record_bytes = std::size_t{512} << 20U;

void require_in_range(const limits& given);

}  // namespace detail
}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/limits.ipp>
#endif
