#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <rowlens/core/result.hpp>
#include <rowlens/schema/detail/adapted.hpp>
#include <rowlens/schema/detail/lookup.hpp>
#include <rowlens/view/detail/embedded_json.hpp>
#include <rowlens/view/detail/typed_scalar.hpp>
#include <rowlens/view/record.hpp>

// These functions make owning copies. `Descriptor` is what the value is read as, and `T` the program's type that takes
// it.
//
// These functions run with faults held. One returns false, after it has reported why, if no `T` can be made of the
// value. The nearest optional around it is then left empty, which is what `on_error::null` asks for; under the other
// policies the held fault ends the copy.
namespace rowlens::detail {

/// What `to<T>()` returns: `T`, or the owner of a descriptor.
template <class T>
using copy_t =
    typename std::conditional_t<category_of<T> == category::descriptor, owned_of<T>, std::type_identity<T>>::type;

/// `null_keeps` is true if NULL is to leave `into` as it is.
template <class Descriptor, class T, class Source>
bool copy_value(T& into, const place<Source>& at, bool null_keeps = false);

/// NULL goes into what can say so, and into a container as emptiness. Anything else would be a value made up.
template <class T>
constexpr bool takes_null() noexcept {
    if constexpr (converted<T> && !converted_scalar<T>) {
        return can_be_null<typename converter<T>::as>();
    } else {
        return can_be_null<T>() || is_empty_for_null<T>;
    }
}

template <class Source>
ROWLENS_COLD bool refuse_null(const place<Source>& at) {
    return refuse_value(at, "the value is missing or null, but its member is neither optional nor defaulted");
}

template <class T, class Stored, class Source>
bool copy_converted(T& into, Stored&& stored, const place<Source>& at) {
    std::optional<T> value = convert_from<T>(std::forward<Stored>(stored));
    if (!value) return refuse_unexpected(at, converter<T>::expected());
    into = std::move(*value);
    return true;
}

template <class T, class Source>
bool copy_null(T& into, const place<Source>& at) {
    if constexpr (!takes_null<T>()) {
        return refuse_null(at);
    } else if constexpr (converted<T>) {
        return copy_converted(into, typename converter<T>::as(), at);
    } else {
        into = T();
        return true;
    }
}

/// Calls `fill` with what lies inside the optionals, pointers and conversions of `into`. It stops at a `Value`.
template <class Value, class T, class Source, class Fill>
bool copy_inside(T& into, const place<Source>& at, const Fill& fill) {
    constexpr bool is_direct = std::same_as<T, Value> || (unsigned_integer<T> && std::integral<Value>);
    if constexpr (!is_direct && category_of<T> == category::nullable) {
        if (!copy_inside<Value>(make_present(into), at, fill)) into = T();
        return true;
    } else if constexpr (!is_direct && converted<T>) {
        using as = typename converter<T>::as;
        std::conditional_t<std::same_as<as, std::string_view>, std::string, as> stored{};
        return copy_inside<Value>(stored, at, fill) && copy_converted(into, std::move(stored), at);
    } else {
        return fill(into);
    }
}

/// The descriptor of a member that can take a scalar which is read as `Value`.
template <class Value>
using copied_descriptor = std::conditional_t<std::same_as<Value, bytes>, binary, descriptor_t<Value>>;

template <class T, class Value, class Source>
bool copy_scalar(T& into, Value& value, [[maybe_unused]] const place<Source>& at) {
    static_assert(!std::same_as<T, std::string_view>, "rowlens: to<T>() makes an owning copy; use std::string");
    // Braces alone would take an integer as a decimal's unscaled digits, a date's days or a string's one character.
    static_assert(
        std::is_arithmetic_v<Value> ? std::is_arithmetic_v<T> : std::same_as<descriptor_t<T>, copied_descriptor<Value>>,
        "rowlens: to<T>() would change a value's meaning; give the member the field's type");
    if constexpr (std::same_as<T, Value>) {
        into = std::move(value);
    } else if constexpr (std::same_as<Value, std::string_view> || std::same_as<Value, bytes>) {
        into.assign(value.begin(), value.end());
    } else if constexpr (unsigned_integer<T> && std::integral<Value>) {
        return copy_converted(into, int128{value}, at);
    } else {
        static_assert(
            requires { T{value}; }, "rowlens: to<T>() would narrow a value; give the member the field's type");
        into = T{value};
    }
    return true;
}

/// Copies the text of a `json` column.
template <class T, class Source>
bool copy_json(T& into, std::string_view text, [[maybe_unused]] const place<Source>& at) {
    if constexpr (category_of<T> == category::raw) {
        into.text.assign(text);
    } else if constexpr (category_of<T> == category::text) {
        into.assign(text);
    } else {
        embedded_rules rules;
        if constexpr (requires { at.source->rules_for_embedded(); }) rules = at.source->rules_for_embedded();
        const auto done = embedded_json<T>::read(into, text, rules);
        if (done) return true;
        const error& why = done.error();
        return refuse_value(at,
                            why.path().empty() ? why.message() : fmt::format("at {}: {}", why.path(), why.message()));
    }
    return true;
}

/// A tagged struct that no union chose may lack its tag, but must not have another.
template <class Descriptor, class T, class Source>
bool has_own_tag([[maybe_unused]] const place<Source>& at) {
    if constexpr (tagged_struct<T>) {
        if constexpr (constexpr std::size_t index = field_named<Descriptor>(tag_for<T>::key); index != no_member) {
            const place<Source> tag_at = field_of(at, index);
            const auto found = read_typed<string>(tag_at);
            if (found && *found != tag_for<T>::value) {
                return refuse_unexpected(tag_at, fmt::format("\"{}\"", tag_for<T>::value));
            }
        }
    }
    return true;
}

/// A `defaulted` member keeps its value if the field is absent, and also if it is NULL and the member cannot say so.
template <class Member, class Source>
bool keeps_default(const place<Source>& field) noexcept {
    return Member::is_defaulted && (!field.value || !can_be_null<typename Member::type>());
}

/// Returns false if a member that needs a value has none. The fault is at the struct `whole`, as the field is nowhere.
template <class Member, class Source>
bool is_present_if_needed(const place<Source>& field, const place<Source>& whole) {
    return field.value || Member::is_defaulted || takes_null<typename Member::type>() ||
           refuse_null(field.with(whole.value));
}

/// Whether `Descriptor` is of this kind, or holds one with no struct between.
template <class Descriptor, type_kind Kind>
inline constexpr bool leads_to = traits<Descriptor>::kind == Kind;
template <class Element, type_kind Kind>
inline constexpr bool leads_to<array<Element>, Kind> = leads_to<descriptor_t<Element>, Kind>;
template <class Key, class Value, type_kind Kind>
inline constexpr bool leads_to<map<Key, Value>, Kind> = leads_to<descriptor_t<Value>, Kind>;
template <class... Members, type_kind Kind>
inline constexpr bool leads_to<union_<Members...>, Kind> = (leads_to<descriptor_t<Members>, Kind> || ...);

/// The field has `json` where the member has a struct, as a recursive type does, and the source can read the field
/// again as the member's own type. XML needs that, since its JSON text has no numbers and no array of one item.
template <class Field, class Member, class Source>
concept reads_as_member = requires { &Source::field_as; } && leads_to<Field, type_kind::json> &&
                          leads_to<descriptor_t<typename Member::type>, type_kind::struct_>;

template <class Descriptor, class Member, class T, class Source>
bool copy_member([[maybe_unused]] T& into, [[maybe_unused]] const place<Source>& at) {
    constexpr std::size_t index = field_named<Descriptor>(Member::name.view());
    static_assert(index != no_member, "rowlens: to<T>() needs a field of the same name for each member of T");
    if constexpr (index != no_member && Member::is_usable()) {
        place<Source> field = field_of(at, index);
        if constexpr (reads_as_member<child_of<Descriptor, index>, Member, Source>) {
            using own = descriptor_t<typename Member::type>;
            field.value =
                at.source->field_as(at.value, *field.type, [] { return schema{schema_of<own>()}; }, field.type);
            return is_present_if_needed<Member>(field, at) &&
                   copy_value<own>(Member::in(into), field, keeps_default<Member>(field));
        } else {
            return is_present_if_needed<Member>(field, at) &&
                   copy_value<child_of<Descriptor, index>>(Member::in(into), field, keeps_default<Member>(field));
        }
    } else {
        return false;
    }
}

template <class Descriptor, class T, class Source, std::size_t... Indices>
bool copy_struct(T& into, const place<Source>& at, std::index_sequence<Indices...>) {
    if constexpr (category_of<T> == category::tuple) {
        static_assert(sizeof...(Indices) == traits<Descriptor>::size,
                      "rowlens: to<T>() needs a tuple element for each field");
        return (copy_value<child_of<Descriptor, Indices>>(std::get<Indices>(into), field_of(at, Indices)) && ...);
    } else {
        return (has_own_tag<Descriptor, T>(at) && ... && copy_member<Descriptor, member_of<T, Indices>>(into, at));
    }
}

template <class Descriptor, class T, class Source, std::size_t... Tags>
bool copy_union(T& into, const place<Source>& at, std::size_t tag, std::index_sequence<Tags...>) {
    static_assert(std::variant_size_v<T> - null_alternatives<T> == sizeof...(Tags),
                  "rowlens: to<T>() needs an alternative for each union member");
    return ((tag == Tags && copy_value<child_of<Descriptor, Tags>>(into.template emplace<Tags + null_alternatives<T>>(),
                                                                   at.member(Tags, tag))) ||
            ...);
}

template <class Descriptor, class T, class Source>
bool copy_array(T& into, const place<Source>& at) {
    constexpr category kind = category_of<T>;
    if constexpr (kind != category::fixed_array) into.clear();
    [[maybe_unused]] std::size_t count = 0;
    typename Source::handle item{};
    for (auto next = at.source->elements(at.value, *at.type); at.source->next_element(next, *at.type, item); ++count) {
        auto element = typename T::value_type();
        if (!copy_value<typename traits<Descriptor>::element>(element, at.child(0, item))) return false;
        if constexpr (kind == category::sequence) {
            into.push_back(std::move(element));
        } else if constexpr (kind == category::set) {
            into.insert(into.end(), std::move(element));
            if (into.size() == count) return refuse_value(at.child(0, item), "the set has this element already");
        } else if (count < into.size()) {
            into[count] = std::move(element);
        }
    }
    return count == into.size() || refuse_unexpected(at, fmt::format("an array of {} elements", into.size()));
}

template <class Descriptor, class T, class Source>
bool copy_map(T& into, const place<Source>& at) {
    into.clear();
    typename Source::handle key{};
    typename Source::handle item{};
    for (auto next = at.source->entries(at.value, *at.type); at.source->next_entry(next, *at.type, key, item);) {
        std::pair<map_key_t<T>, map_value_t<T>> entry{};
        if (!copy_value<typename traits<Descriptor>::key_type>(entry.first, at.child(0, key)) ||
            !copy_value<typename traits<Descriptor>::mapped_type>(entry.second, at.child(1, item))) {
            return false;
        }
        const std::size_t before = into.size();
        into.insert(into.end(), std::move(entry));
        if (into.size() == before) return refuse_value(at.child(0, key), "the map has this key already");
    }
    return true;
}

/// Whether an open container is NULL. A row that stands for a bad record is not: it is a struct of NULLs.
template <class Source>
bool is_null_container(const place<Source>& at) noexcept {
    return !at.value && !is_table_row(*at.type);
}

template <class Descriptor, class T, class Source>
bool copy_container(T& into, const place<Source>& at, [[maybe_unused]] std::size_t tag) {
    constexpr type_kind kind = traits<Descriptor>::kind;
    constexpr category own = category_of<T>;
    if constexpr (kind == type_kind::struct_ && own == category::struct_) {
        return copy_struct<Descriptor>(into, at, member_indices<T>{});
    } else if constexpr (kind == type_kind::struct_ && own == category::tuple) {
        return copy_struct<Descriptor>(into, at, std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (kind == type_kind::map && own == category::map) {
        return copy_map<Descriptor>(into, at);
    } else if constexpr (kind == type_kind::union_ && own == category::variant) {
        return copy_union<Descriptor>(into, at, tag, std::make_index_sequence<traits<Descriptor>::size>{});
    } else if constexpr (kind == type_kind::array &&
                         (own == category::sequence || own == category::set || own == category::fixed_array)) {
        return copy_array<Descriptor>(into, at);
    } else {
        static_assert(sizeof(T) == 0, "rowlens: to<T>() needs a member of the same kind as its field");
        return false;
    }
}

/// Copies a container that is open. `tag` is a union's.
template <class Descriptor, class T, class Source>
bool copy_opened(T& into, const place<Source>& at, std::size_t tag) {
    if (is_null_container(at)) return copy_null(into, at);
    return copy_inside<void>(into, at, [&](auto& inner) { return copy_container<Descriptor>(inner, at, tag); });
}

template <class Descriptor, class T, class Source>
bool copy_value(T& into, const place<Source>& at, bool null_keeps) {
    if constexpr (scalar_descriptor<Descriptor>) {
        auto value = read_typed<Descriptor>(at);
        if (!value) return null_keeps || copy_null(into, at);
        if constexpr (std::same_as<Descriptor, raw_json>) {
            return copy_inside<void>(into, at, [&](auto& inner) { return copy_json(inner, *value, at); });
        } else {
            using read_as = typename traits<Descriptor>::value_type;
            return copy_inside<read_as>(into, at, [&](auto& inner) { return copy_scalar(inner, *value, at); });
        }
    } else {
        std::size_t tag = 0;
        const place<Source> opened = open_typed<Descriptor>(at, tag);
        return (null_keeps && !opened.value) || copy_opened<Descriptor>(into, opened, tag);
    }
}

template <class T, class Descriptor, class Source>
result<copy_t<T>> copy_of(const place<Source>& opened, std::size_t tag = 0) {
    if (opened.is_stale()) return stale_view_error();
    Source& from = *opened.source;
    auto copy = copy_t<T>();
    const bool made = from.holding_faults([&] { return copy_opened<Descriptor>(copy, opened, tag); });
    if (from.held()) return from.to_error(from.held());
    if (!made) return from.to_error(from.nulled());
    return copy;
}

}  // namespace rowlens::detail
