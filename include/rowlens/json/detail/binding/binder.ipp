#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/text/lower.hpp>
#include <rowlens/core/detail/text/repeated.hpp>
#include <rowlens/json/detail/binding/binder.hpp>
#include <rowlens/view/special_columns.hpp>

namespace rowlens::json::detail {

template <class Tree>
ROWLENS_OUTLINE std::string_view lowered_key(Tree& tree, typename Tree::handle key) {
    const std::string_view text = tree.text(key);
    if (rowlens::detail::is_lower(text)) return text;
    const auto lower = [text](rowlens::detail::arena& into) {
        return into.commit(rowlens::detail::write_lower(into.room(rowlens::detail::max_lower_size(text.size())), text));
    };
    return tree.state().derived().get(derived_key(tree.identity(key), purpose::lowered), lower);
}

template <class Tree>
ROWLENS_OUTLINE binder<Tree>::binder(std::shared_ptr<const binding_plan> prepared)
    : bindings_(prepared->layout().nodes().size(), {}), plan_{std::move(prepared)} {
    const auto room_for = [](const node& type) { return 1 + std::max<std::size_t>(type.size, least_slots); };
    std::size_t total = 0;
    std::size_t widest = 0;
    for (const node& type : plan_->layout().nodes()) {
        if (type.kind != type_kind::struct_) continue;
        total += room_for(type);
        widest = std::max(widest, room_for(type));
    }
    slots_.assign(widest + total, {});
    keys_taken_ = slots_.data();
    handle* next = slots_.data() + widest;
    for (const node& type : plan_->layout().nodes()) {
        if (type.kind != type_kind::struct_) continue;
        binding<Tree>& own = bindings_[type.id];
        own.keys = &plan_->keys(type);
        own.slots = next + 1;
        next += room_for(type);
        own.size = type.size;
        own.has_more_rules = own.keys->has_more_rules;
        own.type = &type;
        own.owner = this;
        if constexpr (std::same_as<Tree, token_tree>) {
            own.slots[-1] = 1;
            own.guesser = own.keys->matcher.guess();
            own.guesses = own.keys->guesses.get();
            own.first_choice = quickest_loop(*own.keys);
        } else {
            own.first_choice = bind_by_text;
        }
        own.bind = own.general = own.first_choice;
    }
}

template <class Tree>
bool binder<Tree>::bind_by_position(Tree& tree, handle value, const node& type) {
    binding<Tree>& own = bindings_[type.id];
    handle* const slots = own.clear();
    const bool is_row = type.parent == nullptr;
    const std::size_t count = is_row ? rowlens::detail::stored_columns(type.type()).size() : type.size;
    auto at = tree.children(tree.is_array(value) ? value : handle{});
    for (std::size_t field = 0; field < count && tree.next_child(at, slots[field]);) ++field;
    // A table may leave out a row's last columns, as it may leave out keys. Further down, that would lose data.
    if (handle extra{}; (!is_row || plan_->rules().unknown == on_unknown::fail) && tree.next_child(at, extra)) {
        tree.state().fail(errc::invalid_value, {tree.offset(value), &type},
                          "expected a struct, found an array with more elements than its {} field{}", count,
                          count == 1 ? "" : "s");
        return false;
    }
    if (is_row && is_watching()) {
        tree.state().counts().matched_key = true;
        watch_keys(false);
    }
    if (const node* unknown = plan_->unknown_column(); is_row && unknown != nullptr) {
        slots[unknown - type.children] = value;
    }
    own.bound = tree.stamp(value);
    return true;
}

template <class Tree>
bool binder<Tree>::bind_by_text(Tree& tree, handle object, binding<Tree>& own) {
    own.clear();
    handle key{};
    handle value{};
    for (auto at = tree.children(object); tree.next_member(at, key, value);) {
        if (!own.owner->take_by_text(tree, key, value, own)) return own.owner->bind_colliding(tree, object, own);
    }
    return own.finish(tree, object);
}

template <class Tree>
ROWLENS_OUTLINE bool binder<Tree>::take_by_text(Tree& tree, handle key, handle value, binding<Tree>& own) {
    const std::string_view text = tree.text(key);
    std::uint32_t field = own.keys->has_case_twins ? own.keys->exact.find(text) : key_table::none;
    if (field == key_table::none) field = own.keys->taken.find(folded(text));
    if (field >= struct_keys::unread) return true;
    if (own.slots[field]) return false;
    own.slots[field] = value;
    return true;
}

template <class Tree>
ROWLENS_COLD bool binder<Tree>::bind_colliding(Tree& tree, handle object, binding<Tree>& own) {
    own.clear();
    clear_slots(keys_taken_, own.size);
    handle key{};
    handle value{};
    // Exact matches go first, and a field that has one takes no other. `exact` is empty if they do not win.
    for (const bool wants_exact : {true, false}) {
        for (auto at = tree.children(object); tree.next_member(at, key, value);) {
            const std::string_view text = tree.text(key);
            std::uint32_t field = own.keys->exact.find(text);
            if ((field != key_table::none) != wants_exact) continue;
            if (!wants_exact) field = own.keys->taken.find(folded(text));
            if (field >= struct_keys::unread || (!wants_exact && keys_taken_[field])) continue;
            if (own.slots[field]) {
                fail_duplicate(tree, object, key, own.type->children[field], false);
                return false;
            }
            own.slots[field] = value;
            if (wants_exact) keys_taken_[field] = key;
        }
    }
    return own.finish(tree, object);
}

template <class Tree>
ROWLENS_OUTLINE bool binder<Tree>::apply_more_rules(Tree& tree, handle object, binding<Tree>& own) {
    for (const auto& [field, first] : own.keys->sharing) own.slots[field] = own.slots[first];
    if (plan_->rules().dots_in_keys && !take_dotted_keys(tree, object, own)) return false;
    if (plan_->rules().unknown == on_unknown::fail && !refuse_unknown(tree, object, own)) return false;
    // The column of unknown members is made from the whole record when it is read.
    if (const node* unknown = plan_->unknown_column(); unknown != nullptr && unknown->parent == own.type) {
        own.slots[unknown - own.type->children] = object;
    }
    own.bound = tree.stamp(object);
    return true;
}

/// Gives each field that is still absent the first key that is its name with dots for underscores.
template <class Tree>
ROWLENS_OUTLINE bool binder<Tree>::take_dotted_keys(Tree& tree, handle object, binding<Tree>& own) {
    clear_slots(keys_taken_, own.size);
    handle key{};
    handle value{};
    for (auto at = tree.children(object); tree.next_member(at, key, value);) {
        const std::string_view text = tree.text(key);
        if (text.find('.') == std::string_view::npos) continue;
        const std::uint32_t field = own.keys->names.find(without_dots(text));
        if (field == key_table::none) continue;
        if (!own.slots[field]) {
            own.slots[field] = value;
            keys_taken_[field] = key;
        } else if (const handle earlier = keys_taken_[field]) {
            const bool ignores_case = plan_->rules().ignores_case;
            if (ignores_case ? lowered_key(tree, key) != lowered_key(tree, earlier) : text != tree.text(earlier))
                continue;
            fail_duplicate(tree, object, key, own.type->children[field], false);
            return false;
        }
    }
    return true;
}

/// Returns false after reporting a member that belongs to no field.
template <class Tree>
ROWLENS_OUTLINE bool binder<Tree>::refuse_unknown(Tree& tree, handle object, binding<Tree>& own) {
    handle key{};
    handle value{};
    // If as many fields have a value as there are members, and no two share one, then every member was taken.
    std::size_t members = 0;
    for (auto at = tree.children(object); tree.next_member(at, key, value);) ++members;
    std::size_t filled = 0;
    for (std::size_t field = 0; field < own.size; ++field) filled += own.slots[field] ? 1U : 0U;
    if (filled == members && own.keys->sharing.empty()) return true;

    for (auto at = tree.children(object); tree.next_member(at, key, value);) {
        if (field_of_member(tree, key, value, *own.type) != key_table::none) continue;
        const rowlens::detail::fault_site site{tree.offset(key), own.type};
        if (plan_->rules().keys_are_names) {
            tree.state().fail(errc::invalid_value, site, "the member \"{}\" is not declared",
                              rowlens::detail::excerpt{tree.text(key)});
        } else {
            tree.state().fail_unknown(site, tree.text(key));
        }
        return false;
    }
    return true;
}

template <class Tree>
ROWLENS_OUTLINE std::uint32_t binder<Tree>::field_of_member(Tree& tree, handle key, handle value, const node& type) {
    const binding<Tree>& own = bindings_[type.id];
    const std::string_view text = tree.text(key);
    const std::uint32_t likely = own.keys->taken.find(folded(text));
    if (likely != key_table::none && own.slots[likely] == value) return likely;
    const bool is_dotted = plan_->rules().dots_in_keys && text.find('.') != std::string_view::npos;
    for (std::uint32_t field = 0; (likely != key_table::none || is_dotted) && field < own.size; ++field) {
        if (own.slots[field] == value) return field;
    }
    const std::uint32_t ignored = own.keys->ignored.find(folded(text));
    return ignored == key_table::none && is_dotted ? own.keys->ignored.find(without_dots(text)) : ignored;
}

template <class Tree>
ROWLENS_COLD bool binder<Tree>::bind_watching(Tree& tree, handle object, binding<Tree>& own) {
    const bool sound = own.first_choice(tree, object, own);
    reader_counts& counts = tree.state().counts();
    counts.matched_key = !sound || own.keys->taken.keys().empty();
    handle key{};
    handle value{};
    for (auto at = tree.children(object); !counts.matched_key && tree.next_member(at, key, value);) {
        counts.matched_key = own.owner->field_of_member(tree, key, value, *own.type) != key_table::none;
    }
    for (auto at = tree.children(object); !counts.matched_key && tree.next_member(at, key, value);) {
        rowlens::detail::note_unmatched_key(counts, tree.text(key));
    }
    own.bind = counts.matched_key ? own.first_choice : bind_watching;
    return sound;
}

template <class Tree>
bool binder<Tree>::check_map_keys(Tree& tree, handle object, const node& type) {
    const bool lowers = plan_->rules().lowers_keys && type.children[0].kind != type_kind::binary;
    map_keys_.clear();
    handle key{};
    handle value{};
    for (auto at = tree.children(object); tree.next_member(at, key, value);) {
        map_keys_.push_back({lowers ? lowered_key(tree, key) : tree.text(key), key});
    }
    const handle twice = repeated_map_key();
    if (twice) fail_duplicate(tree, object, twice, type, true);
    return !twice;
}

/// Returns a key whose text another one has, or NULL.
template <class Tree>
auto binder<Tree>::repeated_map_key() -> handle {
    if (map_keys_.size() <= 8) {
        for (std::size_t later = 1; later < map_keys_.size(); ++later) {
            for (std::size_t earlier = 0; earlier < later; ++earlier) {
                if (map_keys_[earlier].text == map_keys_[later].text) return map_keys_[later].key;
            }
        }
        return {};
    }
    const map_key* const twice = rowlens::detail::find_repeated(map_keys_);
    return twice != nullptr ? twice->key : handle{};
}

template <class Tree>
ROWLENS_COLD void binder<Tree>::fail_duplicate(Tree& tree, handle object, handle key, const node& at, bool in_map) {
    const std::string_view cure = in_map ? " if letter case is ignored; the option keep_case keeps the keys apart"
                                         : " if letter case is ignored; to keep the keys apart, set case.insensitive "
                                           "to false and name each key in a mapping property";
    const std::string_view text = tree.text(key);
    std::size_t spelt_alike = 0;
    handle other{};
    handle value{};
    for (auto each = tree.children(object); tree.next_member(each, other, value);) {
        if (tree.text(other) == text) ++spelt_alike;
    }
    tree.state().fail(errc::duplicate_key, {tree.offset(key), &at},
                      "malformed JSON: the key \"{}\" comes twice in one object{}", rowlens::detail::excerpt{text},
                      spelt_alike == 1 ? cure : std::string_view{});
}

/// Returns `text` as keys are compared. It lasts until the next call.
template <class Tree>
ROWLENS_OUTLINE std::string_view binder<Tree>::folded(std::string_view text) {
    if (!plan_->rules().ignores_case || rowlens::detail::is_lower(text)) return text;
    folded_.clear();
    folded_.commit(rowlens::detail::write_lower(folded_.room(rowlens::detail::max_lower_size(text.size())), text));
    return folded_.view();
}

/// Returns `text` folded, with an underscore for each dot. It lasts until the next call.
template <class Tree>
ROWLENS_OUTLINE std::string_view binder<Tree>::without_dots(std::string_view text) {
    without_dots_.clear();
    for (const char c : folded(text)) without_dots_.push_back(c == '.' ? '_' : c);
    return without_dots_.view();
}

}  // namespace rowlens::json::detail
