#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/view/source.hpp>
#include <rowlens/xml/detail/mapping/scalars.hpp>
#include <rowlens/xml/options.hpp>

namespace rowlens::xml::detail {

struct expression;
struct field_rules;

/// A `source` over a document, whoever fills that. A handle is the index of a slot.
class document_source : public record_state {
public:
    using handle = std::uint32_t;

    struct cursor {
        handle at = 0;
        handle end = 0;
    };

    ROWLENS_DECL document_source(schema type, const options& settings);

    ROWLENS_DECL ~document_source() override;

    [[nodiscard]] const plan& layout() const noexcept { return layout_; }

    template <class T>
    ROWLENS_INLINE bool read(handle value, const node& type, T& scalar) {
        if (value == 0) return false;
        if constexpr (std::same_as<T, std::string_view>) {
            if (type.kind == type_kind::json) [[unlikely]] {
                scalar = json_text(value);
                return !scalar.empty();
            }
        }
        std::string_view text;
        const scalar_status found = scalars_.read(value, type, scalar, text);
        if (found > scalar_status::null) [[unlikely]] {
            found == scalar_status::bad_text ? fail_text(value, type, text) : fail_nodes(value, type);
        }
        if constexpr (std::same_as<T, std::string_view>) {
            if (found == scalar_status::null && empty_strings_) [[unlikely]] {
                scalar = "";
                return is_empty_element(value);
            }
        }
        return found == scalar_status::value;
    }

    ROWLENS_DECL handle open_struct(handle value, const node& type);

    ROWLENS_INLINE handle field(handle value, const node& type, std::size_t index) {
        if (value == 0) return 0;
        const handle at = slots_[value].children + static_cast<handle>(index);
        if (slots_[at].is == origin::pending) resolve_field(value, type.children[index], at);
        return unless_null(at);
    }

    ROWLENS_DECL handle open_array(handle value, const node& type);

    ROWLENS_DECL handle open_map(handle value, const node& type);

    ROWLENS_INLINE cursor elements(handle value, const node&) noexcept {
        return {slots_[value].children, slots_[value].children_end};
    }
    ROWLENS_INLINE cursor entries(handle value, const node& type) noexcept { return elements(value, type); }

    ROWLENS_INLINE static bool next_element(cursor& at, const node&, handle& item) noexcept {
        if (at.at == at.end) return false;
        item = at.at++;
        return true;
    }

    ROWLENS_INLINE bool next_entry(cursor& at, const node& type, handle& key, handle& item) noexcept {
        if (!next_element(at, type, key)) return false;
        item = unless_null(at.at++);
        return true;
    }

    /// The members are tagged structs, since any other union is refused with the schema.
    ROWLENS_DECL handle open_union(handle value, const node& type, std::size_t& tag);

    /// Finds `field` of the open struct `whole` again, as the type that `make_type` gives, and sets `type` to the node
    /// of that. A schema cuts a recursive type short with `json`; this is how a copy goes one level further.
    ROWLENS_DECL handle field_as(handle whole, const node& field, schema (*make_type)(), const node*& type);

    /// Returns the offset of the element that holds the value, if that element is in the record's own text.
    ROWLENS_DECL std::uint64_t offset(handle value);

    /// The names of the elements down to the one at `target`, each with its position where its name is repeated.
    ROWLENS_DECL std::string value_path(std::uint64_t target) override;

protected:
    /// Call this when `doc_` holds the next record. Gives its row.
    ROWLENS_DECL handle start_row();

    [[nodiscard]] ROWLENS_DECL std::vector<std::string> warnings_for(std::string_view record) const;

    /// The lower-case local names of the columns that are read by name.
    [[nodiscard]] ROWLENS_DECL std::vector<std::string> named_columns() const;

    /// A text's or an attribute's value, or an element's source; for several nodes, that of the element around them.
    ROWLENS_DECL std::string_view source_of(handle value);

    document doc_;

private:
    /// The rules and the XPath evaluator. Only source.ipp needs their headers.
    struct parts;

    static constexpr handle row_slot = 1;

    ROWLENS_INLINE handle unless_null(handle at) noexcept { return slots_[at].is == origin::none ? 0 : at; }

    template <class AddChildren>
    ROWLENS_INLINE handle open(handle value, const node& type, AddChildren add_children);

    ROWLENS_DECL void resolve_field(handle whole, const node& field, handle at);

    void resolve_any_field(handle whole, const node& field, handle at);
    ROWLENS_INLINE slot find_field(handle whole, const node& field);

    ROWLENS_INLINE slot select(const field_rules& rules);

    /// The text stays in `xpath`, which is evaluated once for a record.
    ROWLENS_DECL slot compute(expression& xpath, type_kind wanted);

    void fail_text(handle value, const node& type, std::string_view text);

    void fail_nodes(handle value, const node& type);

    void fail_key(handle map, const node& type);

    [[nodiscard]] ROWLENS_DECL bool is_empty_element(handle value);

    /// Returns the value as JSON text, or empty text for NULL.
    std::string_view json_text(handle value);

    ROWLENS_DECL void set_json(handle value, std::string_view text);

    /// Reports or keeps what no column reads. It runs before any value is read, since reading changes a slot's origin.
    void find_unknown();

    /// Sets `matched_key` in the counts if a column finds something in this record, or else notes the record's names.
    void look_for_match();

    ROWLENS_DECL void mark_read(handle value, const node& type);

    plan layout_;
    slot_table slots_{doc_};
    scalar_reader scalars_;
    std::unique_ptr<parts> parts_;
    rowlens::on_unknown on_unknown_;
    handle unknown_column_ = 0;  ///< Under `on_unknown::keep`, the position of `$unknown` in the row.
    bool empty_strings_;
};

}  // namespace rowlens::xml::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/xml/detail/mapping/source.ipp>
#endif
