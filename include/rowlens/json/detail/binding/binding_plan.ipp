#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <rowlens/core/detail/text/lower.hpp>
#include <rowlens/json/detail/binding/binding_plan.hpp>
#include <rowlens/view/special_columns.hpp>

// A plan is made once for many records, so these functions are marked cold: they are compiled for size.
namespace rowlens::json::detail {

inline std::size_t count_structs(const plan& layout) noexcept {
    std::size_t count = 0;
    for (const node& type : layout.nodes()) count += type.kind == type_kind::struct_ ? 1U : 0U;
    return count;
}

ROWLENS_COLD ROWLENS_DECL binding_plan::binding_plan(const schema& row, const dialect& rules)
    : layout_{row}, rules_{rules}, structs_(count_structs(layout_)), keys_(layout_.nodes().size(), nullptr) {
    if (rules.unknown == on_unknown::keep) {
        unknown_column_ = &layout_.root().children[rowlens::detail::unknown_column_of(row)];
    }
    struct_keys* next = structs_.data();
    for (const node& type : layout_.nodes()) {
        if (type.kind != type_kind::struct_) continue;
        prepare(type, *next);
        keys_[type.id] = next++;
    }
}

ROWLENS_DECL binding_plan::~binding_plan() = default;

ROWLENS_COLD ROWLENS_DECL std::string binding_plan::folded(std::string_view key) const {
    return rules_.ignores_case ? rowlens::detail::lowered(key) : std::string{key};
}

ROWLENS_COLD ROWLENS_DECL void binding_plan::prepare(const node& type, struct_keys& made) const {
    const auto key_of = [this](const node& field) -> std::string_view {
        return rules_.keys_are_names ? field.declared->name : rowlens::detail::key_of(*field.declared);
    };
    const auto is_read = [this](const node& field) {
        return rules_.keys_are_names || (!field.ignored && !field.supplied);
    };
    for (std::uint32_t field = 0; field < type.size; ++field) {
        const node& child = type.children[field];
        if (&child == unknown_column_) continue;
        if (!is_read(child)) {
            made.ignored.add(folded(key_of(child)), field);
            continue;
        }
        std::uint32_t first = made.taken.add(folded(key_of(child)), field);
        if (rules_.exact_case_wins) first = made.exact.add(key_of(child), field);
        if (first != field) made.sharing.push_back({field, first});
        if (rules_.dots_in_keys) made.names.add(folded(child.declared->name), field);
    }
    for (std::uint32_t field = 0; field < type.size; ++field) {
        const node& child = type.children[field];
        if (rules_.column_numbers && !child.supplied && &child != unknown_column_) {
            const std::string number = std::string{"_col"}.append(fmt::format_int{field}.c_str());
            const bool is_free = made.taken.find(number) == key_table::none;
            if (is_free && made.ignored.find(number) == key_table::none) {
                (is_read(child) ? made.taken : made.ignored).add(number, field);
            }
        }
        // A key that exactly names a field that is not read must not go to a twin that is.
        if (rules_.exact_case_wins && !is_read(child) && made.taken.find(folded(key_of(child))) != key_table::none) {
            made.exact.add(key_of(child), struct_keys::unread);
        }
    }

    // A key with a twin is matched in place only in its exact spelling.
    key_table twins;
    for (const key_table::key& each : made.exact.keys()) {
        const std::string key = folded(each.text);
        if (made.taken.find(key) != each.field) twins.add(key, 0);
    }
    made.has_case_twins = !twins.keys().empty();
    rowlens::detail::buffer<key_matcher::key> matched;
    for (const key_table::key& each : made.taken.keys()) {
        const bool has_twin = twins.find(each.text) != key_table::none;
        matched.push_back({each.text, has_twin ? key_pattern::unsure : each.field, rules_.ignores_case});
    }
    for (const key_table::key& each : made.exact.keys()) {
        if (each.field != struct_keys::unread && twins.find(folded(each.text)) != key_table::none) {
            matched.push_back({each.text, each.field, false});
        }
    }
    made.matcher = key_matcher{matched};
    made.guesses = key_guesses::of(made.matcher);
    made.has_more_rules = rules_.dots_in_keys || !made.sharing.empty() || rules_.unknown == on_unknown::fail ||
                          (unknown_column_ != nullptr && type.parent == nullptr);
    made.has_plain_names = !made.has_more_rules;
    for (const node& field : type.members()) {
        if (!is_read(field) || key_of(field) != field.declared->name || field.name_label.size == 0) {
            made.has_plain_names = false;
        }
    }
}

ROWLENS_COLD ROWLENS_DECL std::shared_ptr<const binding_plan> make_binding_plan(const schema& row,
                                                                                const dialect& rules) {
    return std::make_shared<const binding_plan>(row, rules);
}

}  // namespace rowlens::json::detail
