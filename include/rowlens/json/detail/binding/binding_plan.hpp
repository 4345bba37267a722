#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/json/detail/binding/key_guesses.hpp>
#include <rowlens/json/detail/binding/key_matcher.hpp>
#include <rowlens/json/detail/binding/key_table.hpp>
#include <rowlens/json/detail/dialect.hpp>
#include <rowlens/view/detail/plan.hpp>

namespace rowlens::json::detail {

using rowlens::detail::node;
using rowlens::detail::plan;

/// The keys of one struct, in the forms that the binder looks them up in. A key is *folded* when it is lower-cased, if
/// the dialect ignores case.
struct struct_keys {
    /// In `exact`, this stands for a field that is not read.
    static constexpr std::uint32_t unread = key_table::none - 1;

    key_table taken;    ///< The folded keys of the fields that are read.
    key_table exact;    ///< If an exact match wins, this has the keys of `taken` as they are spelt.
    key_table ignored;  ///< The folded keys of the fields that are declared but not read.
    key_table names;    ///< The folded names of the fields that are read, if a dot may match an underscore.

    /// A field, and an earlier one with the same key.
    struct shared_key {
        std::uint32_t field;
        std::uint32_t first;
    };
    rowlens::detail::plain_vector<shared_key> sharing;

    bool has_case_twins = false;  ///< Two fields have keys that differ only in letter case.
    bool has_more_rules = false;  ///< Each object must also go through `binder::apply_more_rules`.

    /// Every field is read under its own name, which is short and needs no escapes, and there are no more rules.
    bool has_plain_names = false;
    key_matcher matcher;
    std::unique_ptr<const key_guesses> guesses;  ///< This is null if the keys do not allow guessing.
};

/// All that can be prepared from a schema and a dialect before any input is seen. It never changes, so readers on any
/// threads may share it.
class binding_plan {
public:
    /// Throws `errc::usage` if unknown members are to be kept and `row` has no column for them.
    binding_plan(const schema& row, const dialect& rules);
    ~binding_plan();

    [[nodiscard]] const plan& layout() const noexcept { return layout_; }
    [[nodiscard]] const dialect& rules() const noexcept { return rules_; }

    /// `type` is a struct.
    [[nodiscard]] const struct_keys& keys(const node& type) const noexcept { return *keys_[type.id]; }

    /// Returns the column that gathers unknown members, or null if they are not kept.
    [[nodiscard]] const node* unknown_column() const noexcept { return unknown_column_; }

private:
    void prepare(const node& type, struct_keys& made) const;
    [[nodiscard]] std::string folded(std::string_view key) const;

    plan layout_;
    dialect rules_;
    const node* unknown_column_ = nullptr;
    std::vector<struct_keys> structs_;
    rowlens::detail::plain_vector<const struct_keys*> keys_;  // This is indexed by node id.
};

std::shared_ptr<const binding_plan> make_binding_plan(const schema& row, const dialect& rules);

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/binding/binding_plan.ipp>
#endif
