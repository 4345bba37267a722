#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <rowlens/core/date.hpp>
#include <rowlens/core/decimal.hpp>
#include <rowlens/core/detail/path.hpp>
#include <rowlens/core/timestamp.hpp>
#include <rowlens/schema/fixed_string.hpp>
#include <rowlens/schema/raw_json.hpp>
#include <rowlens/schema/schema.hpp>

namespace rowlens {

// Descriptors are empty types that spell a schema. These are descriptors too, and are read as themselves:
// bool, the integers, float, double, decimal<P, S>, date and timestamp; and described enums, the times and durations of
// <chrono>, and the types that `convert` makes scalars (detail/adapted.hpp).

/// Read as `std::string_view`, with escapes decoded.
struct string {};

/// Read like `string`: as in the SerDes, the length is not enforced.
template <int Length>
struct varchar {};

/// Read like `string`, without trailing spaces.
template <int Length>
struct char_ {};

/// Read as `std::span<const std::byte>`, from base64.
struct binary {};

template <class Element>
struct array {};

/// `Key` is a scalar.
template <class Key, class Value>
struct map {};

/// A value of the first of `Members` that takes it.
template <class... Members>
struct union_ {};

/// `Fields` are `field`s with distinct names.
template <class... Fields>
struct struct_ {};

/// A named part of a `struct_`. `Attributes` say where a format finds it: `key<>` for JSON, `xpath<>` for XML.
template <fixed_string Name, class Type, class... Attributes>
struct field {
    static constexpr std::string_view name = Name.view();
    using type = Type;
};

/// Gives the JSON key of a field, where that is not the field's name. It is one literal key, not a path.
template <fixed_string Key>
struct key {
    static void apply_to(member& field) { field.key = std::string{Key.view()}; }
};

namespace detail {

/// The descriptor that `T` stands for: itself, unless it is one of the user's own types (see adapted.hpp).
template <class T>
struct descriptor_of {
    using type = T;
};

template <class T>
using descriptor_t = typename descriptor_of<T>::type;

template <class T>
concept hive_integer = std::signed_integral<T> && !std::same_as<T, char> && !std::same_as<T, wchar_t> && sizeof(T) <= 8;

template <type_kind Kind, class Value>
struct scalar_traits {
    static constexpr type_kind kind = Kind;
    using value_type = Value;
    static schema lower() { return schema::scalar(Kind); }
};

/// A descriptor's `kind`, its run-time type `lower()`, and its parts or the `value_type` that it is read as.
template <class Descriptor>
struct traits {
    static_assert(sizeof(Descriptor) == 0,
                  "rowlens: this type is not supported; describe it with Boost.Describe or Boost.Hana, or specialise "
                  "rl::convert for it");
};

/// Adds to a field the annotations that its type needs, which the `schema` of that type cannot hold.
template <class Descriptor>
void annotate_for([[maybe_unused]] member& made) {
    if constexpr (requires { &traits<Descriptor>::annotate; }) traits<Descriptor>::annotate(made);
}

template <class T>
using traits_of = traits<descriptor_t<T>>;

template <hive_integer T>
struct traits<T> : scalar_traits<sizeof(T) == 1   ? type_kind::int8
                                 : sizeof(T) == 2 ? type_kind::int16
                                 : sizeof(T) == 4 ? type_kind::int32
                                                  : type_kind::int64,
                                 T> {};
template <>
struct traits<bool> : scalar_traits<type_kind::boolean, bool> {};
template <>
struct traits<float> : scalar_traits<type_kind::float32, float> {};
template <>
struct traits<double> : scalar_traits<type_kind::float64, double> {};
template <>
struct traits<string> : scalar_traits<type_kind::string, std::string_view> {};
template <>
struct traits<binary> : scalar_traits<type_kind::binary, std::span<const std::byte>> {};
template <>
struct traits<raw_json> : scalar_traits<type_kind::json, std::string_view> {};
template <>
struct traits<date> : scalar_traits<type_kind::date, date> {};
template <>
struct traits<timestamp> : scalar_traits<type_kind::timestamp, timestamp> {};

template <int Precision, int Scale>
struct traits<decimal<Precision, Scale>> : scalar_traits<type_kind::decimal, decimal<Precision, Scale>> {
    static schema lower() { return schema::decimal(Precision, Scale); }
};

template <int Length>
struct traits<varchar<Length>> : scalar_traits<type_kind::varchar, std::string_view> {
    static schema lower() { return schema::varchar(Length); }
};

template <int Length>
struct traits<char_<Length>> : scalar_traits<type_kind::char_, std::string_view> {
    static schema lower() { return schema::char_(Length); }
};

template <class Element>
struct traits<array<Element>> {
    static constexpr type_kind kind = type_kind::array;
    using element = descriptor_t<Element>;
    ROWLENS_COLD static schema lower() { return schema::array(traits<element>::lower()); }
    static void annotate(member& made) { annotate_for<element>(made); }
};

template <class Key, class Value>
struct traits<map<Key, Value>> {
    static constexpr type_kind kind = type_kind::map;
    using key_type = descriptor_t<Key>;
    using mapped_type = descriptor_t<Value>;
    static_assert(is_scalar(traits<key_type>::kind), "rowlens: a map's key must be a scalar");
    ROWLENS_COLD static schema lower() { return schema::map(traits<key_type>::lower(), traits<mapped_type>::lower()); }
    static void annotate(member& made) {
        annotate_for<key_type>(made);
        annotate_for<mapped_type>(made);
    }
};

// Picks a type from a pack by overload resolution: recursion would hit the template depth limit on wide structs.
template <std::size_t Index, class T>
struct indexed {};
template <class Indices, class... Ts>
struct indexed_pack;
template <std::size_t... Indices, class... Ts>
struct indexed_pack<std::index_sequence<Indices...>, Ts...> : indexed<Indices, Ts>... {};
template <std::size_t Index, class T>
std::type_identity<T> pick(const indexed<Index, T>*);
template <std::size_t Index, class Pack>
using picked = typename decltype(pick<Index>(static_cast<Pack*>(nullptr)))::type;

template <class... Members>
struct traits<union_<Members...>> {
    static_assert(sizeof...(Members) > 0, "rowlens: a union_ needs at least one member");
    static constexpr type_kind kind = type_kind::union_;
    static constexpr std::size_t size = sizeof...(Members);
    using pack = indexed_pack<std::index_sequence_for<Members...>, Members...>;
    template <std::size_t Index>
    using type_at = descriptor_t<picked<Index, pack>>;
    static schema lower() { return schema::union_({traits_of<Members>::lower()...}); }
    static void annotate(member& made) { (annotate_for<descriptor_t<Members>>(made), ...); }
};

/// A field as constant data, so that a wide struct lowers through one loop and not through code for each field.
struct field_recipe {
    std::string_view name;
    std::size_t print;  ///< This is the name's `fingerprint`.
    schema (*lower)();
    void (*annotate)(member&);
};

template <class Descriptor, class... Attributes>
void annotate(member& made) {
    annotate_for<Descriptor>(made);
    (Attributes::apply_to(made), ...);
}

template <class Field>
inline constexpr field_recipe recipe_of = [] {
    static_assert(sizeof(Field) == 0, "rowlens: the parts of a struct_ must be field<\"name\", T>");
    return field_recipe{};
}();

template <fixed_string Name, class Type, class... Attributes>
inline constexpr field_recipe recipe_of<field<Name, Type, Attributes...>>{
    Name.view(), fingerprint(Name.view()), &traits_of<Type>::lower, &annotate<descriptor_t<Type>, Attributes...>};

schema lower_struct(std::span<const field_recipe> recipes);

template <class... Fields>
struct traits<struct_<Fields...>> {
    static constexpr type_kind kind = type_kind::struct_;
    static constexpr std::size_t size = sizeof...(Fields);
    static constexpr std::array<field_recipe, size> fields{recipe_of<Fields>...};
    using pack = indexed_pack<std::index_sequence_for<Fields...>, Fields...>;
    template <std::size_t Index>
    using type_at = descriptor_t<typename picked<Index, pack>::type>;
    static schema lower() { return lower_struct(fields); }
};

}  // namespace detail

/// Returns the run-time type of a descriptor, or of one of the program's own types.
template <class Schema>
const schema& schema_of() {
    static const schema lowered = detail::traits_of<Schema>::lower();
    return lowered;
}

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/schema/detail/descriptors.ipp>
#endif
