#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace rowlens::io {

/// The result is the same under any of these. New members are added at the end.
struct parallel_options {
    /// This is the number of threads, including the caller's, and is at most `most_threads`. 0 asks for one on each
    /// core.
    std::size_t threads = 0;
    /// This is the input that a thread takes at a time. Two or three pieces for each thread are in memory, with their
    /// results.
    std::size_t piece_bytes = std::size_t{512} << 10U;
};

inline constexpr std::size_t most_threads = 1024;

/// Bytes of a file. The range may reach past its end.
struct byte_range {
    std::uint64_t offset = 0;
    std::uint64_t length = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace rowlens::io
