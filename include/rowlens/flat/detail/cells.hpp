#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <rowlens/core/detail/memory/derived_text.hpp>
#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/core/detail/text/base64.hpp>
#include <rowlens/flat/row.hpp>

namespace rowlens::detail {

/// The cell, with no column, of a value of the `json` type.
inline flat_cell json_cell(std::string_view text) noexcept {
    if (text.empty() || text == "null") return {};
    const char first = text.front();
    const value_kind kind = first == '"'                   ? value_kind::string
                            : first == '['                 ? value_kind::array
                            : first == '{'                 ? value_kind::object
                            : first == 't' || first == 'f' ? value_kind::boolean
                                                           : value_kind::number;
    return {nullptr, text, kind, cell_form::json};
}

/// A scalar of the type `kind` as `read` prints it, in a cell with no column. New text goes in `text`. For a boolean, a
/// number or a time, `max_scalar_size` bytes can be read from the start of the cell's text.
template <class T>
ROWLENS_INLINE flat_cell printed_cell(type_kind kind, const T& value, arena& text) {
    if constexpr (std::same_as<T, std::string_view>) {
        if (kind == type_kind::json) [[unlikely]] {
            return json_cell(value);
        }
        return {nullptr, value, value_kind::string};
    } else if constexpr (std::same_as<T, std::span<const std::byte>>) {
        return {nullptr, text.commit(write_base64(text.room(base64_size(value.size())), value)), value_kind::string};
    } else if constexpr (std::signed_integral<T>) {
        return {nullptr, text.commit(print(text.room(max_scalar_size), std::int64_t{value})), value_kind::number};
    } else {
        const std::string_view printed = text.commit(print(text.room(max_scalar_size), value));
        if constexpr (std::same_as<T, bool>) return {nullptr, printed, value_kind::boolean};
        if constexpr (std::same_as<T, date> || std::same_as<T, timestamp>) {
            return {nullptr, printed, value_kind::string, cell_form::time};
        }
        if constexpr (std::floating_point<T>) {
            if (!std::isfinite(value)) return {nullptr, printed, value_kind::string, cell_form::non_finite};
        }
        return {nullptr, printed, value_kind::number};
    }
}

/// Returns whether every value of a scalar type is printed as a string.
constexpr bool is_printed_as_string(type_kind kind) noexcept {
    return kind > type_kind::decimal && kind != type_kind::json;
}

/// Returns whether a printed float or double is `NaN`, `Infinity` or `-Infinity`. Any other ends in a digit.
ROWLENS_INLINE bool is_non_finite(std::string_view printed) noexcept {
    return !printed.empty() && printed.back() > '9';
}

/// Returns what `printed_cell` does for a scalar whose text is known already. It adds no room after the text.
inline flat_cell cell_of_printed(type_kind kind, std::string_view text) noexcept {
    if (kind == type_kind::json) return json_cell(text);
    if ((kind == type_kind::float32 || kind == type_kind::float64) && is_non_finite(text)) {
        return {nullptr, text, value_kind::string, cell_form::non_finite};
    }
    if (!is_printed_as_string(kind)) {
        return {nullptr, text, kind == type_kind::boolean ? value_kind::boolean : value_kind::number};
    }
    const bool is_time = kind == type_kind::date || kind == type_kind::timestamp;
    return {nullptr, text, value_kind::string, is_time ? cell_form::time : cell_form::plain};
}

/// The cell, with no column, of a position or an id.
ROWLENS_INLINE flat_cell count_cell(std::uint64_t count, arena& text) {
    return printed_cell(type_kind::int64, static_cast<std::int64_t>(count), text);
}

}  // namespace rowlens::detail
