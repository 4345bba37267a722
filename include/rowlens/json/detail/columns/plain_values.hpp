#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/core/detail/numbers/parse.hpp>
#include <rowlens/json/detail/index/index.hpp>
#include <rowlens/json/detail/text/printed_number.hpp>

// The innermost loops for scalars. Each converts values for as long as they are spelt in the usual way for their type,
// and returns the first row whose value is not. They know no rules, and report no faults.
namespace rowlens::json::detail {

/// Some rows of a column of tokens, in rising order.
struct listed_rows {
    const std::uint32_t* tokens;  ///< There is one token for each row. A token of 0 is NULL.
    const std::uint32_t* first;
    const std::uint32_t* last;
};

/// Says where strings are copied to. `data` has room for the chosen width in each row that is left.
struct string_output {
    char* data;
    std::size_t size;    ///< This counts the bytes that `data` holds so far.
    std::int32_t* ends;  ///< There is one end offset for each row.
    std::size_t sizes;   ///< The strings' sizes, joined by "or": all are below a power of two if this is.
};

/// So many bytes after a value may be read, and 16 before its end.
inline constexpr std::size_t value_overread = 128;

/// Scans the digits of a number, which come after its sign. Each call returns false for any spelling but the usual.
struct portable_numbers {
    ROWLENS_INLINE static bool scan_integer(const char* first, std::size_t size, std::uint64_t& value) noexcept {
        return rowlens::detail::read_digits<rowlens::detail::padding::eight_bytes>(first, size, value);
    }

    /// The last character is a digit. The number's sign is left undefined.
    ROWLENS_INLINE static bool scan_decimal(const char* first, std::size_t size,
                                            rowlens::detail::short_decimal& number) noexcept {
        return rowlens::detail::scan_short_decimal<rowlens::detail::padding::eight_bytes>({first, size}, number) &&
               !number.negative;
    }
};

/// Returns the text before a token that has some, without the space that many writers put after a colon or a comma.
ROWLENS_INLINE std::string_view after_one_space(const index::arrays& in, std::size_t token) noexcept {
    const char* first = in.text + in.positions[token - 1] + 1;
    first += *first == ' ' ? 1 : 0;
    return {first, static_cast<std::size_t>(in.text + in.positions[token] - first)};
}

template <class Numbers, class T>
ROWLENS_INLINE bool convert_plain(std::string_view text, T& value) noexcept {
    if constexpr (std::same_as<T, bool>) {
        using rowlens::detail::load_word;
        value = text.size() == 4;
        // The last four bytes of the two words stand side by side here, so the size chooses with no branch.
        constexpr std::string_view endings = "truealse";
        return text.size() - 4 < 2 && text.front() == "tf"[text.size() - 4] &&
               load_word<std::uint32_t>(&text.back() - 3) == load_word<std::uint32_t>(&endings[4 * (text.size() - 4)]);
    } else {
        const std::size_t minus = text.front() == '-' ? 1 : 0;
        if constexpr (std::signed_integral<T>) {
            std::uint64_t magnitude = 0;
            return Numbers::scan_integer(text.data() + minus, text.size() - minus, magnitude) &&
                   rowlens::detail::apply_sign(magnitude, minus, value);
        } else {
            rowlens::detail::short_decimal number;
            if (!rowlens::detail::is_digit(text.back()) ||
                !Numbers::scan_decimal(text.data() + minus, text.size() - minus, number)) {
                return false;
            }
            number.negative = minus != 0;
            return rowlens::detail::to_nearest_unchanged(number, value);
        }
    }
}

/// Stores each value as a `T` at its row of `out`.
template <class Numbers, class T>
ROWLENS_INLINE const std::uint32_t* convert_plain_values(const index::arrays in, listed_rows rows, char* out) noexcept {
    for (; rows.first != rows.last; ++rows.first) {
        const std::size_t row = *rows.first;
        const std::size_t token = rows.tokens[row];
        T value{};
        if ((in.tokens[token] & token::odd) == 0 || !convert_plain<Numbers>(after_one_space(in, token), value))
            [[unlikely]] {
            break;
        }
        std::memcpy(out + row * sizeof value, &value, sizeof value);
    }
    return rows.first;
}

/// Takes strings of ASCII that have no escape and at most `Width` bytes. It copies `Width` bytes for each, and the
/// next string overwrites the excess.
template <std::size_t Width>
ROWLENS_INLINE const std::uint32_t* copy_plain_strings(const index::arrays in, listed_rows rows,
                                                       string_output& out) noexcept {
    string_output to = out;  // A copy can stay in registers while bytes are stored.
    for (; rows.first != rows.last; ++rows.first) {
        const std::size_t row = *rows.first;
        const std::size_t token = rows.tokens[row];
        if ((in.tokens[token] & (token::value | token::odd)) != token::value) [[unlikely]] {
            break;
        }
        std::size_t begin = std::size_t{in.positions[token - 1]} + 2;
        const std::size_t end = std::size_t{in.positions[token]} - 1;
        if (in.text[begin - 1] != '"') {
            if (in.text[begin] != '"') break;  // One blank may come first.
            ++begin;
        }
        if (in.text[end] != '"' || end - begin > Width) [[unlikely]] {
            break;
        }
        std::memcpy(to.data + to.size, in.text + begin, Width);
        to.size += end - begin;
        to.sizes |= end - begin;
        to.ends[row] = static_cast<std::int32_t>(to.size);
    }
    out = to;
    return rows.first;
}

/// Takes booleans or numbers that are written just as they are printed, and copies their text as the loop above does.
template <type_kind Kind>
const std::uint32_t* copy_printed_values(const index::arrays& arrays, listed_rows rows, string_output& out) noexcept {
    const index::arrays in = arrays;
    string_output to = out;
    for (; rows.first != rows.last; ++rows.first) {
        const std::size_t row = *rows.first;
        const std::size_t token = rows.tokens[row];
        if ((in.tokens[token] & token::odd) == 0) [[unlikely]] {
            break;
        }
        const std::string_view text = after_one_space(in, token);
        if (bool truth = false; Kind == type_kind::boolean ? !convert_plain<portable_numbers>(text, truth)
                                                           : !is_printed_number(text, Kind)) [[unlikely]] {
            break;
        }
        std::memcpy(to.data + to.size, text.data(), longest_printed_number);
        to.size += text.size();
        to.ends[row] = static_cast<std::int32_t>(to.size);
    }
    out = to;
    return rows.first;
}

}  // namespace rowlens::json::detail
