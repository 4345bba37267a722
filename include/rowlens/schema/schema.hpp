#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/core/error.hpp>
#include <rowlens/core/limits.hpp>

namespace rowlens {

/// Hive's types, and `json`.
enum class type_kind : std::uint8_t {
    boolean,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    decimal,
    string,
    varchar,
    char_,
    binary,
    date,
    timestamp,
    json,  ///< Any JSON value. It is read as its text, with no blanks between tokens.
    array,
    map,
    struct_,
    union_,
};

constexpr bool is_scalar(type_kind kind) noexcept { return kind <= type_kind::json; }

struct member;

/// A type known at run time: a table's row, or any part of one. Immutable, and cheap to copy and to share between
/// threads. The factories throw `errc::schema` for a type that Hive would refuse.
class schema {
public:
    /// Makes a scalar type without giving parameters. A `decimal` is then (10,0).
    ROWLENS_DECL static schema scalar(type_kind kind);
    ROWLENS_DECL static schema decimal(int precision, int scale);
    ROWLENS_DECL static schema varchar(int length);
    ROWLENS_DECL static schema char_(int length);
    static schema array(schema element);
    static schema map(schema key, schema value);
    static schema struct_(std::vector<member> fields);
    ROWLENS_DECL static schema union_(std::vector<schema> members);

    [[nodiscard]] type_kind kind() const noexcept { return kind_; }
    [[nodiscard]] int precision() const noexcept { return size_; }  ///< It applies to a decimal.
    [[nodiscard]] int scale() const noexcept { return scale_; }     ///< It applies to a decimal.
    /// It applies to a varchar or char, and is not enforced.
    [[nodiscard]] int length() const noexcept { return size_; }

    /// Returns a struct's fields, a union's members (named by their tags), an array's element, or a map's key and
    /// value. They last as long as any copy of this schema.
    [[nodiscard]] std::span<const member> members() const noexcept;

    /// This type with other members, as many as its kind takes.
    [[nodiscard]] schema with_members(std::vector<member> members) const;

private:
    explicit schema(type_kind kind, int size = 0, int scale = 0) noexcept : kind_{kind}, size_{size}, scale_{scale} {}
    ROWLENS_DECL static schema sized_text(type_kind kind, int length, int greatest);

    type_kind kind_;
    int size_;
    int scale_;
    std::size_t depth_ = 0;
    std::shared_ptr<const std::vector<member>> members_;
};

/// A field of a struct, or another direct part of a type.
struct member {
    std::string name;
    schema type;
    /// This is the JSON key, where it is not the name: the SerDe's `mapping.<name>`.
    std::optional<std::string> key{};
    /// An ignored field is declared only to keep its position. It is never read, checked or written.
    bool ignored = false;
    /// A supplied field is a scalar whose value is not in the records but comes from `reader::supply`, as a partition
    /// column's does.
    bool supplied = false;
    /// This holds what one format alone needs to know of the field, such as its XPath, as names and values.
    std::vector<std::pair<std::string, std::string>> annotations{};
};

inline std::span<const member> schema::members() const noexcept {
    return members_ ? std::span<const member>{*members_} : std::span<const member>{};
}

namespace detail {

/// Appends a member that has only a name and a type, and returns it.
member& add_member(std::vector<member>& members, std::string_view name, schema&& type);

}  // namespace detail
}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/schema/detail/schema.ipp>
#endif
