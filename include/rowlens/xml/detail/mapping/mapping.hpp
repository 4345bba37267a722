#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <rowlens/view/detail/plan.hpp>
#include <rowlens/xml/detail/mapping/name_index.hpp>
#include <rowlens/xml/detail/mapping/rules.hpp>
#include <rowlens/xml/detail/mapping/slots.hpp>

namespace rowlens::xml::detail {

/// The SerDe's rules for which nodes go to each field of a struct, item of an array and entry of a map. They take
/// slots by value, since adding one moves the others.
class mapping {
public:
    mapping(const document& doc, slot_table& slots, const plan& layout, const options& settings)
        : doc_{doc}, slots_{slots}, bindings_{settings.namespaces}, ignores_case_{settings.case_insensitive} {
        add_plan(layout);
    }

    /// Prepares the nodes of `layout`, whose ids start at the size of `all_rules()`.
    void add_plan(const plan& layout) { add_rules(layout, bindings_, ignores_case_, rules_); }

    [[nodiscard]] field_rules& rules_of(const node& type) noexcept { return rules_[type.id]; }
    [[nodiscard]] const std::vector<field_rules>& all_rules() const noexcept { return rules_; }

    /// Call this when the document holds another record.
    void reset() noexcept { names_.reset(); }

    /// Whether `value`, which is content, is empty and so makes a container of this type NULL.
    [[nodiscard]] ROWLENS_OUTLINE bool is_null_container(const slot& value, const node& type) {
        if (value.keeps_empty) return false;
        bool filled = false;
        slots_.for_listed(value, [&](node_ref ref) {
            filled = filled || !is_element(ref) || doc_.contents_of(ref).content();
            if (filled || type.kind != type_kind::struct_) return;
            const auto nothing = [](node_id) {};
            for (const node& field : type.members()) filled |= add_attributes_named(ref, rules_[field.id], nothing);
        });
        return !filled;
    }

    /// Whether `value` is an element that `xsi:nil` makes NULL. A struct that has a field for that attribute is not.
    [[nodiscard]] ROWLENS_INLINE bool is_nil(const slot& value, const node& type) const {
        if (value.count != 1 || !is_element(value.first) || type.role == node_role::row) return false;
        const node_id nil = doc_.nil_of(value.first);
        if (nil == 0) return false;
        if (type.kind == type_kind::array)
            return !is_struct_with(nil, type.children[0]) && value.is != origin::selected;
        return !is_struct_with(nil, type);
    }

    /// Returns whether `value` can be a container of this type. Only what is read by name can fail to be one.
    [[nodiscard]] bool fits(const slot& value, const node& type) const {
        if (value.is != origin::matches || type.kind == type_kind::array) return value.is != origin::text;
        return (value.count == 1 && is_element(value.first)) ||
               (type.kind == type_kind::map && all_specified(value, rules_[type.id]));
    }

    /// `at` is the index of the struct's slot.
    slot field_of(std::uint32_t at, const node& field) {
        const slot whole = slots_[at];
        if (whole.is == origin::matches) return by_name(whole, field);
        const field_rules& rules = rules_[field.id];
        slot given = slots_.listing(origin::content, [&](auto add) {
            const auto nodes = [&](auto each) { slots_.for_nodes(whole, each); };
            for_candidates(scope::nodes, at, rules, nodes, [&](node_ref ref) {
                const xml_node& each = slots_.node_at(ref);
                if (!each.is(node_kind::element) && !each.in_tag()) return;
                if (rules.matches(doc_, id_of(ref))) return add(ref);
                if (!each.in_tag()) add_attributes_named(ref, rules, add);
            });
        });
        given.keeps_empty = whole.is == origin::item;
        const bool has_own_elements = whole.is != origin::selected || whole.named;
        return given.is == origin::none && has_own_elements ? by_name(whole, field) : given;
    }

    [[nodiscard]] bool is_tuple(const node& type) const { return type.size != 0 && rules_[type.children->id].in_tuple; }

    /// The child element at `position` in each element that `owners` lists.
    ROWLENS_OUTLINE slot at_position(const slot& owners, std::size_t position) {
        return slots_.listing(origin::matches, [&](auto add) {
            slots_.for_listed(owners, [&](node_ref owner) {
                if (!is_element(owner)) return;
                std::size_t count = 0;
                doc_.for_child_elements(owner, [&](node_id child) {
                    if (count == position) add(child);
                    ++count;
                });
            });
        });
    }

    /// The tag of the one element of `value`, as the first field of `member` finds it, or else the element's name.
    slot tag_in(const slot& value, const node& member) {
        const slot found = by_name(value, member.children[0]);
        return found.is != origin::none ? found : slot::of_text(doc_[value.first].local_name(), value.first);
    }

    /// Appends a slot for each item.
    void add_items(slot whole, const node& array) {
        if (whole.is == origin::matches) return add_named_items(whole, array.children[0]);
        if (whole.is == origin::item) whole.is = origin::content;
        const bool named = whole.is == origin::selected && whole.named;
        if (whole.is == origin::content) whole = slots_.expanded(whole);
        for (std::uint32_t index = 0; index < whole.count; ++index) {
            slots_.add(slot::of(origin::item, slots_.ref_at(whole, index))).named = named;
        }
    }

    /// Appends a slot for the key and one for the value of each entry. Keys may be NULL, and may come twice.
    void add_entries(slot whole, const node& map) {
        const field_rules& rules = rules_[map.id];
        const bool is_match = whole.is == origin::matches;
        const origin content = is_match ? origin::matches : origin::content;
        if (is_match && !all_specified(whole, rules)) return add_child_entries(whole.first, rules, content);
        if (whole.is == origin::content) whole = slots_.expanded(whole);
        if (!rules.entries && !whole.named) return add_plain_entries(whole, content);
        for (std::uint32_t index = 0; index < whole.count; ++index) {
            const node_ref ref = slots_.ref_at(whole, index);
            if (!is_element(ref)) {
                slots_.commit(write_plain_entry(slots_.room(2), slots_.node_at(ref), ref, content));
            } else if (whole.named && is_container(ref, map)) {
                add_child_entries(ref, rules, content);
            } else {
                add_entry(ref, rules, content);
            }
        }
    }

private:
    /// Where a name is looked for: in an element's children, in its attributes, or in a slot's nodes and their
    /// attributes.
    enum class scope : std::uint8_t { children, attributes, nodes };

    /// Calls `each` on the nodes that `list` gives, or at least on those that have the name of `rules`.
    template <class List, class Each>
    ROWLENS_INLINE void for_candidates(scope within, std::uint32_t of, const field_rules& rules, List list, Each each) {
        if (!rules.in_wide_struct) [[likely]] {
            return list(each);
        }
        const auto file = [&](node_ref ref) {
            names_.file(ref, slots_.node_at(ref).local_name());
            if (within != scope::nodes || !is_element(ref)) return;
            doc_.for_attributes(ref, [&](node_id id) { names_.file(ref, doc_[id].local_name()); });
        };
        const auto fill = [&] { list(file); };
        names_.search(std::size_t{of} * 3 + static_cast<std::size_t>(within), rules.name, fill, each);
    }

    [[nodiscard]] bool is_element(node_ref ref) const noexcept { return slots_.node_at(ref).is(node_kind::element); }

    [[nodiscard]] bool names_a_field(node_id id, const node& type) const {
        const auto fields = type.members();
        return std::any_of(fields.begin(), fields.end(), [&](const node& f) { return rules_[f.id].matches(doc_, id); });
    }

    [[nodiscard]] bool is_struct_with(node_id id, const node& type) const {
        return type.kind == type_kind::struct_ && names_a_field(id, type);
    }

    /// Whether `element` has the attribute that holds the tag of `member`, a member of a union.
    [[nodiscard]] bool has_tag_field(node_id element, const node& member) const {
        bool found = false;
        if (member.kind != type_kind::struct_) return false;
        doc_.for_attributes(element, [&](node_id id) { found |= rules_[member.children[0].id].matches(doc_, id); });
        return found;
    }

    template <class Add>
    bool add_attributes_named(node_id element, const field_rules& rules, Add& add) {
        bool found = false;
        const auto attributes = [&](auto each) { doc_.for_attributes(element, each); };
        for_candidates(scope::attributes, element, rules, attributes, [&](node_id id) {
            if (!rules.matches(doc_, id)) return;
            add(id);
            found = true;
        });
        return found;
    }

    /// The matches of a field's name in each element that `owners` lists.
    slot by_name(const slot& owners, const node& field) {
        const field_rules& rules = rules_[field.id];
        if (rules.in_tuple) [[unlikely]] {
            return at_position(owners, static_cast<std::size_t>(&field - field.parent->children));
        }
        bool is_owner = false;
        slot made = slots_.listing(origin::matches, [&](auto add) {
            slots_.for_listed(owners, [&](node_ref owner) {
                if (!is_element(owner)) return;
                if (rules.own_text == own_text_use::whole) return add(owner);
                bool found = false;
                const auto children = [&](auto each) { doc_.for_child_elements(owner, each); };
                for_candidates(scope::children, owner, rules, children, [&](node_id child) {
                    if (!rules.matches(doc_, child)) return;
                    add(child);
                    found = true;
                });
                if (found || add_attributes_named(owner, rules, add)) return;
                if (!is_scalar(field.kind) || rules.own_text == own_text_use::never) return;
                if (rules.own_text == own_text_use::if_named && !rules.matches(doc_, owner)) return;
                add(owner);
                is_owner = true;
            });
        });
        if (is_owner && made.count == 1 && takes_text_only(made.first, field)) made.is = origin::own_text;
        return made;
    }

    /// Whether a field that stands for its struct's own element takes just the text. It takes the markup of an element
    /// whose children no other field reads, since they would otherwise be lost.
    [[nodiscard]] bool takes_text_only(node_id element, const node& field) const {
        if (rules_[field.id].own_text == own_text_use::always) return true;
        if (field.kind == type_kind::json) return false;
        bool has_elements = false;
        for (node_id id = element + 1; id < doc_[element].end; id = doc_[id].end) {
            if (!doc_[id].is(node_kind::element)) continue;
            if (names_a_field(id, *field.parent)) return true;
            has_elements = true;
        }
        return !has_elements;
    }

    void add_named_items(const slot& matches, const node& item) {
        const auto add = [&](node_ref ref) { slots_.add(slot::of(origin::matches, ref)); };
        if (matches.count == 1 && is_element(matches.first)) {
            const document::contents has = doc_.contents_of(matches.first);
            if (!has.content() && !has.attributes) return;
            if (has.elements && !has.text && wraps_items(matches.first, item)) {
                return doc_.for_child_elements(matches.first, add);
            }
        }
        slots_.for_listed(matches, add);
    }

    /// Returns whether the child elements of `element`, which must have some, are the items of an array. Children with
    /// no name are how a ptree holds a JSON array.
    [[nodiscard]] bool wraps_items(node_id element, const node& item) const {
        node_id first = 0;
        bool one_name = true;
        doc_.for_child_elements(element, [&](node_id child) {
            if (first == 0) first = child;
            const std::string_view name = doc_[child].name();
            const bool as_written =
                doc_[child].shape == doc_[first].shape && same_bytes(name.data(), doc_[first].name_data, name.size());
            one_name = one_name && (as_written || local_part(name) == doc_[first].local_name());
        });
        const auto is_field = [&](const node& member) { return is_struct_with(first, member); };
        // The items of a union may be named by their tags, and so have several names.
        if (item.kind == type_kind::union_) {
            const auto is_tag = [&](const node& member) { return has_tag_field(element, member); };
            return std::ranges::none_of(item.members(), is_field) && std::ranges::none_of(item.members(), is_tag);
        }
        if (is_tuple(item)) return one_name && doc_.contents_of(first).elements;
        return one_name && ((is_scalar(item.kind) && item.kind != type_kind::json) || doc_[first].name().empty() ||
                            (item.kind == type_kind::struct_ && !names_a_field(first, item)));
    }

    [[nodiscard]] ROWLENS_OUTLINE bool all_specified(const slot& matches, const field_rules& rules) const {
        bool all = true;
        slots_.for_listed(matches,
                          [&](node_ref ref) { all = all && is_element(ref) && rules.entry_for(doc_[ref]) != nullptr; });
        return all;
    }

    /// Whether a selected element only holds the entries, and is none itself.
    [[nodiscard]] ROWLENS_OUTLINE bool is_container(node_id element, const node& map) const {
        const field_rules& rules = rules_[map.id];
        const document::contents has = doc_.contents_of(element);
        if (has.text || rules.entry_for(doc_[element]) != nullptr) return false;
        if (is_scalar(map.children[1].kind) || !has.elements) return true;
        bool specified = false;
        doc_.for_child_elements(element, [&](node_id child) { specified |= rules.entry_for(doc_[child]) != nullptr; });
        return specified;
    }

    void add_child_entries(node_id parent, const field_rules& rules, origin content) {
        for (node_id id = parent + 1; id < doc_[parent].end; id = doc_[id].end) {
            if (doc_[id].is(node_kind::element)) add_entry(id, rules, content);
        }
    }

    ROWLENS_INLINE void add_entry(node_id element, const field_rules& rules, origin content) {
        if (const entry_rule* const rule = rules.entry_for(doc_[element])) {
            slots_.add(side_of(element, rule->key, content));
            slots_.add(side_of(element, rule->value, content));
            return;
        }
        slots_.commit(write_plain_entry(slots_.room(2), doc_[element], element, content));
    }

    /// Adds the entries of a map that has no specification, from nodes that are entries themselves.
    void add_plain_entries(const slot& whole, origin content) {
        slot* out = slots_.room(2 * std::size_t{whole.count});
        const xml_node* const nodes = doc_.nodes.data();
        for (const node_ref ref : slots_.listed(whole)) out = write_plain_entry(out, nodes[id_of(ref)], ref, content);
        slots_.commit(out);
    }

    /// Writes the name and the content of an element or an attribute as an entry, and returns the end. Other nodes give
    /// no entry.
    ROWLENS_INLINE static slot* write_plain_entry(slot* out, const xml_node& from, node_ref ref,
                                                  origin content) noexcept {
        const bool is_element = from.is(node_kind::element);
        if (!is_element && !from.in_tag()) return out;
        const std::string_view name = local_part(from.name());
        out[0] = slot::of(origin::text, ref);
        out[0].set_text(name);
        out[1] = slot::of(is_element ? content : origin::content, ref);
        out[1].keeps_empty = is_element;
        return out + 2;
    }

    [[nodiscard]] ROWLENS_OUTLINE slot side_of(node_id element, const entry_side& side, origin content) const {
        if (side.from == entry_side::part::name) return slot::of_text(doc_[element].local_name(), element);
        if (side.from == entry_side::part::content) return slot::of(content, element);
        const node_id found = doc_.attribute(element, side.attribute);
        return found != 0 ? slot::of(origin::content, found) : slot::null();
    }

    const document& doc_;
    slot_table& slots_;
    std::vector<namespace_binding> bindings_;
    bool ignores_case_;
    std::vector<field_rules> rules_;
    name_index names_;
};

}  // namespace rowlens::xml::detail
