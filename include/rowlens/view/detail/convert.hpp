#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <rowlens/core/detail/memory/derived_text.hpp>
#include <rowlens/core/detail/numbers/compare.hpp>
#include <rowlens/core/detail/numbers/parse.hpp>
#include <rowlens/core/detail/text/base64.hpp>
#include <rowlens/core/detail/time/epoch_count.hpp>
#include <rowlens/view/source.hpp>

namespace rowlens::detail {

using bytes = std::span<const std::byte>;

inline bytes as_bytes(std::string_view text) noexcept {
    return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}

/// What converting text needs besides the text.
struct conversion {
    const timestamp_parser& timestamps;
    derived_text& derived;
    std::uint64_t key;                ///< Names this value in `derived`, which holds the bytes of a binary one.
    reader_counts* counts = nullptr;  ///< Where rounded numbers are counted, if anywhere.
};

/// Counts a value once, however often it is read: `derived` calls its maker only the first time.
ROWLENS_COLD inline void count_rounded(conversion with, const node& type) {
    if (with.counts == nullptr) return;
    with.derived.get(with.key, [&](arena& /*unused*/) {
        reader_counts& counts = *with.counts;
        const bool is_decimal = type.kind == type_kind::decimal;
        std::uint64_t& count = is_decimal ? counts.rounded_decimals : counts.rounded_floats;
        if (count++ == 0) (is_decimal ? counts.first_rounded_decimal : counts.first_rounded_float) = path_of(type);
        return std::string_view{};
    });
}

/// Converts a float or a double that is spelt in an unusual way, or that may lose digits.
template <std::floating_point T>
ROWLENS_OUTLINE bool convert_any_float(std::string_view text, const node& type, conversion with, T& value) {
    if (!parse_any_float(text, value)) return false;
    if (with.counts != nullptr && has_lost_digits(text, value)) count_rounded(with, type);
    return true;
}

/// Why `convert_text` refused `text`, and the cure, for `fail_invalid`. It is empty where the type says enough.
inline std::string_view why_invalid(std::string_view text, const node& type,
                                    const timestamp_parser& timestamps) noexcept {
    if (type.epoch_unit > 0) return {};
    if (type.kind == type_kind::timestamp) return timestamps.why_no_timestamp(text);
    return type.kind == type_kind::date ? timestamp_parser::why_no_date(text) : std::string_view{};
}

/// Converts `text` to the scalar `type`, which is read as `T`. Returns false if the text is invalid. Every format uses
/// these rules.
template <padding Padding = padding::none, class T>
ROWLENS_INLINE bool convert_text(std::string_view text, const node& type, const conversion& with, T& value) {
    if constexpr (std::same_as<T, bool>) {
        return parse_boolean(text, value);
    } else if constexpr (std::integral<T>) {
        return parse_integer<T, Padding>(text, value);
    } else if constexpr (std::floating_point<T>) {
        short_decimal number;
        return (scan_short_decimal<Padding>(text, number) && to_nearest_unchanged(number, value)) ||
               convert_any_float(text, type, with, value);
    } else if constexpr (std::same_as<T, decimal_value>) {
        bool rounded = false;
        if (!parse_decimal(text, type.type().precision(), type.type().scale(), value, rounded)) return false;
        if (rounded) [[unlikely]] {
            if (type.is_exact) return false;
            count_rounded(with, type);
        }
        return true;
    } else if constexpr (std::same_as<T, date> || std::same_as<T, timestamp>) {
        if (type.epoch_unit > 0) [[unlikely]] {
            if (scanned_number number; scan_number(text, number))
                return parse_epoch_count(text, type.epoch_unit, value);
        }
        if constexpr (std::same_as<T, date>) {
            return with.timestamps.parse_day(text, value);
        } else {
            return with.timestamps.parse(text, value);
        }
    } else if constexpr (std::same_as<T, bytes>) {
        const std::string_view decoded = with.derived.get(with.key, [text](arena& into) {
            char* room = into.room(max_base64_decoded_size(text.size()));
            const std::byte* end = decode_base64(text, reinterpret_cast<std::byte*>(room));
            return end != nullptr ? into.commit(reinterpret_cast<const char*>(end)) : std::string_view{};
        });
        value = as_bytes(decoded);
        return decoded.data() != nullptr;
    } else {
        if (type.kind == type_kind::char_) [[unlikely]] {
            text = text.substr(0, text.find_last_not_of(' ') + 1);
        }
        value = text;
        return true;
    }
}

template <class T>
ROWLENS_OUTLINE bool read_supplied(record_state& from, const node& column, T& value) {
    static const timestamp_parser built_in_forms;
    const auto& text = from.supplied(column);
    if (!text) return false;
    // Sources count their keys up from 0, so these count down.
    const conversion with{built_in_forms, from.derived(), ~std::uint64_t{column.id}, &from.counts()};
    if (convert_text(*text, column, with, value)) return true;
    from.fail_invalid(column, from.record_offset(), *text);
    return false;
}

/// Reads a scalar of a run-time schema, which may be one that the record does not hold. Returns false for NULL.
template <source Source, class T>
ROWLENS_INLINE bool read_scalar(Source& from, typename Source::handle value, const node& type, T& scalar) {
    if (type.supplied) [[unlikely]] {
        return read_supplied(from, type, scalar);
    }
    return from.read(value, type, scalar);
}

}  // namespace rowlens::detail
