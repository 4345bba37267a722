#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include <rowlens/json/detail/binding/token_tree.hpp>
#include <rowlens/json/detail/dialect.hpp>
#include <rowlens/json/options.hpp>
#include <rowlens/view/detail/convert.hpp>

namespace rowlens::json::detail {

using rowlens::detail::node;
using rowlens::detail::node_role;
using rowlens::detail::padding;

template <class T>
concept number_type = (std::is_arithmetic_v<T> && !std::same_as<T, bool>) || std::same_as<T, decimal_value>;

/// Reads the values of a `Tree` as scalars, by a dialect's rules. No call takes a NULL handle.
template <class Tree>
class converter {
public:
    using handle = typename Tree::handle;

    converter(const dialect& rules, const options& given);
    explicit converter(const dialect& rules) : rules_{rules} {}

    /// Reads a value that is of the type's own kind and is spelt plainly. Returns false if that does not apply; the
    /// caller then uses `read`.
    template <class T>
    ROWLENS_INLINE bool read_plain(Tree& tree, handle value, const node& type, T& scalar) {
        std::string_view text;
        if constexpr (std::same_as<T, bool>) {
            if (!tree.as_written(value, text)) return false;
            // Which of the two comes is hard to predict, so the length picks the word to compare with.
            const std::size_t is_false = text.size() & 1U;
            scalar = is_false == 0;
            const char* const wanted = &"true\0\0\0\0false\0\0"[8 * is_false];
            const std::uint64_t differs = rowlens::detail::load_word(text.data()) ^ rowlens::detail::load_word(wanted);
            return (differs << (32 - 8 * is_false) | (text.size() - is_false - 4)) == 0;
        } else if constexpr (number_type<T>) {
            if (std::floating_point<T> && rules_.finite_only) return false;
            return tree.as_written(value, text) && from_text<padding::eight_bytes>(tree, value, text, type, scalar);
        } else {
            if (type.kind == type_kind::json || (rules_.lowers_keys && type.role == node_role::map_key)) return false;
            return tree.plain_string(value, text) && from_text(tree, value, text, type, scalar);
        }
    }

    /// Does what `read_plain` does, for a type that is known to be `string` or `varchar`.
    ROWLENS_INLINE bool read_plain_string(Tree& tree, handle value, const node& type, std::string_view& text) {
        if (rules_.lowers_keys) [[unlikely]] {
            if (type.role == node_role::map_key) return false;
        }
        return tree.plain_string(value, text);
    }

    /// Reads any value. Returns false for NULL, and after reporting a value that is invalid.
    template <class T>
    bool read(Tree& tree, handle value, const node& type, T& scalar);

    /// Converts a value that is not null. Returns false if it is invalid, and reports nothing.
    template <class T>
    bool convert(Tree& tree, handle value, value_kind kind, const node& type, T& scalar);

    /// Reports that `value` is not of `type`.
    void fail_value(Tree& tree, handle value, const node& type);

    static bool is_blank_string(Tree& tree, handle value, value_kind kind);

    /// Appends `value` as it was written, with no blanks between tokens.
    static void append_as_written(text_buffer& out, Tree& tree, handle value);

private:
    template <padding Padding = padding::none, class T>
    ROWLENS_INLINE bool from_text(Tree& tree, handle value, std::string_view text, const node& type, T& scalar) {
        if constexpr (std::same_as<T, rowlens::detail::bytes>) {
            if (rules_.raw_binary) {
                scalar = rowlens::detail::as_bytes(text);
                return true;
            }
        }
        rowlens::detail::record_state& state = tree.state();
        return rowlens::detail::convert_text<Padding>(
            text, type,
            {timestamps_, state.derived(), derived_key(tree.identity(value), purpose::binary), &state.counts()},
            scalar);
    }

    std::string_view text_of(Tree& tree, handle value, value_kind kind, const node& type);
    std::string_view as_json(Tree& tree, handle value, purpose use);

    dialect rules_;
    rowlens::detail::timestamp_parser timestamps_;
    text_buffer json_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/binding/converter.ipp>
#endif
