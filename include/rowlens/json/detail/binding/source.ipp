#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <rowlens/core/detail/numbers/print.hpp>
#include <rowlens/core/detail/text/ascii.hpp>
#include <rowlens/json/detail/binding/source.hpp>
#include <rowlens/json/detail/binding/sparse_reader.hpp>
#include <rowlens/json/detail/binding/unknown_members.hpp>
#include <rowlens/view/detail/walk.hpp>

namespace rowlens::json::detail {

/// Returns the struct by which records are framed. The alternatives of a variant are alike in that: a tag comes first.
inline const schema* framed_row(const node& root) noexcept {
    return &(root.kind == type_kind::union_ ? root.children[0] : root).type();
}

template <class Scanner>
ROWLENS_OUTLINE source<Scanner>::source(std::shared_ptr<const binding_plan> prepared, const options& given)
    : base{framed_row(prepared->layout().root()), given}, binder_{std::move(prepared)}, converter_{rules(), given} {}

template <class Scanner>
ROWLENS_OUTLINE source<Scanner>::source(std::shared_ptr<const binding_plan> prepared)
    : base{framed_row(prepared->layout().root())}, binder_{std::move(prepared)}, converter_{rules()} {}

template <class Scanner>
source<Scanner>::source(const schema& row, const options& given)
    : source{make_binding_plan(row, dialect_of(given)), given} {
    use_sparse_index(given);
}

template <class Scanner>
void source<Scanner>::use_sparse_index([[maybe_unused]] const options& given) {
    if constexpr (std::same_as<Scanner, scanner>) {
        if (given.trusted && !given.strict && sparse_binder::suits(binder_.prepared(), given.limits.max_depth)) {
            this->records().set_shortcut(std::make_unique<sparse_reader>(this->records(), binder_));
        }
    }
}

template <class Scanner>
source<Scanner>::~source() = default;

template <class Scanner>
template <class T>
[[gnu::flatten]] ROWLENS_OUTLINE bool source<Scanner>::read_out_of_line(handle value, const node& type, T& scalar) {
    if constexpr (!is_read_inline<T>) {
        if (converter_.read_plain(this->tree(), value, type, scalar)) [[likely]] {
            return true;
        }
    } else if constexpr (std::same_as<T, std::string_view>) {
        if (&type == binder_.prepared().unknown_column()) return read_unknown(value, scalar);
    }
    return converter_.read(this->tree(), value, type, scalar);
}

template <class Scanner>
ROWLENS_OUTLINE bool source<Scanner>::read_unknown(handle row, std::string_view& text) {
    const auto gather = [&](rowlens::detail::arena& into) {
        unknown_members_.clear();
        const bool found = unknown_members<source>{*this, unknown_members_}.append(row, layout().root());
        return found ? into.copy(unknown_members_.view()) : std::string_view{};
    };
    text = this->derived().get(derived_key(this->tree().identity(row), purpose::unknown_members), gather);
    return !text.empty();
}

template <class Scanner>
ROWLENS_COLD auto source<Scanner>::invalid(handle value, const node& type) -> handle {
    converter_.fail_value(this->tree(), value, type);
    return {};
}

/// Returns a field of a struct that is NULL, or whose binding another value has replaced.
template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::field_again(handle opened, const node& type, std::size_t index) -> handle {
    if (!opened) return {};
    open_struct(opened, type);
    return binder_.field(type, index);
}

/// Binds a value that is no object. Returns false for NULL.
template <class Scanner>
ROWLENS_OUTLINE bool source<Scanner>::bind_other(handle value, const node& type) {
    const value_kind kind = this->kind(value);
    if (kind == value_kind::null) return false;
    if (kind == value_kind::array
            ? rules().structs_by_position || rowlens::detail::is_tuple(type.type())
            : rules().structs_by_position && converter_.is_blank_string(this->tree(), value, kind)) {
        return binder_.bind_by_position(this->tree(), value, type);
    }
    invalid(value, type);
    return false;
}

template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_array_of_one(handle value, const node& type) -> handle {
    const value_kind kind = this->kind(value);
    if (kind == value_kind::null) return {};
    if (!rules().coerces) return invalid(value, type);
    return kind == value_kind::string && this->text(value).empty() ? handle{} : value;
}

template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_text_map(handle value, const node& type) -> handle {
    if (!value || binder_.holds(this->tree(), value, type)) return value;
    if (!this->is_object(value)) return open_other_map(value, type);
    if constexpr (is_text) {
        if (this->tree().has_surely_distinct_keys(value)) return value;
    }
    if (!binder_.check_map_keys(this->tree(), value, type)) return {};
    binder_.remember(this->tree(), value, type);
    return value;
}

template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_converted_map(handle value, const node& type) -> handle {
    if (!value || binder_.holds(this->tree(), value, type)) return value;
    if (!this->is_object(value)) return open_other_map(value, type);
    if (!binder_.check_map_keys(this->tree(), value, type) || !converted_keys_are_sound(type)) return {};
    binder_.remember(this->tree(), value, type);
    return value;
}

template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_other_map(handle value, const node& type) -> handle {
    const value_kind kind = this->kind(value);
    if (kind == value_kind::null) return {};
    if (!rules().coerces) return invalid(value, type);
    if (converter_.is_blank_string(this->tree(), value, kind)) return {};
    if (kind != value_kind::array) return invalid(value, type);
    handle first{};
    cursor at = this->children(value);
    return this->next_child(at, first) ? invalid(value, type) : value;
}

/// Returns a text that is equal for two scalars only if they are. It may be put in `room`.
template <class T>
std::string_view comparable(const T& scalar, rowlens::detail::arena& room) {
    if constexpr (std::same_as<T, std::string_view>) {
        return scalar;
    } else if constexpr (std::same_as<T, rowlens::detail::bytes>) {
        return {reinterpret_cast<const char*>(scalar.data()), scalar.size()};
    } else if constexpr (std::same_as<T, decimal_value> || std::same_as<T, timestamp>) {
        return room.commit(rowlens::detail::print(room.room(rowlens::detail::max_scalar_size), scalar));
    } else {
        return room.copy({reinterpret_cast<const char*>(&scalar), sizeof scalar});
    }
}

/// Converts each key that the binder has just listed. Returns false after reporting one that is invalid or repeated.
template <class Scanner>
ROWLENS_OUTLINE bool source<Scanner>::converted_keys_are_sound(const node& type) {
    const node& key_type = type.children[0];
    printed_keys_.clear();
    for (auto& each : binder_.map_keys()) {
        const bool converts = rowlens::detail::with_scalar_type(key_type.kind, [&](auto scalar) {
            if (!converter_.convert(this->tree(), each.key, value_kind::string, key_type, scalar)) return false;
            each.text = comparable(scalar, printed_keys_);
            return true;
        });
        if (!converts) {
            invalid(each.key, key_type);
            return false;
        }
    }
    const handle twice = binder_.repeated_map_key();
    if (twice) {
        this->fail(errc::invalid_value, {this->offset(twice), &type}, "the key \"{}\" equals another as {}",
                   rowlens::detail::excerpt{this->text(twice)}, rowlens::detail::brief_type{&key_type.type()});
    }
    return !twice;
}

template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_union(handle value, const node& type, std::size_t& tag) -> handle {
    const value_kind kind = this->kind(value);
    if (kind == value_kind::null) return {};
    if (rules().tagged_unions) return open_tagged(value, type, tag);
    if (kind == value_kind::object && find_by_tag(value, type, tag)) return value;
    for (tag = 0; tag < type.size; ++tag) {
        const node& member = type.children[tag];
        if (!takes(member, value, kind)) continue;
        // Only these two can take a value and then find all of it invalid.
        return member.kind == type_kind::map || member.kind == type_kind::union_ ? unless_null(value, member) : value;
    }
    tag = 0;
    return no_alternative(value, type);
}

/// Returns the value under a key, or NULL. A key that matches exactly wins.
template <class Scanner>
auto source<Scanner>::member_under(handle object, std::string_view wanted) -> handle {
    handle in_other_case{};
    handle key{};
    handle value{};
    for (cursor at = this->children(object); this->next_member(at, key, value);) {
        const std::string_view text = this->text(key);
        if (text == wanted) return value;
        if (rules().ignores_case && rowlens::detail::equals_ignoring_ascii_case(text, wanted)) in_other_case = value;
    }
    return in_other_case;
}

/// Sets `tag` to the position of the tagged struct whose tag `object` has. Returns false if there is none.
template <class Scanner>
bool source<Scanner>::find_by_tag(handle object, const node& type, std::size_t& tag) {
    std::optional<std::string_view> searched;
    handle found{};
    for (tag = 0; tag < type.size; ++tag) {
        const node& member = type.children[tag];
        if (member.tag == nullptr) continue;
        const std::string_view key = member.children[0].declared->name;
        if (searched != key) found = member_under(object, key);
        searched = key;
        if (this->kind(found) == value_kind::string && this->text(found) == *member.tag) return true;
    }
    return false;
}

/// Reports a value that no member of a union takes. If it is an object with a wrong tag or none, the message says so.
template <class Scanner>
ROWLENS_COLD auto source<Scanner>::no_alternative(handle value, const node& type) -> handle {
    const auto members = type.members();
    const auto tagged = std::ranges::find_if(members, [](const node& each) { return each.tag != nullptr; });
    if (tagged == members.end() || !this->is_object(value)) return invalid(value, type);
    const node& key = tagged->children[0];
    const handle found = member_under(value, key.declared->name);
    if (this->kind(found) == value_kind::string) {
        this->fail(errc::invalid_value, {this->offset(found), &key}, "no alternative has the tag \"{}\"",
                   rowlens::detail::excerpt{this->text(found)});
    } else {
        this->fail(errc::invalid_value, {this->offset(value), &key}, "the tag is missing, or is no string");
    }
    return {};
}

/// Returns whether a union's `member` is one that `value` can go to.
template <class Scanner>
bool source<Scanner>::takes(const node& member, handle value, value_kind kind) {
    if (member.kind == type_kind::union_ || member.kind == type_kind::json) return true;
    if (member.kind == type_kind::array) return kind == value_kind::array;
    if (rowlens::detail::is_tuple(member.type())) return kind == value_kind::array;
    if (!is_scalar(member.kind)) return kind == value_kind::object && member.tag == nullptr;
    if (member.kind >= type_kind::string && member.kind <= type_kind::char_) {
        return rules().coerces || kind == value_kind::string;
    }
    const bool converts = rowlens::detail::with_scalar_type(
        member.kind, [&](auto scalar) { return converter_.convert(this->tree(), value, kind, member, scalar); });
    if (!converts || member.kind > type_kind::int64) return converts;
    const std::string_view text = this->text(value);
    return member.kind == type_kind::boolean ? !literal_of(text).empty() : rowlens::detail::has_integer_form(text);
}

/// Returns `value`, unless it is NULL as `member`: a union has no tag without a value.
template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::unless_null(handle value, const node& member) -> handle {
    const auto read_scalar = [&](auto scalar) { return converter_.read(this->tree(), value, member, scalar); };
    std::size_t tag = 0;
    const bool found = is_scalar(member.kind) ? rowlens::detail::with_scalar_type(member.kind, read_scalar)
                                              : static_cast<bool>(rowlens::detail::open(*this, value, member, tag));
    return found ? value : handle{};
}

/// Opens a union that is written as in `{"1":"text"}`.
template <class Scanner>
ROWLENS_OUTLINE auto source<Scanner>::open_tagged(handle object, const node& type, std::size_t& tag) -> handle {
    handle key{};
    handle value{};
    if (cursor at = this->children(this->is_object(object) ? object : handle{}); this->next_member(at, key, value)) {
        const std::string_view name = this->text(key);
        for (tag = 0; tag < type.size && type.children[tag].declared->name != name;) ++tag;
        if (handle other{}; tag < type.size && !this->next_member(at, key, other)) {
            return unless_null(value, type.children[tag]);
        }
    }
    this->fail(errc::invalid_value, {this->offset(object), &type},
               "expected a uniontype as {{\"tag\":value}}, with a tag from 0 to {}", type.size - 1);
    return {};
}

template <class Scanner>
void validate_opened(source<Scanner>& from, typename source<Scanner>::handle row, const node& type) {
    rowlens::detail::validate_opened<source<Scanner>>(from, row, type);
}

}  // namespace rowlens::json::detail
