#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/detail/text/repeated.hpp>
#include <rowlens/core/error.hpp>
#include <rowlens/core/limits.hpp>
#include <rowlens/schema/schema.hpp>

namespace rowlens {

namespace detail {

[[noreturn]] ROWLENS_COLD inline void refuse_schema(const char* rule) { throw error{errc::schema, rule}; }

inline void require_of_schema(bool holds, const char* rule) {
    if (!holds) refuse_schema(rule);
}

ROWLENS_COLD inline void require_distinct_names(const std::vector<member>& fields) {
    buffer<plain_item> names;
    for (const member& field : fields) names.push_back({field.name});
    if (const plain_item* twice = find_repeated(names)) {
        throw error{errc::schema, fmt::format("the name `{}` is declared twice", excerpt{twice->text})};
    }
}

ROWLENS_COLD ROWLENS_DECL member& add_member(std::vector<member>& members, std::string_view name, schema&& type) {
    return members.emplace_back(member{std::string{name}, std::move(type)});
}

}  // namespace detail

ROWLENS_OUTLINE ROWLENS_DECL schema schema::with_members(std::vector<member> members) const {
    using detail::require_of_schema;
    switch (kind_) {
    case type_kind::array: require_of_schema(members.size() == 1, "an array has one element type"); break;
    case type_kind::map:
        require_of_schema(members.size() == 2, "a map has a key type and a value type");
        require_of_schema(is_scalar(members[0].type.kind()), "a map's key must be of a scalar type");
        break;
    case type_kind::struct_: detail::require_distinct_names(members); break;
    case type_kind::union_: require_of_schema(!members.empty(), "a uniontype needs at least one member"); break;
    default: require_of_schema(members.empty(), "a scalar has no members"); return *this;
    }
    schema made = *this;
    made.depth_ = 1;
    for (const member& each : members) made.depth_ = std::max(made.depth_, each.type.depth_ + 1);
    require_of_schema(made.depth_ <= detail::max_nesting, "types are nested deeper than the limit of 512");
    made.members_ = std::make_shared<const std::vector<member>>(std::move(members));
    return made;
}

ROWLENS_DECL schema schema::scalar(type_kind kind) {
    detail::require_of_schema(is_scalar(kind) && kind != type_kind::varchar && kind != type_kind::char_,
                              "this kind of type needs parameters");
    return kind == type_kind::decimal ? decimal(10, 0) : schema{kind};
}

ROWLENS_DECL schema schema::decimal(int precision, int scale) {
    detail::require_of_schema(precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision,
                              "a decimal's precision must be from 1 to 38, and its scale from 0 to the precision");
    return schema{type_kind::decimal, precision, scale};
}

ROWLENS_DECL schema schema::sized_text(type_kind kind, int length, int greatest) {
    if (length < 1 || length > greatest) {
        throw error{errc::schema, fmt::format("the length {} is not from 1 to {}", length, greatest)};
    }
    return schema{kind, length};
}

ROWLENS_DECL schema schema::varchar(int length) { return sized_text(type_kind::varchar, length, 65535); }
ROWLENS_DECL schema schema::char_(int length) { return sized_text(type_kind::char_, length, 255); }

ROWLENS_OUTLINE ROWLENS_DECL schema schema::array(schema element) {
    std::vector<member> parts;
    detail::add_member(parts, "element", std::move(element));
    return schema{type_kind::array}.with_members(std::move(parts));
}

ROWLENS_OUTLINE ROWLENS_DECL schema schema::map(schema key, schema value) {
    std::vector<member> parts;
    detail::add_member(parts, "key", std::move(key));
    detail::add_member(parts, "value", std::move(value));
    return schema{type_kind::map}.with_members(std::move(parts));
}

ROWLENS_OUTLINE ROWLENS_DECL schema schema::struct_(std::vector<member> fields) {
    return schema{type_kind::struct_}.with_members(std::move(fields));
}

ROWLENS_DECL schema schema::union_(std::vector<schema> members) {
    std::vector<member> tagged;
    for (schema& each : members) detail::add_member(tagged, fmt::format_int{tagged.size()}.c_str(), std::move(each));
    return schema{type_kind::union_}.with_members(std::move(tagged));
}

}  // namespace rowlens
