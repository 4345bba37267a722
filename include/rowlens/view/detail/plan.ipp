#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include <rowlens/view/detail/plan.hpp>

namespace rowlens::detail {

ROWLENS_COLD ROWLENS_DECL std::string path_of(const node& at) {
    if (at.parent == nullptr) return {};
    std::string path = path_of(*at.parent);
    if (at.role == node_role::field) {
        if (!path.empty() || at.parent->role == node_role::field) path += '.';
        append_step(path, at.declared->name);
    }
    return path;
}

ROWLENS_COLD inline std::size_t count_nodes(const schema& type) {
    std::size_t count = 1;
    for (const member& each : type.members()) count += count_nodes(each.type);
    return count;
}

inline node_role role_in(type_kind parent, std::size_t index) noexcept {
    if (parent == type_kind::map) return index == 0 ? node_role::map_key : node_role::map_value;
    if (parent == type_kind::array) return node_role::element;
    return parent == type_kind::union_ ? node_role::union_member : node_role::field;
}

ROWLENS_COLD ROWLENS_DECL void plan::add(const member& declared, node_role role, const node* parent) {
    nodes_.push_back({declared.type.kind(), role, declared.ignored, declared.supplied,
                      shared_key(declared.type) != nullptr, static_cast<std::uint32_t>(first_id_ + nodes_.size()),
                      static_cast<std::uint32_t>(declared.type.members().size()), nullptr, parent, &declared,
                      label{declared.name}, label{key_of(declared)}});
    node& added = nodes_.back();
    if (parent != nullptr && role != node_role::field) {
        added.epoch_unit = parent->epoch_unit;
        added.is_exact = parent->is_exact;
    }
    if (const std::string* unit = annotation_of(declared, epoch_annotation)) {
        added.epoch_unit = std::strtoll(unit->c_str(), nullptr, 10);
    }
    if (annotation_of(declared, exact_annotation) != nullptr) added.is_exact = true;
    added.tag = tag_of(declared.type);
}

ROWLENS_OUTLINE ROWLENS_DECL plan::plan(schema type, std::size_t first_id)
    : root_{"", std::move(type)}, first_id_{first_id} {
    nodes_.room(count_nodes(root_.type));  // Nodes point at each other, so they must never move.
    add(root_, node_role::row, nullptr);
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds the nodes that it goes on to.
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        node& parent = nodes_[at];
        parent.children = nodes_.data() + nodes_.size();
        for (std::size_t index = 0; index < parent.size; ++index) {
            add(parent.type().members()[index], role_in(parent.kind, index), &parent);
        }
    }
}

}  // namespace rowlens::detail
