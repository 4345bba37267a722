#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <version>

// libc++ has no `from_chars` for floating point before version 20.
#if !defined(__cpp_lib_to_chars) && __has_include(<fast_float/fast_float.h>)
#include <fast_float/fast_float.h>
#endif

#include <rowlens/core/detail/numbers/number.hpp>
#include <rowlens/core/detail/numbers/parse_float.hpp>
#include <rowlens/core/detail/text/ascii.hpp>

namespace rowlens::detail {

template <class T>
using float_bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// Rounds `mantissa` * 2^`exponent` to the nearest `T`, ties to even. Returns false on overflow.
template <class T>
bool round_binary(std::uint64_t mantissa, std::int64_t exponent, T& value) noexcept {
    using limits = std::numeric_limits<T>;
    value = 0;
    if (mantissa == 0) return true;
    const int zeros = std::countl_zero(mantissa);
    const std::int64_t top = exponent + 64 - zeros;  // The value is below 2^top, and at least half of that.
    if (top > limits::max_exponent) return false;
    // A subnormal has the least exponent, and loses a bit for each step that it lies below it.
    const std::int64_t scale = top < limits::min_exponent ? limits::min_exponent : top;
    const std::int64_t dropped = 64 - limits::digits + (scale - top);
    if (dropped > 64) return true;
    const uint128 wide = uint128{mantissa << zeros} << (64 - dropped);
    auto bits = static_cast<std::uint64_t>(wide >> 64);
    // What is dropped is the low half; an odd last bit tips a tie over.
    if ((static_cast<std::uint64_t>(wide) | (bits & 1)) > std::uint64_t{1} << 63) ++bits;
    // The mantissa's leading one, and any carry out of it, add themselves to the exponent field.
    bits += static_cast<std::uint64_t>(scale - limits::min_exponent) << (limits::digits - 1);
    value = std::bit_cast<T>(static_cast<float_bits<T>>(bits));
    return value <= limits::max();
}

/// Reads what follows `0x`: hex digits with an optional point, then `p` and a binary exponent.
template <class T>
ROWLENS_COLD bool parse_hex_magnitude(std::string_view text, T& value) noexcept {
    std::uint64_t mantissa = 0;
    std::int64_t shift = 0;
    bool has_digit = false;
    bool has_point = false;
    for (; !text.empty() && to_lower_ascii(text.front()) != 'p'; text.remove_prefix(1)) {
        if (text.front() == '.' && !has_point) {
            has_point = true;
            continue;
        }
        const int digit = hex_value(text.front());
        if (digit < 0) return false;
        has_digit = true;
        if (has_point) shift -= 4;
        if (mantissa >> 60 == 0) {
            mantissa = mantissa << 4 | static_cast<std::uint64_t>(digit);
        } else {  // Digits past the 61st bit only break a tie.
            mantissa |= static_cast<std::uint64_t>(digit != 0);
            shift += 4;
        }
    }
    std::int64_t exponent = 0;
    if (!has_digit || text.empty() || !scan_exponent(text.substr(1), exponent)) return false;
    return round_binary(mantissa, exponent + shift, value);
}

/// Rounds a number of any length and exponent with `strtod`. It is respelt with no point, which a locale could change.
template <class T>
bool round_magnitude(const scanned_number& number, T& value) noexcept {
    // No midpoint of two doubles has more than 768 digits, so one more digit can stand for all the rest.
    constexpr std::size_t max_digits = 768;
    constexpr std::int64_t far_out = 400;
    const significant_digits digits{number};
    value = 0;
    if (digits.size() == 0 || digits.point() < -far_out) return true;
    if (digits.point() > far_out) return false;
    char text[max_digits + 16];
    char* out = text;
    for (std::size_t i = 0; i < digits.size() && i < max_digits; ++i) *out++ = static_cast<char>('0' + digits[i]);
    if (!digits.all_zero_from(max_digits)) *out++ = '1';
    const auto exponent = static_cast<int>(digits.point() - (out - text));
    *out++ = 'e';
    *std::to_chars(out, text + sizeof text - 1, exponent).ptr = '\0';
    if constexpr (std::is_same_v<T, float>) {
        value = std::strtof(text, nullptr);
    } else {
        value = std::strtod(text, nullptr);
    }
    return value <= std::numeric_limits<T>::max();
}

/// The fast path for a number of ordinary size that starts with a digit or a point, where `from_chars` has our grammar.
/// Returns false if that fails or there is no such function; the caller then takes the slow path.
template <class T>
bool read_with_from_chars([[maybe_unused]] std::string_view text, [[maybe_unused]] T& value) noexcept {
#if defined(__cpp_lib_to_chars) || defined(FASTFLOAT_FAST_FLOAT_H)
#ifdef __cpp_lib_to_chars
    using std::from_chars;
#else
    using fast_float::from_chars;
#endif
    if (constexpr std::size_t ordinary_size = 64; text.size() > ordinary_size) return false;
    const auto [end, failure] = from_chars(text.data(), text.data() + text.size(), value);
    return failure == std::errc{} && end == text.data() + text.size() && value <= std::numeric_limits<T>::max();
#else
    return false;
#endif
}

/// Reads what follows the sign.
template <class T>
bool parse_float_magnitude(std::string_view text, T& value) noexcept {
    if (text.empty()) return false;
    if (!is_digit(text.front()) && text.front() != '.') {
        value = text == "NaN" ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::infinity();
        return text == "NaN" || text == "Infinity";
    }
    if (take_hex_prefix(text)) return parse_hex_magnitude(text, value);
    if (read_with_from_chars(text, value)) return true;
    scanned_number number;
    return scan_number(text, number) && round_magnitude(number, value);
}

template <class T>
bool parse_signed_float(std::string_view text, T& value) noexcept {
    text = trim_blanks(text);
    const bool negative = take_sign(text);
    T magnitude = 0;
    if (!parse_float_magnitude(text, magnitude)) return false;
    value = negative ? -magnitude : magnitude;
    return true;
}

ROWLENS_OUTLINE ROWLENS_DECL bool parse_any_float(std::string_view text, float& value) noexcept {
    return parse_signed_float(text, value);
}
ROWLENS_OUTLINE ROWLENS_DECL bool parse_any_float(std::string_view text, double& value) noexcept {
    return parse_signed_float(text, value);
}

}  // namespace rowlens::detail
