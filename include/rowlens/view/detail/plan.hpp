#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/detail/path.hpp>
#include <rowlens/schema/detail/annotations.hpp>
#include <rowlens/schema/schema.hpp>
#include <rowlens/view/detail/label.hpp>

namespace rowlens::detail {

/// What a node is to its parent.
enum class node_role : std::uint8_t { row, field, element, map_key, map_value, union_member };

/// One place in a schema. Sources and sinks keep what they prepare for a place in arrays indexed by `id`.
struct node {
    type_kind kind;
    node_role role;
    bool ignored;  ///< This copies `member::ignored`.
    /// This copies `member::supplied`. A source takes nothing from the record for an ignored or supplied field.
    bool supplied;
    bool shares_keys;    ///< Two of its fields have one key, so it can be read but not written.
    std::uint32_t id;    ///< This is the node's position in the plan. A node's children have consecutive ids.
    std::uint32_t size;  ///< The number of children, in the order of `schema::members()`.
    const node* children;
    const node* parent;      ///< This is null for the row.
    const member* declared;  ///< This has the node's name, type, key and annotations.
    label name_label;
    label key_label;
    /// `epoch_annotation` sets this to the nanoseconds in one unit of a time's number. Otherwise it is 0.
    std::int64_t epoch_unit = 0;
    bool is_exact = false;             ///< By `exact_annotation`: a decimal is never rounded.
    const std::string* tag = nullptr;  ///< A union chooses this struct by this text, which `tag_of` gives.

    [[nodiscard]] std::span<const node> members() const noexcept { return {children, size}; }
    [[nodiscard]] const schema& type() const noexcept { return declared->type; }
};

/// Whether `at` is a row of columns. Such a row is never NULL itself: a bad record gives a NULL in each column.
inline bool is_table_row(const node& at) noexcept { return at.role == node_role::row && at.kind == type_kind::struct_; }

/// The dotted path of `at`. Elements, entries and union members go by the path of what holds them.
std::string path_of(const node& at);

/// A schema laid out as nodes, breadth first. Equal schemas give equal ids. Nodes last as long as the plan.
class plan {
public:
    /// A source that has a second plan gives it the `first_id` at which the ids of its first plan end.
    explicit plan(schema type, std::size_t first_id = 0);
    plan(const plan&) = delete;
    plan& operator=(const plan&) = delete;

    [[nodiscard]] const node& root() const noexcept { return nodes_[0]; }
    [[nodiscard]] std::span<const node> nodes() const noexcept { return {nodes_.data(), nodes_.size()}; }

private:
    void add(const member& declared, node_role role, const node* parent);

    member root_;
    std::size_t first_id_;
    plain_vector<node> nodes_;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/view/detail/plan.ipp>
#endif
