#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <type_traits>

#include <rowlens/json/detail/binding/declared_order.hpp>
#include <rowlens/json/detail/binding/flat_message.hpp>
#include <rowlens/json/detail/binding/source.hpp>
#include <rowlens/json/detail/framing/scanner.hpp>
#include <rowlens/json/kernel.hpp>
#include <rowlens/json/options.hpp>
#include <rowlens/view/detail/basic_reader.hpp>
#include <rowlens/view/special_columns.hpp>

namespace rowlens::json {
namespace detail {

template <class Schema, class Scanner = scanner>
using engine_for = std::conditional_t<std::same_as<Schema, untyped>, tree_engine<Scanner>, source<Scanner>>;

/// Returns a plan for a compile-time schema. Readers whose dialect is that of the first one share its plan, so making
/// a reader for each message is cheap.
template <class Schema>
std::shared_ptr<const binding_plan> shared_plan(const dialect& rules) {
    static const std::shared_ptr<const binding_plan> first = make_binding_plan(schema_of<Schema>(), rules);
    return first->rules() == rules ? first : make_binding_plan(schema_of<Schema>(), rules);
}

/// Returns a run-time schema with the columns that the options add.
inline schema columns_for(const schema& row, const options& given) {
    const bool keeps_unknown = given.on_unknown == on_unknown::keep && !given.printed_rows;
    return keeps_unknown && row.kind() == type_kind::struct_ ? with_unknown_column(row) : row;
}

/// Whether a descriptor has only structs and scalars, as the sparse index requires.
template <class Descriptor>
inline constexpr bool has_only_structs = is_scalar(rowlens::detail::traits<Descriptor>::kind);
template <class... Fields>
inline constexpr bool has_only_structs<struct_<Fields...>> =
    !rowlens::detail::any_set<!has_only_structs<rowlens::detail::descriptor_t<typename Fields::type>>...>;

/// Gives an engine the loops that are made for a compile-time schema.
template <class Schema, class Engine>
void prefer_typed_loops(Engine& made) {
    using row = rowlens::detail::descriptor_t<Schema>;
    declared_order::prefer<row>(made.keys(), made.layout().root());
    flat_message::prefer<row>(made.records().loader(), made.keys());
}

/// Makes the engine for any `Schema` but `dynamic`.
template <class Schema, class Engine>
ROWLENS_OUTLINE std::unique_ptr<Engine> make_engine(const options& given) {
    if constexpr (std::same_as<Schema, untyped>) {
        return std::make_unique<Engine>(nullptr, given);
    } else {
        auto made = std::make_unique<Engine>(shared_plan<Schema>(dialect_of(given)), given);
        if constexpr (std::same_as<typename Engine::tree_type, token_tree>) {
            if constexpr (has_only_structs<rowlens::detail::descriptor_t<Schema>>) made->use_sparse_index(given);
            prefer_typed_loops<Schema>(*made);
        }
        return made;
    }
}

/// Makes an engine for text with the default options. It refers to none of the code for timestamp patterns, paths to
/// records or the sparse index, so a program that gives no options does not compile that code.
template <class Schema, class Engine>
ROWLENS_OUTLINE std::unique_ptr<Engine> make_engine() {
    if constexpr (std::same_as<Schema, untyped>) {
        return std::make_unique<Engine>(nullptr);
    } else {
        static const dialect rules = dialect_of({});
        auto made = std::make_unique<Engine>(shared_plan<Schema>(rules));
        prefer_typed_loops<Schema>(*made);
        return made;
    }
}

inline rowlens::detail::reader_policy policy_of(const options& given) {
    return {given.on_error, ignores_malformed(given), given.null_for_invalid, given.on_bad_record, given.on_warning};
}

}  // namespace detail

/// Reads JSON records as rows of `Schema`: a `struct_`, a struct of the program's own, `dynamic` for a run-time
/// schema, or `untyped` for none. Iterate over it, or give it one message at a time with `parse`.
///
/// The input needs no padding or terminator and is never written to. It must outlive the reading. Once the reader's
/// buffers have grown to the largest record, reading allocates nothing. One thread at a time uses a reader.
template <class Schema>
class reader : public rowlens::detail::basic_reader<Schema, detail::engine_for<Schema>> {
    using engine = detail::engine_for<Schema>;
    using base = rowlens::detail::basic_reader<Schema, engine>;
    static constexpr bool is_dynamic = std::same_as<Schema, dynamic>;

public:
    /// Makes a reader that has no input yet. Give it input with `parse` or `reset`.
    explicit reader()
        requires(!is_dynamic)
        : base{detail::make_engine<Schema, engine>()} {}

    explicit reader(const options& given)
        requires(!is_dynamic)
        : base{detail::make_engine<Schema, engine>(given), detail::policy_of(given)} {}

    explicit reader(std::string_view text)
        requires(!is_dynamic)
        : reader{} {
        this->reset(text);
    }

    explicit reader(std::string_view text, const options& given)
        requires(!is_dynamic)
        : reader{given} {
        this->reset(text);
    }

    explicit reader(byte_stream& stream)
        requires(!is_dynamic)
        : reader{} {
        this->reset(stream);
    }

    explicit reader(byte_stream& stream, const options& given)
        requires(!is_dynamic)
        : reader{given} {
        this->reset(stream);
    }

    /// `row` is a struct. Under `on_unknown::keep`, the rows are of `with_unknown_column(row)`.
    explicit reader(const schema& row, const options& given = {})
        requires is_dynamic
        : base{std::make_unique<engine>(detail::columns_for(row, given), given), detail::policy_of(given)} {}

    reader(const schema& row, std::string_view text, const options& given = {})
        requires is_dynamic
        : reader{row, given} {
        this->reset(text);
    }

    reader(const schema& row, byte_stream& stream, const options& given = {})
        requires is_dynamic
        : reader{row, given} {
        this->reset(stream);
    }

    /// A temporary string would be gone before the first read.
    template <rowlens::detail::temporary_string Text>
    explicit reader(Text&&, const options& = {}) = delete;
    template <rowlens::detail::temporary_string Text>
    reader(const schema&, Text&&, const options& = {}) = delete;
};

}  // namespace rowlens::json
