#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/schema/schema.hpp>

namespace rowlens {
namespace detail {

/// This lists Hive's word for each `type_kind`, in the enumeration's order.
inline constexpr std::array<std::string_view, 19> type_words{
    "boolean", "tinyint", "smallint", "int",       "bigint", "float", "double", "decimal", "string",   "varchar",
    "char",    "binary",  "date",     "timestamp", "json",   "array", "map",    "struct",  "uniontype"};

/// A type in a message: its word and parameters, without its members. Print it with fmt.
struct brief_type {
    const schema* type;
};

ROWLENS_COLD inline void append_text(std::string& out, const brief_type& value) {
    const schema& type = *value.type;
    out += type_words[static_cast<std::size_t>(type.kind())];
    const bool is_decimal = type.kind() == type_kind::decimal;
    if (!is_decimal && type.kind() != type_kind::varchar && type.kind() != type_kind::char_) return;
    out.append("(").append(fmt::format_int{is_decimal ? type.precision() : type.length()}.c_str());
    if (is_decimal) out.append(",").append(fmt::format_int{type.scale()}.c_str());
    out += ')';
}

/// Returns `name` in backquotes, as Hive reads it back.
inline std::string backquoted(std::string_view name) {
    std::string quoted = "`";
    for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
    return quoted += '`';
}

inline bool is_identifier(std::string_view name) noexcept {
    const auto plain = [](char c) { return c == '_' || is_digit(c) || is_letter(c); };
    return !name.empty() && !is_digit(name.front()) && std::all_of(name.begin(), name.end(), plain);
}

}  // namespace detail
}  // namespace rowlens

template <>
struct fmt::formatter<rowlens::detail::brief_type> : rowlens::detail::appending_formatter {};

namespace rowlens {

/// Returns hive's spelling of a type, such as `struct<id:bigint,tags:array<string>>`. Keys and XPaths are no part of
/// it.
inline std::string to_string(const schema& type) {
    std::string text = fmt::format("{}", detail::brief_type{&type});
    if (is_scalar(type.kind())) return text;
    text += '<';
    for (const member& each : type.members()) {
        if (&each != type.members().data()) text += ',';
        if (type.kind() == type_kind::struct_) {
            text += detail::is_identifier(each.name) ? each.name : detail::backquoted(each.name);
            text += ':';
        }
        text += to_string(each.type);
    }
    return text += '>';
}

}  // namespace rowlens
