#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/schema/descriptors.hpp>
#include <rowlens/schema/detail/adapted.hpp>
#include <rowlens/view/detail/place.hpp>

// The functions here take a place that is not stale.
namespace rowlens::detail {

template <class Descriptor>
concept scalar_descriptor = is_scalar(traits<Descriptor>::kind);

template <class Descriptor>
concept text_descriptor =
    traits<Descriptor>::kind == type_kind::string || traits<Descriptor>::kind == type_kind::varchar;

/// The type in which sources and sinks carry a scalar: one for each kind, whatever the descriptor.
template <class Descriptor>
using carried_t = std::conditional_t<traits<Descriptor>::kind == type_kind::decimal, decimal_value,
                                     std::conditional_t<traits<Descriptor>::kind == type_kind::int64, std::int64_t,
                                                        typename traits<Descriptor>::value_type>>;

template <class Source>
ROWLENS_INLINE place<Source> field_of(const place<Source>& opened, std::size_t index) {
    return opened.child(index, opened.source->field(opened.value, *opened.type, index));
}

/// Finds the fields of one open struct. A source may have something worked out once for all of them, as its `fields`.
template <class Source>
class field_finder {
public:
    field_finder() = default;
    ROWLENS_INLINE explicit field_finder(const place<Source>& /*opened*/) noexcept {}

    ROWLENS_INLINE place<Source> operator()(const place<Source>& opened, std::size_t index) const {
        return field_of(opened, index);
    }
};

template <class Source>
    requires requires { typename Source::fields; }
class field_finder<Source> {
public:
    field_finder() = default;
    ROWLENS_INLINE explicit field_finder(const place<Source>& opened) noexcept
        : kept_{opened.source->fields_of(opened.value, *opened.type)} {}

    ROWLENS_INLINE place<Source> operator()(const place<Source>& opened, std::size_t index) const {
        return opened.child(index, opened.source->field(kept_, opened.value, *opened.type, index));
    }

private:
    typename Source::fields kept_;
};

/// Opens a container as `open` does, but compiles only the code for its descriptor. `tag` receives a union's tag.
template <class Descriptor, class Source>
ROWLENS_INLINE place<Source> open_typed(const place<Source>& at, [[maybe_unused]] std::size_t& tag) {
    constexpr type_kind kind = traits<Descriptor>::kind;
    if constexpr (kind == type_kind::struct_) {
        return at.with(at.source->open_struct(at.value, *at.type));
    } else if constexpr (kind == type_kind::array) {
        return at.with(at.source->open_array(at.value, *at.type));
    } else if constexpr (kind == type_kind::union_) {
        return at.with(at.source->open_union(at.value, *at.type, tag));
    } else if constexpr (text_descriptor<typename traits<Descriptor>::key_type> &&
                         requires { &Source::open_text_map; }) {
        return at.with(at.source->open_text_map(at.value, *at.type));
    } else {
        return at.with(at.source->open_map(at.value, *at.type));
    }
}

/// Reports that the value at a place is invalid. Returns false, for the caller to return.
template <class Source>
ROWLENS_COLD bool refuse_value(const place<Source>& at, std::string_view problem) {
    std::uint64_t offset = at.source->record_offset();
    if constexpr (requires { at.source->offset(at.value); }) {
        if (at.value) offset = at.source->offset(at.value);
    }
    at.source->fail(errc::invalid_value, {offset, at.type}, "{}", problem);
    return false;
}

/// Reports that the value at a place is not what `expected` says. Returns false.
template <class Source>
ROWLENS_COLD bool refuse_unexpected(const place<Source>& at, std::string_view expected) {
    if constexpr (keeps_text<Source>) {
        return refuse_value(at, fmt::format("expected {}, found {}", expected, excerpt{at.source->raw(at.value)}));
    } else {
        return refuse_value(at, fmt::format("expected {}", expected));
    }
}

template <scalar_descriptor Descriptor, class Source>
ROWLENS_INLINE std::optional<typename traits<Descriptor>::value_type> read_typed(const place<Source>& at) {
    if constexpr (converted<Descriptor>) {
        auto stored = read_typed<typename traits<Descriptor>::stored>(at);
        if (!stored) return std::nullopt;
        std::optional<Descriptor> value = convert_from<Descriptor>(std::move(*stored));
        if (!value) refuse_unexpected(at, converter<Descriptor>::expected());
        return value;
    } else {
        carried_t<Descriptor> value{};
        constexpr type_kind kind = traits<Descriptor>::kind;
        if constexpr (text_descriptor<Descriptor> && requires { &Source::read_string; }) {
            if (!at.source->read_string(at.value, *at.type, value)) return std::nullopt;
        } else {
            if (!at.source->read(at.value, *at.type, value)) return std::nullopt;
        }
        if constexpr (kind == type_kind::decimal) {
            return Descriptor{value.unscaled};
        } else {
            return value;
        }
    }
}

}  // namespace rowlens::detail
