#pragma once

#include <cstddef>
#include <utility>

#include <rowlens/view/detail/typed_scalar.hpp>

// These functions validate as `validate_opened` does, for a schema that is known at compile time. A program then
// compiles only the conversions that its schema has, and one function for each distinct type in it.
namespace rowlens::detail {

template <class Descriptor, class Source>
void validate_as(Source& from, typename Source::handle value, const node& type);

template <class Source>
using validator = void (*)(Source&, typename Source::handle, const node&);

template <class Source>
ROWLENS_OUTLINE void validate_fields(Source& from, typename Source::handle opened, const node& type,
                                     const validator<Source>* each) {
    for (std::size_t index = 0; index != type.size; ++index) {
        each[index](from, from.field(opened, type, index), type.children[index]);
    }
}

template <class Descriptor, class Source, class Indices = std::make_index_sequence<traits<Descriptor>::size>>
struct member_validators;

/// The function for each field of a struct, or each member of a union.
template <class Descriptor, class Source, std::size_t... Indices>
struct member_validators<Descriptor, Source, std::index_sequence<Indices...>> {
    // The last entry keeps the array from being empty.
    static constexpr validator<Source> all[] = {
        &validate_as<typename traits<Descriptor>::template type_at<Indices>, Source>..., nullptr};
};

/// Converts all of a container that is open, which reports any fault in it. `tag` is a union's.
template <class Descriptor, class Source>
void validate_opened_as(Source& from, typename Source::handle opened, const node& type,
                        [[maybe_unused]] std::size_t tag) {
    using parts = traits<Descriptor>;
    if (!opened) return;
    [[maybe_unused]] typename Source::handle key{};
    [[maybe_unused]] typename Source::handle item{};
    if constexpr (parts::kind == type_kind::struct_) {
        validate_fields(from, opened, type, member_validators<Descriptor, Source>::all);
    } else if constexpr (parts::kind == type_kind::array) {
        for (auto at = from.elements(opened, type); from.next_element(at, type, item);) {
            validate_as<typename parts::element>(from, item, type.children[0]);
        }
    } else if constexpr (parts::kind == type_kind::map) {
        for (auto at = from.entries(opened, type); from.next_entry(at, type, key, item);) {
            validate_as<typename parts::key_type>(from, key, type.children[0]);
            validate_as<typename parts::mapped_type>(from, item, type.children[1]);
        }
    } else {
        member_validators<Descriptor, Source>::all[tag](from, opened, type.children[tag]);
    }
}

/// A converted type is validated as what it is stored as; check.hpp has the rest.
template <class Descriptor, class Source>
ROWLENS_OUTLINE void validate_as(Source& from, typename Source::handle value, const node& type) {
    const place<Source> at{&from, &type, value};
    if constexpr (!scalar_descriptor<Descriptor>) {
        std::size_t tag = 0;
        const auto opened = open_typed<Descriptor>(at, tag).value;
        validate_opened_as<Descriptor>(from, opened, type, tag);
    } else if constexpr (converted<Descriptor>) {
        validate_as<typename traits<Descriptor>::stored>(from, value, type);
    } else {
        read_typed<Descriptor>(at);
    }
}

}  // namespace rowlens::detail
