#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <rowlens/schema/detail/lookup.hpp>
#include <rowlens/view/detail/check.hpp>
#include <rowlens/view/detail/children.hpp>
#include <rowlens/view/detail/copy.hpp>
#include <rowlens/view/detail/place.hpp>
#include <rowlens/view/detail/typed_scalar.hpp>

// Views of a compile-time schema.
//
// Views are small values with no shared cursor: read anything, in any order, any number of times. A value is converted
// when it is asked for; a fault in it throws `error`.
//
// Lifetime: a view, and every view and string read from it, lasts until its reader moves on, and one thread at a time
// uses them. Reading through a view after that throws `errc::usage`. No view may outlive its reader.
// `to<T>()` makes a copy that lasts.
namespace rowlens {

template <class Struct, class Source>
class struct_view;
template <class Array, class Source>
class array_view;
template <class Map, class Source>
class map_view;
template <class Union, class Source>
class union_view;

namespace detail {

/// Reads a place as `Descriptor`: a scalar as an optional, a container as its view. The place is not stale.
template <class Descriptor, class Source>
struct typed_read {
    static constexpr type_kind kind = traits<Descriptor>::kind;

    static auto select() {
        if constexpr (is_scalar(kind)) {
            return std::type_identity<std::optional<typename traits<Descriptor>::value_type>>{};
        } else if constexpr (kind == type_kind::struct_) {
            return std::type_identity<struct_view<Descriptor, Source>>{};
        } else if constexpr (kind == type_kind::array) {
            return std::type_identity<array_view<Descriptor, Source>>{};
        } else if constexpr (kind == type_kind::map) {
            return std::type_identity<map_view<Descriptor, Source>>{};
        } else {
            return std::type_identity<union_view<Descriptor, Source>>{};
        }
    }

    using type = typename decltype(select())::type;

    ROWLENS_INLINE static type from(const place<Source>& at) {
        if constexpr (is_scalar(kind)) {
            return read_typed<Descriptor>(at);
        } else if constexpr (std::size_t tag = 0; kind == type_kind::union_) {
            const place<Source> opened = open_typed<Descriptor>(at, tag);
            return type{opened, tag};
        } else {
            return type{open_typed<Descriptor>(at, tag)};
        }
    }
};

/// A map's key, which is never NULL.
template <class Descriptor, class Source>
struct key_read {
    using type = typename traits<Descriptor>::value_type;
    ROWLENS_INLINE static type from(const place<Source>& at) { return read_typed<Descriptor>(at).value_or(type{}); }
};

template <class Descriptor, class Source>
struct raw_read {
    static std::string_view from(const place<Source>& at) { return at.source->raw(at.value); }
};

/// The optimiser's time grows faster than a function's size. So the fields of a struct that is wider than this are
/// read through one function for each type, and not inline.
inline constexpr std::size_t widest_inlined = 64;

template <class Read, class Source>
ROWLENS_OUTLINE auto read_wide_child(const place<Source>& parent, std::size_t index) {
    return Read::from(field_of(parent, index));
}

/// Takes steps from `parent`, which is open, and reads the end with `Read`. `way` is a struct's `field_finder`, or the
/// tag of the member that a union holds.
template <template <class, class> class Read, class Source, type_kind Kind, std::size_t Size, std::size_t Index,
          class Child, class... Rest, class Way>
ROWLENS_INLINE auto follow(const place<Source>& parent, [[maybe_unused]] const Way& way,
                           path_steps<path_step<Kind, Size, Index, Child>, Rest...>) {
    if constexpr (sizeof...(Rest) == 0 && Kind == type_kind::struct_ && Size > widest_inlined) {
        return read_wide_child<Read<Child, Source>>(parent, Index);
    } else {
        place<Source> at;
        if constexpr (Kind == type_kind::union_) {
            at = parent.member(Index, way);
        } else {
            at = way(parent, Index);
        }
        if constexpr (sizeof...(Rest) == 0) {
            return Read<Child, Source>::from(at);
        } else if constexpr (traits<Child>::kind == type_kind::union_) {
            const auto held = typed_read<Child, Source>::from(at);
            return follow<Read>(place_of(held), held.index(), path_steps<Rest...>{});
        } else {
            const place<Source> opened = at.with(at.source->open_struct(at.value, *at.type));
            return follow<Read>(opened, field_finder<Source>{opened}, path_steps<Rest...>{});
        }
    }
}

/// What a misspelt `get` returns. It converts to anything, so that the mistake is one diagnostic.
struct no_such_field {
    template <class T>
    operator T() const;
};

/// `Steps` is what `route` gives.
template <template <class, class> class Read, class Steps, class Source>
ROWLENS_INLINE auto read_path(const place<Source>& row, [[maybe_unused]] const field_finder<Source>& fields) {
    static_assert(!std::is_void_v<Steps>,
                  "rowlens: get<Path>() names a field that the schema lacks; check the spelling "
                  "(a path goes through structs, not through arrays or maps)");
    if constexpr (std::is_void_v<Steps>) {
        return no_such_field{};
    } else {
        row.require_current();
        return follow<Read>(row, fields, Steps{});
    }
}

template <class Array, class Source>
using element_range = child_range<Source, element_step<Source, typed_read<typename traits<Array>::element, Source>>>;

template <class Map, class Source>
using entry_range = child_range<Source, entry_step<Source, key_read<typename traits<Map>::key_type, Source>,
                                                   typed_read<typename traits<Map>::mapped_type, Source>>>;

}  // namespace detail

/// A row, or a struct in one. If it is NULL, so are all its fields.
template <class Struct, class Source>
class struct_view : public detail::view_base<Source> {
public:
    using schema_type = Struct;
    using detail::view_base<Source>::raw;

    struct_view() = default;
    ROWLENS_INLINE explicit struct_view(const detail::place<Source>& at) noexcept
        : detail::view_base<Source>{at}, fields_{at} {}

    /// Returns whether the struct is NULL. A row is NULL if it stands for a bad record.
    [[nodiscard]] bool is_null() const noexcept { return !this->at_.value; }

    /// Reads a field, or through dots a field of a field (`"user.geo.city"`; `\.` is a dot in a name; a union's
    /// members go by their tags). A scalar is a `std::optional`, and anything else a view.
    template <fixed_string Path>
    [[nodiscard]] ROWLENS_INLINE auto get() const {
        return detail::read_path<detail::typed_read, typename detail::route<Struct, Path>::type>(this->at_, fields_);
    }

    /// Reads a field as `get` does, but returns a fault as a result instead of throwing it.
    template <fixed_string Path>
    [[nodiscard]] auto try_get() const {
        return this->at_.attempt([this] { return get<Path>(); });
    }

    /// Returns a field's text in the input, whether or not it converts. The text is empty if the field is absent.
    template <fixed_string Path>
    [[nodiscard]] std::string_view raw() const
        requires detail::keeps_text<Source>
    {
        return detail::read_path<detail::raw_read, typename detail::route<Struct, Path>::type>(this->at_, fields_);
    }

    /// Converts all that is declared, and throws if any of it is bad.
    void validate() const { detail::validate_typed<Struct>(*this); }

    /// Returns an owning copy: a struct of the program's own, whose members take the fields of the same names, or for a
    /// descriptor a `record`. NULL is an error for a member that is no optional, pointer or container, and is not
    /// `defaulted`.
    template <class T = Struct>
    [[nodiscard]] detail::copy_t<T> to() const {
        return try_to<T>().value();
    }

    /// Makes a copy as `to` does, but returns a fault as a result instead of throwing it.
    template <class T = Struct>
    [[nodiscard]] result<detail::copy_t<T>> try_to() const {
        return detail::copy_of<T, Struct>(this->at_);
    }

private:
    [[no_unique_address]] detail::field_finder<Source> fields_;
};

/// A forward range of an array's elements. A NULL array is empty.
template <class Array, class Source>
class array_view : public detail::element_range<Array, Source> {
    using range = detail::element_range<Array, Source>;

public:
    using schema_type = Array;
    using range::range;

    [[nodiscard]] bool is_null() const noexcept { return !this->at_.value; }

    /// Returns the element at `index`, or NULL past the end. The time is linear in `index`.
    [[nodiscard]] typename range::value_type operator[](std::size_t index) const {
        return detail::typed_read<typename detail::traits<Array>::element, Source>::from(this->item_at(index));
    }

    /// Returns an owning copy, in a `std::vector`.
    template <class T = Array>
    [[nodiscard]] detail::copy_t<T> to() const {
        return try_to<T>().value();
    }

    /// Makes a copy as `to` does, but returns a fault as a result instead of throwing it.
    template <class T = Array>
    [[nodiscard]] result<detail::copy_t<T>> try_to() const {
        return detail::copy_of<T, Array>(this->at_);
    }
};

/// A forward range of a map's keys and values, as pairs, in the input's order. A NULL map is empty.
template <class Map, class Source>
class map_view : public detail::entry_range<Map, Source> {
    using range = detail::entry_range<Map, Source>;
    using read_key = detail::key_read<typename detail::traits<Map>::key_type, Source>;

public:
    using schema_type = Map;
    using key_type = typename read_key::type;
    using mapped_type = typename range::value_type::second_type;
    using range::range;

    [[nodiscard]] bool is_null() const noexcept { return !this->at_.value; }

    /// Returns the entry with exactly this key, or `end()`. It takes linear time and converts no value.
    [[nodiscard]] typename range::iterator find(const key_type& key) const {
        auto at = this->begin();
        while (at != this->end() && !same(read_key::from(at.key()), key)) ++at;
        return at;
    }

    [[nodiscard]] bool contains(const key_type& key) const { return find(key) != this->end(); }

    /// Returns the value for `key`, or NULL if there is none.
    [[nodiscard]] mapped_type operator[](const key_type& key) const {
        const auto at = find(key);
        return detail::typed_read<typename detail::traits<Map>::mapped_type, Source>::from(
            at != this->end() ? at.item() : this->null_item());
    }

    /// Returns an owning copy, in a map or a vector of pairs.
    template <class T = Map>
    [[nodiscard]] detail::copy_t<T> to() const {
        return try_to<T>().value();
    }

    /// Makes a copy as `to` does, but returns a fault as a result instead of throwing it.
    template <class T = Map>
    [[nodiscard]] result<detail::copy_t<T>> try_to() const {
        return detail::copy_of<T, Map>(this->at_);
    }

private:
    static bool same(const key_type& a, const key_type& b) noexcept {
        if constexpr (std::is_same_v<key_type, detail::bytes>) {
            return std::ranges::equal(a, b);
        } else {
            return a == b;
        }
    }
};

/// A union: NULL, or a value of one member.
template <class Union, class Source>
class union_view : public detail::view_base<Source> {
    using parts = detail::traits<Union>;

public:
    using schema_type = Union;

    union_view() = default;
    union_view(detail::place<Source> at, std::size_t tag) noexcept : detail::view_base<Source>{at}, tag_{tag} {}

    [[nodiscard]] bool is_null() const noexcept { return !this->at_.value; }

    /// Returns the tag of the member that it holds, or `std::variant_npos` for NULL.
    [[nodiscard]] std::size_t index() const noexcept { return is_null() ? std::variant_npos : tag_; }

    /// Returns the member `Tag`, which is NULL unless it is the one held.
    template <std::size_t Tag>
    [[nodiscard]] auto get() const {
        static_assert(Tag < parts::size, "rowlens: get<Tag>() names a member that the union lacks");
        this->at_.require_current();
        return detail::typed_read<typename parts::template type_at<Tag>, Source>::from(this->at_.member(Tag, tag_));
    }

    /// Calls `visitor` with the member held: a scalar itself, not an optional, or a view. For NULL it does nothing.
    template <class Visitor>
    void visit(Visitor&& visitor) const {
        [&]<std::size_t... Tags>(std::index_sequence<Tags...>) {
            ((index() == Tags ? call(visitor, get<Tags>()) : void()), ...);
        }(std::make_index_sequence<parts::size>{});
    }

    /// Converts all that is declared, and throws if any of it is bad.
    void validate() const { detail::validate_typed<Union>(*this, tag_); }

    /// Returns an owning copy, in a `std::variant`.
    template <class T = std::optional<detail::owned_t<Union>>>
    [[nodiscard]] detail::copy_t<T> to() const {
        return try_to<T>().value();
    }

    /// Makes a copy as `to` does, but returns a fault as a result instead of throwing it.
    template <class T = std::optional<detail::owned_t<Union>>>
    [[nodiscard]] result<detail::copy_t<T>> try_to() const {
        return detail::copy_of<T, Union>(this->at_, tag_);
    }

private:
    template <class Visitor, class Member>
    static void call(Visitor& visitor, const Member& member) {
        if constexpr (detail::is_optional<Member>) {
            if (member) visitor(*member);
        } else {
            visitor(member);
        }
    }

    std::size_t tag_ = 0;
};

/// Calls `row.get<Path>()`. It serves generic code, where that call would need the word `template`.
template <fixed_string Path, class Struct, class Source>
[[nodiscard]] ROWLENS_INLINE auto get(const struct_view<Struct, Source>& row) {
    return row.template get<Path>();
}

template <fixed_string Path, class Struct, class Source>
[[nodiscard]] auto try_get(const struct_view<Struct, Source>& row) {
    return row.template try_get<Path>();
}

}  // namespace rowlens

template <class Array, class Source>
inline constexpr bool std::ranges::enable_borrowed_range<rowlens::array_view<Array, Source>> = true;
template <class Map, class Source>
inline constexpr bool std::ranges::enable_borrowed_range<rowlens::map_view<Map, Source>> = true;
