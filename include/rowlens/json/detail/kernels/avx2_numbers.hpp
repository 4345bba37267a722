#pragma once

#if defined(__x86_64__)

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <rowlens/core/detail/kernels/x86.hpp>
#include <rowlens/core/detail/numbers/short_decimal.hpp>
#include <rowlens/json/detail/kernels/avx2.hpp>

namespace rowlens::json::detail {

/// This class does the work of `portable_numbers` with all of a number in one register, so that no branch depends on
/// its length.
class avx2_numbers {
public:
    [[ROWLENS_JSON_AVX2]] static bool scan_integer(const char* first, std::size_t size, std::uint64_t& value) noexcept {
        if (size > width) [[unlikely]] {
            return rowlens::detail::read_digits(first, size, value);
        }
        const __m128i digits = digits_before(first + size, size);
        value = value_of(digits);
        return size != 0 && are_digits(digits);
    }

    [[ROWLENS_JSON_AVX2]] static bool scan_decimal(const char* first, std::size_t size,
                                                   rowlens::detail::short_decimal& number) noexcept {
        if (size > width) return false;
        __m128i digits = digits_before(first + size, size);
        const auto points = static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(digits, _mm_set1_epi8('.' ^ '0'))));
        const auto point = static_cast<std::size_t>(std::countr_zero(points | 1U << width));
        digits = _mm_shuffle_epi8(digits, load(without_byte[point].data()));
        number.digits = value_of(digits);
        number.places = places_after[point];
        return are_digits(digits);  // A second point is still there, and is no digit.
    }

private:
    static constexpr std::size_t width = 16;

    /// Sixteen of these bytes, from the place `n` on, are a mask of the last `n`.
    static constexpr std::array<std::uint8_t, 2 * width> last_bytes = [] {
        std::array<std::uint8_t, 2 * width> bytes{};
        for (std::size_t at = width; at < bytes.size(); ++at) bytes[at] = 0xFF;
        return bytes;
    }();

    /// Each shuffle drops one byte, moves those before it one place on, and puts a zero first. The last drops none.
    static constexpr std::array<std::array<std::uint8_t, width>, width + 1> without_byte = [] {
        std::array<std::array<std::uint8_t, width>, width + 1> shuffles{};
        for (std::size_t dropped = 0; dropped <= width; ++dropped) {
            for (std::size_t at = 0; at < width; ++at) {
                // Place 0 wraps round to 0xFF, whose high bit makes the shuffle give zero.
                shuffles[dropped][at] = static_cast<std::uint8_t>(dropped < width && at <= dropped ? at - 1 : at);
            }
        }
        return shuffles;
    }();

    static constexpr std::array<std::uint8_t, width + 1> places_after{15, 14, 13, 12, 11, 10, 9, 8, 7,
                                                                      6,  5,  4,  3,  2,  1,  0, 0};

    [[ROWLENS_JSON_AVX2]] static __m128i load(const void* at) noexcept {
        return _mm_loadu_si128(static_cast<const __m128i*>(at));
    }

    /// Returns the values of the `size` digits before `end`, with zeros before them. Any other byte is above 9.
    [[ROWLENS_JSON_AVX2]] static __m128i digits_before(const char* end, std::size_t size) noexcept {
        return _mm_and_si128(_mm_xor_si128(load(end - width), _mm_set1_epi8('0')), load(&last_bytes[size]));
    }

    /// Adding 0x76, with saturation, sets the high bit of exactly the bytes above 9.
    [[ROWLENS_JSON_AVX2]] static bool are_digits(__m128i digits) noexcept {
        return _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76))) == 0;
    }

    /// Each multiply-add joins neighbours by their weights: digits into pairs, pairs into fours, and fours into eights.
    [[ROWLENS_JSON_AVX2]] static std::uint64_t value_of(__m128i digits) noexcept {
        const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(10 + (1 << 8)));
        const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(100 + (1 << 16)));
        const __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(10'000 + (1 << 16)));
        const auto both = static_cast<std::uint64_t>(_mm_cvtsi128_si64(eights));
        return (both & 0xFFFFFFFFU) * rowlens::detail::eight_digit_base + (both >> 32U);
    }
};

}  // namespace rowlens::json::detail

#endif
