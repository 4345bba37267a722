#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/memory/word.hpp>

// Strings are short, so these use the 16-byte vectors that every processor has, and can be inlined anywhere.
namespace rowlens::json::detail {

using byte_vector = unsigned char __attribute__((vector_size(16)));
using signed_byte_vector = signed char __attribute__((vector_size(16)));

ROWLENS_INLINE byte_vector load_bytes(const char* at) noexcept {
    byte_vector bytes;
    std::memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

ROWLENS_INLINE signed_byte_vector as_signed(byte_vector bytes) noexcept {
    return reinterpret_cast<signed_byte_vector>(bytes);
}

/// Returns a bit for each byte for which a comparison of vectors was true, the first byte's lowest.
template <class Comparison>
ROWLENS_INLINE unsigned marked_bits(Comparison marks) noexcept {
#ifdef __SSE2__
    using mask_bytes = char __attribute__((vector_size(16)));
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(reinterpret_cast<mask_bytes>(marks)));
#else
    // The top bit of byte i is bit 8i + 7. The factor's bit 49 - 7i moves it to bit 56 + i, and no two products meet.
    const auto gather = [](std::uint64_t word) {
        return (word & rowlens::detail::byte_high_bits) * 0x0002040810204081U >> 56U;
    };
    const auto words = reinterpret_cast<rowlens::detail::two_words>(marks);
    return static_cast<unsigned>(gather(words[0]) | gather(words[1]) << 8U);
#endif
}

/// Returns the position of the first byte for which a comparison of vectors was true, or 16.
template <class Comparison>
ROWLENS_INLINE std::size_t first_marked(Comparison marks) noexcept {
#ifdef __SSE2__
    return static_cast<unsigned>(std::countr_zero(marked_bits(marks) | 1U << 16U));
#else
    const auto words = reinterpret_cast<rowlens::detail::two_words>(marks);
    return static_cast<unsigned>(words[0] != 0 ? std::countr_zero(words[0]) : 64 + std::countr_zero(words[1])) / 8;
#endif
}

/// Marks each byte that is a quote, a backslash, a control character or not ASCII. As signed numbers, the bytes from
/// 0x80 on are negative, so one comparison finds them and the controls.
inline constexpr auto needs_care = [](signed_byte_vector bytes) {
    return (bytes < ' ') | (bytes == '"') | (bytes == '\\');
};

/// The first byte from `at` on that `needs_care`, or `end`.
ROWLENS_INLINE const char* plain_text_end(const char* at, const char* end) noexcept {
    for (; end - at >= 16; at += 16) {
        const std::size_t count = first_marked(needs_care(as_signed(load_bytes(at))));
        if (count != 16) return at + count;
    }
    while (at != end && static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\') ++at;
    return at;
}

}  // namespace rowlens::json::detail
