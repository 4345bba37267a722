#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/schema/detail/annotations.hpp>
#include <rowlens/view/detail/walk.hpp>
#include <rowlens/view/special_columns.hpp>
#include <rowlens/xml/detail/mapping/json_text.hpp>
#include <rowlens/xml/detail/mapping/key_checker.hpp>
#include <rowlens/xml/detail/mapping/mapping.hpp>
#include <rowlens/xml/detail/mapping/schema_warnings.hpp>
#include <rowlens/xml/detail/mapping/source.hpp>
#include <rowlens/xml/detail/mapping/unknown_nodes.hpp>
#include <rowlens/xml/detail/xpath/evaluator.hpp>

namespace rowlens::xml::detail {

struct document_source::parts {
    parts(document_source& owner, const options& settings)
        : source{owner},
          names{owner.doc_, owner.slots_, owner.layout_, settings},
          xpaths{owner.doc_},
          keys{owner.slots_, owner.scalars_},
          unknown{owner.doc_,
                  std::ranges::none_of(names.all_rules(), [](const auto& each) { return each.xpath != nullptr; })},
          binds_prefixes{!settings.namespaces.empty()} {}

    json_text_writer& json_writer() { return json ? *json : json.emplace(source.doc_, source.derived()); }

    /// A plan of one field, which `field_as` has made.
    struct field_plan {
        schema (*make_type)();
        std::string name;
        std::string key;
        std::unique_ptr<plan> layout;
    };

    document_source& source;
    mapping names;
    evaluator xpaths;
    key_checker keys;
    unknown_nodes unknown;
    std::optional<json_text_writer> json;  ///< It is made when a column first needs it.
    std::vector<field_plan> field_plans;
    bool binds_prefixes;
    bool only_marks = false;  ///< Containers are being opened for `unknown`, so their faults wait until they are read.
};

template <class AddChildren>
ROWLENS_INLINE document_source::handle document_source::open(handle value, const node& type, AddChildren add_children) {
    if (value == 0 || slots_[value].children != 0) return value;
    if (slots_[value].is == origin::content && parts_->names.is_null_container(slots_[value], type)) return 0;
    if (parts_->names.is_nil(slots_[value], type)) return 0;
    if (!parts_->names.fits(slots_[value], type)) [[unlikely]] {
        fail_nodes(value, type);
        return 0;
    }
    const handle first = slots_.next_index();
    add_children();
    slots_[value].children = first;
    slots_[value].children_end = slots_.next_index();
    return value;
}

ROWLENS_DECL document_source::~document_source() = default;

ROWLENS_DECL document_source::document_source(schema type, const options& settings)
    : layout_{std::move(type)},
      scalars_{doc_, slots_, *this, settings},
      parts_{std::make_unique<parts>(*this, settings)},
      on_unknown_{settings.on_unknown},
      empty_strings_{settings.empty_strings} {
    if (on_unknown_ == on_unknown::keep) {
        unknown_column_ = static_cast<handle>(rowlens::detail::unknown_column_of(layout_.root().type()));
    }
    slots_.clear();
}

ROWLENS_DECL document_source::handle document_source::open_struct(handle value, const node& type) {
    if (parts_->names.is_tuple(type) && value != 0 && slots_[value].children == 0) [[unlikely]] {
        const slot whole = slots_[value];
        if (parts_->names.at_position(whole, type.size).is != origin::none) {
            if (!parts_->only_marks) {
                fail(errc::invalid_value, {offset(value), &type}, "expected {} child elements, found more", type.size);
            }
            return 0;
        }
    }
    return open(value, type, [&] {
        for (std::uint32_t index = 0; index < type.size; ++index) slots_.add({});
    });
}

ROWLENS_DECL document_source::handle document_source::open_array(handle value, const node& type) {
    return open(value, type, [&] { parts_->names.add_items(slots_[value], type); });
}

ROWLENS_DECL document_source::handle document_source::open_map(handle value, const node& type) {
    slot bad = slot::null();
    key_fault fault = key_fault::none;
    value = open(value, type, [&] {
        const handle first = slots_.next_index();
        parts_->names.add_entries(slots_[value], type);
        fault = parts_->keys.check(first, type.children[0], bad);
    });
    if (fault != key_fault::none) {
        slots_.add(bad);
        slots_[value].bad_key = fault;
    }
    if (slots_[value].bad_key != key_fault::none) [[unlikely]] {
        fail_key(value, type.children[0]);
    }
    return value;
}

ROWLENS_DECL document_source::handle document_source::open_union(handle value, const node& type, std::size_t& tag) {
    if (unless_null(value) == 0 || parts_->names.is_nil(slots_[value], type)) return 0;
    if (slots_[value].count != 1 || !slots_.node_at(slots_[value].first).is(node_kind::element)) {
        fail_nodes(value, type);
        return 0;
    }
    std::string_view text;
    for (tag = 0; tag != type.size; ++tag) {
        const std::string* const wanted = type.children[tag].tag;
        if (wanted == nullptr) continue;
        slot found = parts_->names.tag_in(slots_[value], type.children[tag]);
        if (scalars_.text_of(found, true, text) == scalar_status::value && text == *wanted) return value;
    }
    tag = 0;
    if (!parts_->only_marks)
        fail(errc::invalid_value, {offset(value), &type}, "no alternative has the tag \"{}\"", excerpt{text});
    return 0;
}

ROWLENS_DECL document_source::handle document_source::field_as(handle whole, const node& field, schema (*make_type)(),
                                                               const node*& type) {
    const member& declared = *field.declared;
    auto& plans = parts_->field_plans;
    auto known = std::ranges::find_if(plans, [&](const parts::field_plan& each) {
        return each.make_type == make_type && each.name == declared.name && each.key == key_of(declared);
    });
    if (known == plans.end()) {
        member deeper = declared;
        deeper.type = make_type();
        auto layout = std::make_unique<plan>(schema::struct_({std::move(deeper)}), parts_->names.all_rules().size());
        parts_->names.add_plan(*layout);
        known = plans.insert(known, {make_type, declared.name, std::string{key_of(declared)}, std::move(layout)});
    }
    type = known->layout->root().children;
    if (whole == 0) return 0;
    const slot found = find_field(whole, *type);
    slots_.add(found);
    return unless_null(slots_.next_index() - 1);
}

ROWLENS_DECL bool document_source::is_empty_element(handle value) {
    const slot& found = slots_[value];
    return found.count == 1 && slots_.node_at(found.first).is(node_kind::element) && doc_.nil_of(found.first) == 0;
}

ROWLENS_DECL document_source::handle document_source::start_row() {
    parts_->xpaths.reset();
    parts_->names.reset();
    if (parts_->json) parts_->json->reset();
    slots_.clear();
    slots_.add(slot::of(origin::matches, record_element));
    if (on_unknown_ != on_unknown::ignore) {
        find_unknown();
    } else if (!counts().matched_key) [[unlikely]] {
        look_for_match();
    }
    return row_slot;
}

ROWLENS_OUTLINE ROWLENS_DECL void document_source::look_for_match() {
    const node& row = layout_.root();
    // A record that matches no alternative of a variant is invalid, so it needs no warning.
    counts().matched_key = row.kind == type_kind::union_;
    if (counts().matched_key || open_struct(row_slot, row) == 0) return;
    bool has_column = false;
    for (std::uint32_t index = 0; index != row.size && !counts().matched_key; ++index) {
        const node& column = row.children[index];
        if (column.supplied) continue;
        has_column = true;
        counts().matched_key =
            column.ignored ? find_field(row_slot, column).is != origin::none : field(row_slot, row, index) != 0;
    }
    if (!has_column) counts().matched_key = true;
    for (node_id id = record_element + 1; id != doc_[record_element].end && !counts().matched_key; id = doc_[id].end) {
        if (doc_[id].is(node_kind::element) || doc_[id].is(node_kind::attribute)) {
            rowlens::detail::note_unmatched_key(counts(), doc_[id].name());
        }
    }
}

ROWLENS_DECL std::vector<std::string> document_source::warnings_for(std::string_view record) const {
    return schema_warnings(layout_, parts_->names.all_rules(),
                           is_name(record) && !parts_->binds_prefixes ? record : "");
}

ROWLENS_DECL std::vector<std::string> document_source::named_columns() const {
    std::vector<std::string> names;
    if (!is_table_row(layout_.root())) return names;
    for (const node& column : layout_.root().members()) {
        const field_rules& rules = parts_->names.all_rules()[column.id];
        if (!rules.xpath && !column.supplied) names.push_back(rules.name);
    }
    return names;
}

ROWLENS_DECL std::string_view document_source::source_of(handle value) {
    const slot& made = slots_[value];
    const bool computed = made.count == 1 && made.first == root_node;
    if (value == 0 || computed) return made.text();
    const node_id last = id_of(slots_.ref_at(made, made.count - 1));
    node_id holder = id_of(slots_.ref_at(made, 0));
    while (holder != record_element && (last < holder || last >= doc_[holder].end)) holder = doc_[holder].parent;
    return doc_[holder].value();
}

inline bool selects_nodes(const field_rules& rules) noexcept {
    return rules.xpath && rules.xpath->type == xpath_type::nodes;
}

ROWLENS_DECL void document_source::resolve_field(handle whole, const node& field, handle at) {
    const field_rules& rules = parts_->names.rules_of(field);
    if (!selects_nodes(rules) || field.ignored || field.supplied) return resolve_any_field(whole, field, at);
    // The slot's other members still have their defaults, so only these are set. Copying a whole slot that was just
    // written in pieces would stall the processor.
    const slot found = select(rules);
    slot& pending = slots_[at];
    pending.is = found.is;
    pending.named = found.named;
    pending.count = found.count;
    pending.first = found.first;
}

ROWLENS_OUTLINE ROWLENS_DECL void document_source::resolve_any_field(handle whole, const node& field, handle at) {
    const slot found = field.ignored || field.supplied ? slot::null() : find_field(whole, field);
    slots_[at] = found;
}

ROWLENS_INLINE slot document_source::find_field(handle whole, const node& field) {
    const field_rules& rules = parts_->names.rules_of(field);
    if (selects_nodes(rules)) return select(rules);
    return rules.xpath ? compute(*rules.xpath, field.kind) : parts_->names.field_of(whole, field);
}

ROWLENS_INLINE slot document_source::select(const field_rules& rules) {
    slot found = slots_.listing(origin::selected, [&](auto add) __attribute__((always_inline)) {
        parts_->xpaths.for_nodes(*rules.xpath, {}, [add, &doc = doc_](node_id id) __attribute__((always_inline)) {
            if (doc[id].in_tag()) {
                add(id | selected_bit);
            } else if (!doc.is_blank_text(id)) {
                add(id == root_node ? record_element : id);
            }
            return true;
        });
    });
    found.named = rules.selects_by_name;
    return found;
}

ROWLENS_DECL slot document_source::compute(expression& xpath, type_kind wanted) {
    const bool floating = wanted == type_kind::float32 || wanted == type_kind::float64;
    if (xpath.type == xpath_type::boolean && wanted >= type_kind::int8 && wanted <= type_kind::decimal) {
        return slot::of_text(parts_->xpaths.boolean(xpath, {}) ? "1" : "0", root_node);
    }
    const std::string_view text = parts_->xpaths.string(xpath, {});
    const bool no_number = xpath.type == xpath_type::number && text == "NaN";
    return no_number && !floating && !is_string_type(wanted) ? slot::null() : slot::of_text(text, root_node);
}

ROWLENS_DECL std::uint64_t document_source::offset(handle value) {
    node_id id = id_of(slots_.ref_at(slots_[value], 0));
    if (!doc_[id].is(node_kind::element)) id = doc_[id].parent;
    const std::string_view record = doc_[record_element].value();
    const auto inside =
        reinterpret_cast<std::uintptr_t>(doc_[id].value_data) - reinterpret_cast<std::uintptr_t>(record.data());
    return record_offset() + (inside < record.size() ? inside : 0);
}

ROWLENS_DECL std::string document_source::value_path(std::uint64_t target) {
    const std::uintptr_t place =
        reinterpret_cast<std::uintptr_t>(doc_[record_element].value_data) + (target - record_offset());
    std::string path;
    for (node_id parent = record_element;;) {
        node_id holder = 0;
        doc_.for_child_elements(parent, [&](node_id id) {
            if (place - reinterpret_cast<std::uintptr_t>(doc_[id].value_data) < doc_[id].value_size) holder = id;
        });
        if (holder == 0) return path;
        std::size_t before = 0;
        std::size_t count = 0;
        doc_.for_child_elements(parent, [&](node_id id) {
            if (id == holder) before = count;
            if (doc_[id].local_name() == doc_[holder].local_name()) ++count;
        });
        if (!path.empty()) path += '.';
        rowlens::detail::append_step(path, doc_[holder].local_name());
        if (count > 1) path += fmt::format("[{}]", before);
        parent = holder;
    }
}

ROWLENS_COLD ROWLENS_DECL void document_source::fail_text(handle value, const node& type, std::string_view text) {
    const auto why = scalars_.why_invalid(text, type);
    fail(errc::invalid_value, {offset(value), &type}, "expected {}{}, found \"{}\"{}{}", brief_type{&type.type()},
         type.role == node_role::map_key ? " as a key" : "", excerpt{text}, why.empty() ? "" : "; ", why);
}

ROWLENS_COLD ROWLENS_DECL void document_source::fail_nodes(handle value, const node& type) {
    if (parts_->only_marks) {
        parts_->unknown.take(slots_[value], type_kind::json, slots_);
        return;
    }
    const slot& found = slots_[value];
    const xml_node& first = slots_.node_at(slots_.ref_at(found, 0));
    const fault_site site{offset(value), &type};
    const brief_type wanted{&type.type()};
    if (found.count > 1) {
        fail(errc::invalid_value, site, "expected one {}, found {} nodes; an array would take them all", wanted,
             found.count);
    } else {
        const std::string_view what = found.is == origin::text ? "the name" : "markup in";
        fail(errc::invalid_value, site, "expected {}, found {} `{}`", wanted, first.in_tag() ? "the attribute" : what,
             excerpt{first.name()});
    }
}

ROWLENS_COLD ROWLENS_DECL void document_source::fail_key(handle map, const node& type) {
    if (parts_->only_marks) return;
    const handle key = slots_[map].children_end;
    if (slots_[map].bad_key == key_fault::invalid) {
        with_scalar_type(type.kind, [&](auto scalar) { read(key, type, scalar); });
        return;
    }
    std::string_view text;
    scalars_.text_of(slots_[key], is_string_type(type.kind), text);
    fail(errc::invalid_value, {offset(key), &type},
         "the key \"{}\" comes twice in one map; an array would take both entries", excerpt{text});
}

ROWLENS_OUTLINE ROWLENS_DECL std::string_view document_source::json_text(handle value) {
    const slot& found = slots_[value];
    if (found.is == origin::json) return found.text();
    const std::string_view text = parts_->json_writer().text_of(found, slots_);
    if (text.empty()) return {};
    set_json(value, text);
    return slots_[value].text();
}

ROWLENS_DECL void document_source::set_json(handle value, std::string_view text) {
    slots_[value].set_text(doc_.decoded.copy(text));
    slots_[value].is = origin::json;
}

ROWLENS_OUTLINE ROWLENS_DECL void document_source::find_unknown() {
    unknown_nodes& unknown = parts_->unknown;
    const node& row = layout_.root();
    unknown.start();
    parts_->only_marks = true;
    mark_read(row_slot, row);
    parts_->only_marks = false;
    const node_id first = unknown.finish();
    if (first == 0) return;
    if (on_unknown_ == on_unknown::fail) {
        fail(errc::invalid_value, {record_offset()}, "the schema has no field for `{}`",
             excerpt{unknown.path_to(first), 200});
        return;
    }
    const std::string_view text =
        parts_->json_writer().part_of_record([&](node_id id) { return unknown.holds_unknown(id); },
                                             [&](node_id id) { return unknown.has_unknown_text(id); });
    const handle column = slots_[row_slot].children + unknown_column_;
    slots_[column] = slot::of(origin::json, record_element);
    set_json(column, text);
}

ROWLENS_DECL void document_source::mark_read(handle value, const node& type) {
    if (unless_null(value) == 0) return;
    parts_->unknown.take(slots_[value], type.kind, slots_);
    if (is_scalar(type.kind)) return;
    std::size_t tag = 0;
    if (rowlens::detail::open(*this, value, type, tag) == 0) return;
    if (type.kind == type_kind::union_) return mark_read(value, type.children[tag]);
    const cursor children = elements(value, type);
    for (handle at = children.at; at != children.end; ++at) {
        const node& child = type.children[(at - children.at) % type.size];
        if (type.kind != type_kind::struct_) {
            mark_read(at, child);
        } else if (!child.ignored || child.supplied) {
            mark_read(field(value, type, at - children.at), child);
        } else {
            // The schema has a field that is ignored, so its nodes are known. They go in a slot of their own.
            const slot found = find_field(value, child);
            slots_.add(found);
            mark_read(slots_.next_index() - 1, child);
        }
    }
}

}  // namespace rowlens::xml::detail
