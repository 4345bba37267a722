#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <rowlens/json/detail/index/token.hpp>

// A way to find a byte's entry of `byte_classes` with look-ups in tables of only 16 entries, which is all that AVX2
// has.
//
// A byte's row is its high nibble, and its column the low one. The byte is hashed so that no two classes share a hash,
// and a last look-up gives the class of the hash. A look-up takes the low nibble of its index, and gives zero for an
// index from 0x80 up. So there are 17 hashes, for 14 classes.
namespace rowlens::json::detail::class_hash {

using table = std::array<std::uint8_t, 16>;

// These three were found by simulated annealing. Any others that pass the assertion below would do.
inline constexpr table start_by_row{0xA1, 0xBE, 0x24, 0x44, 0x13, 0x23, 0x13, 0x28,
                                    0x15, 0x15, 0x15, 0x15, 0x15, 0x15, 0x15, 0x15};
inline constexpr table mask_by_row{0x24, 0x05, 0x2B, 0x58, 0x3D, 0x47, 0x3D, 0xE3,
                                   0x92, 0x92, 0x92, 0x92, 0x92, 0x92, 0x92, 0x92};
inline constexpr table step_by_column{0xD1, 0xDF, 0x5E, 0xDF, 0xDF, 0xDF, 0xDF, 0xDF,
                                      0xDF, 0xF6, 0xE6, 0x3A, 0x1D, 0x2C, 0x29, 0x1F};

constexpr std::uint8_t look_up(const table& in, std::size_t index) noexcept {
    return index < 0x80 ? in[index % 16] : std::uint8_t{0};
}

/// The subtraction stops at zero.
constexpr std::size_t hash_of(std::size_t byte) noexcept {
    const int step = mask_by_row[byte / 16] & look_up(step_by_column, byte);
    return static_cast<std::size_t>(std::max(start_by_row[byte / 16] - step, 0));
}

/// This class has the hashes that look up zero. The last table has each class XORed with it.
inline constexpr std::uint8_t class_of_zero = byte_class::control;

inline constexpr table class_by_hash = [] {
    table classes{};
    for (std::size_t byte = 0; byte < byte_classes.size(); ++byte) {
        if (hash_of(byte) < 0x80) classes[hash_of(byte) % 16] = byte_classes[byte] ^ class_of_zero;
    }
    return classes;
}();

static_assert([] {
    bool is_right = true;
    for (std::size_t byte = 0; byte < byte_classes.size(); ++byte) {
        is_right = is_right && (look_up(class_by_hash, hash_of(byte)) ^ class_of_zero) == byte_classes[byte];
    }
    return is_right;
}());

}  // namespace rowlens::json::detail::class_hash
