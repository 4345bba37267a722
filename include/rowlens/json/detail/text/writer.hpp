#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/core/detail/text/base64.hpp>
#include <rowlens/core/detail/text/utf8.hpp>
#include <rowlens/json/detail/text/escape.hpp>
#include <rowlens/json/options.hpp>
#include <rowlens/view/detail/convert.hpp>
#include <rowlens/view/detail/plan.hpp>

namespace rowlens::json::detail {

using rowlens::detail::node;
using rowlens::detail::node_role;

enum class form : std::uint8_t {
    printed,  ///< This is what `rowlens read` prints: every field under its name, and unions with their tags.
    serde,    ///< The table's own JSON: fields under their keys, and no `supplied` column.
};

/// The room that `write_plain` needs.
template <class T>
constexpr std::size_t plain_size(const T& scalar) noexcept {
    if constexpr (std::same_as<T, rowlens::detail::bytes>) return rowlens::detail::base64_size(scalar.size()) + 1;
    return rowlens::detail::max_scalar_size;
}

/// Writes any scalar but text, with no quotes. It never needs an escape.
template <form Form, class T>
ROWLENS_INLINE char* write_plain(char* out, const T& scalar) noexcept {
    if constexpr (std::same_as<T, rowlens::detail::bytes>) {
        return rowlens::detail::write_base64(out, scalar);
    } else if constexpr (std::signed_integral<T>) {
        return rowlens::detail::print(out, std::int64_t{scalar});
    } else if constexpr (Form == form::serde && std::same_as<T, timestamp>) {
        return rowlens::detail::print_iso(out, scalar);
    } else {
        return rowlens::detail::print(out, scalar);
    }
}

/// Appends any scalar as it is printed, with no quotes or escapes.
template <class T>
ROWLENS_INLINE void append_printed_text(text_buffer& out, const T& scalar) {
    if constexpr (std::same_as<T, std::string_view>) {
        out.append(scalar);
    } else {
        out.commit(write_plain<form::printed>(out.room(plain_size(scalar)), scalar));
    }
}

/// A sink that appends one value as JSON with no blanks. Call `finish` after the walk.
///
/// The value may be any part of a row: it is written without its own name.
template <form Form>
class writer {
public:
    /// `root` is the node that will be walked.
    writer(text_buffer& out, const node& root, const write_options& style = {}) noexcept
        : out_{out},
          root_{root},
          writes_null_{style.explicit_null || !serde},
          raw_binary_{style.binary_format == binary_format::raw_string} {}

    // Every value is followed by a comma, which the end of its container, or `finish`, takes back.

    ROWLENS_INLINE void null(const node& type) {
        if (serde && type.role == node_role::field && &type != &root_ && (!writes_null_ || type.supplied)) return;
        char* out = lead(type);
        std::memcpy(out, "null,", 5);  // NOLINT(bugprone-not-null-terminated-result): this is no C string.
        out_.commit(out + 5);
    }

    template <class T>
    ROWLENS_INLINE void value(const node& type, const T& scalar) {
        if (serde && type.supplied && &type != &root_) return;
        if constexpr (serde && std::same_as<T, rowlens::detail::bytes>) {
            if (raw_binary_) return raw_value(type, {reinterpret_cast<const char*>(scalar.data()), scalar.size()});
        }
        const bool is_key = type.role == node_role::map_key && &type != &root_;
        char* out = lead(type);
        if constexpr (std::same_as<T, std::string_view>) {
            out_.commit(out);
            if (type.kind == type_kind::json) [[unlikely]] {
                out_.append(scalar);
                out_.room(1);
            } else {
                append_string(out_, scalar, rule);
            }
            out = out_.data() + out_.size();
        } else {
            const bool quoted = is_key || needs_quotes(type, scalar);
            if constexpr (std::same_as<T, rowlens::detail::bytes>) {
                out_.commit(out);
                out = out_.room(plain_size(scalar) + 3);
            }
            if (quoted) *out++ = '"';
            out = write_plain<Form>(out, scalar);
            if (quoted) *out++ = '"';
        }
        *out++ = is_key ? ':' : ',';
        out_.commit(out);
    }

    ROWLENS_INLINE void begin(const node& type) {
        if (serde && type.shares_keys) [[unlikely]] {
            rowlens::detail::require_distinct_keys(type.type());
        }
        char* out = lead(type);
        if (!serde || type.kind != type_kind::union_) *out++ = type.kind == type_kind::array ? '[' : '{';
        out_.commit(out);
    }

    ROWLENS_INLINE void end(const node& type) {
        if (serde && type.kind == type_kind::union_) return;
        char* out = out_.room(2);
        if (out[-1] == ',') --out;
        *out++ = type.kind == type_kind::array ? ']' : '}';
        *out++ = ',';
        out_.commit(out);
    }

    void finish() noexcept { out_.set_size(out_.size() - 1); }

private:
    static constexpr bool serde = Form == form::serde;
    static constexpr escapes rule = serde ? escapes::serde : escapes::minimal;
    static constexpr std::size_t value_room = rowlens::detail::max_scalar_size + 3;

    /// Writes the value's name, if it has one here, and returns the end with room for any scalar but text.
    ROWLENS_INLINE char* lead(const node& type) {
        const rowlens::detail::label& label = serde ? type.key_label : type.name_label;
        char* out = out_.room(sizeof label.text + value_room);
        const bool named = type.role == node_role::field || (!serde && type.role == node_role::union_member);
        if (!named || &type == &root_) return out;
        if (label.size == 0) [[unlikely]] {
            return lead_slowly(*type.declared);
        }
        std::memcpy(out, label.text.data(), sizeof label.text);
        return out + label.size;
    }

    /// Writes a binary value as the string that has its bytes.
    ROWLENS_OUTLINE void raw_value(const node& type, std::string_view bytes) {
        if (rowlens::detail::valid_utf8_prefix(bytes) != bytes.size()) {
            refuse(type, "the bytes are not UTF-8, so json.binary.format must be base64");
        }
        value(type, bytes);
    }

    ROWLENS_OUTLINE char* lead_slowly(const member& declared) {
        append_string(out_, serde && declared.key ? *declared.key : declared.name, rule);
        out_.push_back(':');
        return out_.room(value_room);
    }

    template <class T>
    ROWLENS_INLINE static bool needs_quotes(const node& type, const T& scalar) {
        if constexpr (std::floating_point<T>) {
            if (std::isfinite(scalar)) return false;
            if (serde)
                refuse(type, std::isnan(scalar) ? "JSON has no number for NaN" : "JSON has no number for an infinity");
        }
        return !std::integral<T> && !std::same_as<T, decimal_value>;
    }

    [[noreturn]] ROWLENS_COLD static void refuse(const node& type, const char* why) {
        throw error{errc::invalid_value, why,
                    location{.path = rowlens::detail::printable(rowlens::detail::path_of(type))}, true};
    }

    text_buffer& out_;
    const node& root_;
    bool writes_null_;
    bool raw_binary_;
};

}  // namespace rowlens::json::detail
