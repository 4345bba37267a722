#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string_view>

#include <rowlens/core/detail/memory/word.hpp>
#include <rowlens/json/detail/kernels/plain_text.hpp>
#include <rowlens/schema/schema.hpp>

namespace rowlens::json::detail {

/// The most bytes that `is_printed_number` takes, with the sign.
inline constexpr std::size_t longest_printed_number = 16;

/// Whether converting `text` to the type `kind` and printing the result would give `text` again, so that both steps can
/// be left out. It may return false for such text too. Eight bytes after `text` must be readable.
/// No branch depends on the number's length or its sign, which are hard to predict.
ROWLENS_INLINE bool is_printed_number(std::string_view text, type_kind kind) noexcept {
    using rowlens::detail::load_word;
    if (text.empty() || text.size() > longest_printed_number) return false;
    const unsigned minus = text.front() == '-' ? 1 : 0;
    const char* const body = text.data() + minus;
    const auto size = static_cast<unsigned>(text.size()) - minus;
    const auto bytes = reinterpret_cast<byte_vector>(
        rowlens::detail::two_words{load_word(body), load_word(body + std::min(size, 8U))});
    // Each of these masks has a bit for each byte of the body, the first lowest.
    const unsigned end = 1U << size;
    const unsigned others = marked_bits(static_cast<byte_vector>(bytes - '0') > 9) & (end - 1);
    const unsigned zeros = marked_bits(bytes == '0');
    // This is the bit after the whole part, which is the lowest that `others` or `end` has.
    const unsigned point = (others | end) & -(others | end);
    // A zero may lead only the whole part `0`, and `-0` is not printed as an integer.
    const unsigned faults = (point & 1U) | (zeros & 1U & ~(point >> 1U)) | (zeros & minus & (end >> 1U));
    // Any 9 digits fit an int, and any 16 a bigint.
    if (kind != type_kind::float64) return (faults | others | (kind == type_kind::int64 ? 0U : end >> 10U)) == 0;
    // A double of up to 7 digits and 8 places is printed in its shortest form. The fraction of that starts at the only
    // byte that is no digit, which is a point, and its last digit is no zero.
    const unsigned last = others != 0 ? end >> 1U : 0;
    const unsigned fraction_faults = (others & ~(point & marked_bits(bytes == '.'))) | (last & (zeros | others));
    return (faults | fraction_faults | point >> 8U | (end > point << 9U ? 1U : 0U)) == 0;
}

}  // namespace rowlens::json::detail
