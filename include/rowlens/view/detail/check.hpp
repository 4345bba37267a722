#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include <rowlens/schema/detail/adapted.hpp>
#include <rowlens/schema/detail/alternatives.hpp>
#include <rowlens/view/detail/copy.hpp>
#include <rowlens/view/detail/validate_typed.hpp>

// What a run-time schema cannot check: that a value converts to an enum or another converted type, and that a row has
// all that `to<T>()` needs. The functions report and return as those of copy.hpp do. They keep nothing, so they
// allocate only for the types that have to be built to be judged, such as a set.
namespace rowlens::detail {

template <class T, class... Enclosing>
constexpr bool inspect_schema() noexcept;

template <class T, class... Enclosing, class... Parts>
constexpr bool inspect_parts(type_pack<Parts...>) noexcept {
    return any_set<detail::inspect_schema<Parts, T, Enclosing...>()...>;
}

template <class Struct, std::size_t... Indices>
constexpr void require_no_collector(std::index_sequence<Indices...>) noexcept {
    static_assert(!any_set<member_of<Struct, Indices>::collects...>,
                  "rowlens: a reader cannot fill an rl::undeclared member; use json::read, or the option on_unknown");
}

/// Whether `T` has a converted type in it. It does not compile if views cannot read `T`.
template <class T, class... Enclosing>
constexpr bool inspect_schema() noexcept {
    if constexpr (category_of<T> == category::scalar || one_of<T, Enclosing...>) {
        return false;
    } else {
        if constexpr (category_of<T> == category::variant) require_choosable<chooser::view>(parts_t<T>{});
        if constexpr (category_of<T> == category::struct_) require_no_collector<T>(member_indices<T>{});
        return detail::inspect_parts<T, Enclosing...>(parts_t<T>{}) || converted<T>;
    }
}

/// Whether the rows of a reader of `Schema` need `check_opened`.
template <class Schema>
inline constexpr bool needs_check = detail::inspect_schema<Schema>() || category_of<Schema> != category::descriptor;

template <class Descriptor, class T, class Source>
bool check_value(const place<Source>& at, bool null_keeps = false);

template <class Descriptor, class T, class Member, class Source>
bool check_member([[maybe_unused]] const place<Source>& at) {
    constexpr std::size_t index = field_named<Descriptor>(Member::name.view());
    if constexpr (!Member::is_usable()) {
        return false;
    } else if constexpr (reads_as_member<child_of<Descriptor, index>, Member, Source>) {
        auto scratch = T();
        return copy_member<Descriptor, Member>(scratch, at);
    } else {
        const place<Source> field = field_of(at, index);
        return is_present_if_needed<Member>(field, at) &&
               check_value<child_of<Descriptor, index>, typename Member::type>(field, keeps_default<Member>(field));
    }
}

template <class Descriptor, class T, class Source, std::size_t... Indices>
bool check_struct(const place<Source>& at, std::index_sequence<Indices...>) {
    bool sound = has_own_tag<Descriptor, T>(at);
    [[maybe_unused]] const bool steps[] = {
        sound, (sound = sound && check_member<Descriptor, T, member_of<T, Indices>>(at))...};
    return sound;
}

template <class Descriptor, class Source, class... Parts, std::size_t... Indices>
bool check_parts(const place<Source>& at, [[maybe_unused]] std::size_t tag, type_pack<Parts...>,
                 std::index_sequence<Indices...>) {
    if constexpr (traits<Descriptor>::kind == type_kind::union_) {
        return ((tag == Indices && check_value<child_of<Descriptor, Indices>, Parts>(at.member(Indices, tag))) || ...);
    } else {
        return (check_value<child_of<Descriptor, Indices>, Parts>(field_of(at, Indices)) && ...);
    }
}

/// Whether a `T` can be made of a container that is open. `tag` is a union's.
template <class Descriptor, class T, class Source>
bool check_opened(const place<Source>& at, std::size_t tag) {
    constexpr category kind = category_of<T>;
    if (is_null_container(at)) return takes_null<T>() || refuse_null(at);
    [[maybe_unused]] typename Source::handle key{};
    [[maybe_unused]] typename Source::handle item{};
    if constexpr (kind == category::nullable) {
        check_opened<Descriptor, pointee_t<T>>(at, tag);
        return true;
    } else if constexpr (kind == category::struct_) {
        return check_struct<Descriptor, T>(at, member_indices<T>{});
    } else if constexpr (kind == category::variant || kind == category::tuple) {
        return check_parts<Descriptor>(at, tag, parts_t<T>{}, std::make_index_sequence<traits<Descriptor>::size>{});
    } else if constexpr (kind == category::sequence) {
        for (auto next = at.source->elements(at.value, *at.type); at.source->next_element(next, *at.type, item);) {
            using element = typename traits<Descriptor>::element;
            if (!check_value<element, typename T::value_type>(at.child(0, item))) return false;
        }
        return true;
    } else if constexpr (kind == category::map) {
        for (auto next = at.source->entries(at.value, *at.type); at.source->next_entry(next, *at.type, key, item);) {
            if (!check_value<typename traits<Descriptor>::key_type, map_key_t<T>>(at.child(0, key)) ||
                !check_value<typename traits<Descriptor>::mapped_type, map_value_t<T>>(at.child(1, item))) {
                return false;
            }
        }
        return true;
    } else {
        auto scratch = T();
        return copy_opened<Descriptor>(scratch, at, tag);
    }
}

template <class Descriptor, class T, class Source>
bool check_value(const place<Source>& at, bool null_keeps) {
    if constexpr (std::same_as<Descriptor, raw_json> && category_of<typename unwrapped<T>::type> != category::raw) {
        auto scratch = T();
        return copy_value<Descriptor>(scratch, at, null_keeps);
    } else if constexpr (scalar_descriptor<Descriptor>) {
        return read_typed<Descriptor>(at).has_value() || null_keeps || takes_null<T>() || refuse_null(at);
    } else {
        std::size_t tag = 0;
        const place<Source> opened = open_typed<Descriptor>(at, tag);
        return (null_keeps && !opened.value) || check_opened<Descriptor, T>(opened, tag);
    }
}

/// Whether `to<Schema>()` can be made of a row of `Schema`.
template <class Schema, class Source>
bool check_row([[maybe_unused]] const place<Source>& row, [[maybe_unused]] std::size_t tag) {
    if constexpr (needs_check<Schema>) {
        return check_opened<descriptor_t<Schema>, copy_t<Schema>>(row, tag);
    } else {
        return true;
    }
}

/// Checks `value` as `validate` does, and also converts what `Descriptor` reads as converted types.
template <class Descriptor, view View>
void validate_typed(const View& value, std::size_t tag = 0) {
    const auto& at = place_of(value);
    at.from().holding_faults([&] { validate_opened_as<Descriptor>(*at.source, at.value, *at.type, tag); });
    if (at.source->held()) throw at.source->to_error(at.source->held());
    if (!at.value) return;
    at.source->holding_faults([&] { return check_row<Descriptor>(at, tag); });
    if (at.source->held()) throw at.source->to_error(at.source->held());
}

}  // namespace rowlens::detail
