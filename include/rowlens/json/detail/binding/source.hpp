#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <rowlens/json/detail/binding/binder.hpp>
#include <rowlens/json/detail/binding/converter.hpp>
#include <rowlens/json/detail/binding/plain_numbers.hpp>
#include <rowlens/json/detail/tree_engine.hpp>
#include <rowlens/view/detail/embedded_json.hpp>

namespace rowlens::json::detail {

class column_reader;
class scanner;

/// The engine of a reader with a schema, and so the `source` behind its views. To a scanner it adds a binder, for keys,
/// and a converter, for scalars. What is left to it is which kinds of value each kind of container takes.
///
/// The members here are the usual cases, which are inlined into the views. The others are in source.ipp.
template <class Scanner>
class source : public tree_engine<Scanner> {
    using base = tree_engine<Scanner>;

public:
    using typename base::cursor;
    using typename base::handle;
    using typename base::tree_type;

    /// `prepared` must have been made for `dialect_of(given)`. The option `trusted` also needs `use_sparse_index`.
    source(std::shared_ptr<const binding_plan> prepared, const options& given);
    /// Makes a source with the default options.
    explicit source(std::shared_ptr<const binding_plan> prepared);
    source(const schema& row, const options& given);
    ~source() override;

    /// Reads by the sparse index, if the options ask for that and the schema suits it. It is a step of its own so that
    /// a program whose schemas cannot suit does not compile that index.
    void use_sparse_index(const options& given);

    [[nodiscard]] const plan& layout() const noexcept { return binder_.prepared().layout(); }
    [[nodiscard]] rowlens::detail::embedded_rules rules_for_embedded() const noexcept {
        return {rules().ignores_case, rules().coerces, rules().unknown == on_unknown::fail};
    }
    [[nodiscard]] binder<tree_type>& keys() noexcept { return binder_; }

    /// Returns the place for what reads this source into columns. It stays empty until that is first done.
    [[nodiscard]] std::shared_ptr<column_reader>& columns() noexcept { return columns_; }

    template <class Input>
    void restart(Input& input) {
        base::restart(input);
        binder_.watch_keys(true);
    }

    void start_message(std::string_view text) {
        base::start_message(text);
        binder_.watch_keys(false);
    }

    ROWLENS_INLINE bool take_message(std::string_view text, handle& row)
        requires std::same_as<Scanner, scanner>
    {
        return this->records().take_message(text, row);
    }

    /// Returns false for NULL.
    template <class T>
    ROWLENS_INLINE bool read(handle value, const node& type, T& scalar) {
        if (!value) return false;
        if constexpr (is_read_inline<T>) {
            if (converter_.read_plain(this->tree(), value, type, scalar)) [[likely]] {
                return true;
            }
        } else if constexpr (is_text && std::signed_integral<T>) {
            const std::int64_t number = plain_integer(this->tree().indexed(), value);
            if (number != not_plain_integer && std::in_range<T>(number)) [[likely]] {
                scalar = static_cast<T>(number);
                return true;
            }
        } else if constexpr (is_text && std::same_as<T, double>) {
            if (const auto [number, is_plain] = plain_double(this->tree().indexed(), value); is_plain) [[likely]] {
                scalar = number;
                return true;
            }
        }
        return read_by_copy(value, type, scalar);
    }

    /// Does what `read` does, for a type that is known to be `string` or `varchar`.
    ROWLENS_INLINE bool read_string(handle value, const node& type, std::string_view& text) {
        if (!value) return false;
        if (converter_.read_plain_string(this->tree(), value, type, text)) [[likely]] {
            return true;
        }
        std::string_view result;  // As in `read_by_copy`, this lets the caller's variable stay in registers.
        const bool found = converter_.read(this->tree(), value, type, result);
        text = result;
        return found;
    }

    ROWLENS_INLINE handle open_struct(handle value, const node& type) {
        if (!value || binder_.holds(this->tree(), value, type)) return value;
        const bool sound =
            this->is_object(value) ? binder_.bind_by_key(this->tree(), value, type) : bind_other(value, type);
        return sound ? value : handle{};
    }

    ROWLENS_INLINE handle field(handle opened, const node& type, std::size_t index) {
        return field(fields_of(opened, type), opened, type, index);
    }

    /// What a typed view keeps of an open struct, so that each field is found with one comparison.
    struct fields {
        const binding<tree_type>* own = nullptr;
        decltype(binding<tree_type>::bound) stamp{};
    };

    [[nodiscard]] ROWLENS_INLINE fields fields_of(handle opened, const node& type) const noexcept {
        return {&binder_.binding_of(type), this->tree().stamp(opened)};
    }

    ROWLENS_INLINE handle field(const fields& kept, handle opened, const node& type, std::size_t index) {
        if (kept.own->bound != kept.stamp) [[unlikely]] {
            return field_again(opened, type, index);
        }
        return kept.own->slots[index];
    }

    ROWLENS_INLINE handle open_array(handle value, const node& type) {
        return !value || this->is_array(value) ? value : open_array_of_one(value, type);
    }

    ROWLENS_INLINE cursor elements(handle opened, const node&) const noexcept {
        return !opened || this->is_array(opened) ? this->children(opened) : this->tree().only(opened);
    }

    ROWLENS_INLINE bool next_element(cursor& at, const node&, handle& value) const noexcept {
        return this->next_child(at, value);
    }

    ROWLENS_INLINE handle open_map(handle value, const node& type) {
        const type_kind key_kind = type.children[0].kind;
        const bool has_text_keys = key_kind == type_kind::string || key_kind == type_kind::varchar;
        return has_text_keys ? open_text_map(value, type) : open_converted_map(value, type);
    }

    /// Does what `open_map` does, for keys that are known to be `string` or `varchar`.
    handle open_text_map(handle value, const node& type);

    ROWLENS_INLINE cursor entries(handle opened, const node&) const noexcept { return this->children(opened); }

    ROWLENS_INLINE bool next_entry(cursor& at, const node&, handle& key, handle& value) const noexcept {
        return this->next_member(at, key, value);
    }

    handle open_union(handle value, const node& type, std::size_t& tag);

private:
    static constexpr bool is_text = std::same_as<tree_type, token_tree>;

    template <class T>
    static constexpr bool is_read_inline = std::same_as<T, bool> || std::same_as<T, std::string_view>;

    [[nodiscard]] const dialect& rules() const noexcept { return binder_.prepared().rules(); }

    /// Passing a copy lets the caller's variable stay in registers.
    template <class T>
    ROWLENS_INLINE bool read_by_copy(handle value, const node& type, T& scalar) {
        T result{};
        const bool found = read_out_of_line(value, type, result);
        scalar = result;
        return found;
    }

    template <class T>
    bool read_out_of_line(handle value, const node& type, T& scalar);
    bool read_unknown(handle row, std::string_view& text);

    handle invalid(handle value, const node& type);
    handle field_again(handle opened, const node& type, std::size_t index);
    bool bind_other(handle value, const node& type);
    handle open_array_of_one(handle value, const node& type);
    handle open_converted_map(handle value, const node& type);
    handle open_other_map(handle value, const node& type);
    bool converted_keys_are_sound(const node& type);
    handle member_under(handle object, std::string_view wanted);
    bool find_by_tag(handle object, const node& type, std::size_t& tag);
    handle no_alternative(handle value, const node& type);
    bool takes(const node& member, handle value, value_kind kind);
    handle unless_null(handle value, const node& member);
    handle open_tagged(handle object, const node& type, std::size_t& tag);

    binder<tree_type> binder_;
    converter<tree_type> converter_;
    rowlens::detail::arena printed_keys_;
    text_buffer unknown_members_;
    std::shared_ptr<column_reader> columns_;  // Unlike a unique pointer, this needs no definition of the class.
};

/// Converts all of an open row, as the general function in view/detail/walk.hpp does. This one is compiled once.
template <class Scanner>
void validate_opened(source<Scanner>& from, typename source<Scanner>::handle row, const node& type);

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/binding/source.ipp>
#endif
