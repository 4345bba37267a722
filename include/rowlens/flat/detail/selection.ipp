#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/names.hpp>
#include <rowlens/flat/detail/selection.hpp>

namespace rowlens::detail {

ROWLENS_DECL row_selection::row_selection(const flat_options& options)
    : hidden_{options.hidden}, separator_{separator_of(options)} {
    for (const std::string& text : options.select) {
        select_item item = select_item::parse(text);
        if (std::ranges::find(items_, item) == items_.end()) items_.push_back(std::move(item));
    }
    if (items_.empty()) items_.push_back({.all = true});
}

ROWLENS_DECL bool row_selection::takes(const select_item& item, std::string_view name, std::string_view column) const {
    return item.all ? std::ranges::find(hidden_, column) == hidden_.end() : selects(name, column, separator_);
}

ROWLENS_DECL cell_run row_selection::add_outputs(const flat_column& source) {
    const auto begin = static_cast<std::uint32_t>(outputs_.size());
    bool has_own_name = false;
    for (std::uint32_t rank = 0; rank < items_.size(); ++rank) {
        const select_item& item = items_[rank];
        if (!takes(item, item.name, source.name) || (!item.alias && has_own_name)) continue;
        has_own_name = has_own_name || !item.alias;
        const std::string name = item.output_name() + std::string{source.name.substr(item.name.size())};
        if (columns_.find(name) != nullptr) fail_selected_twice(name);
        outputs_.push_back({&columns_.get(name, source.type), rank, source.id});
    }
    return {begin, static_cast<std::uint32_t>(outputs_.size())};
}

ROWLENS_DECL void row_selection::forget_outputs() {
    columns_.clear();
    outputs_.clear();
}

ROWLENS_DECL void row_selection::take(const record_cells& record) {
    if (outputs_of_.follow(record)) forget_outputs();
    cells_.clear();
    ranks_.clear();
    before_.clear();
    for (flat_cell cell : record.cells) {
        before_.push_back(static_cast<std::uint32_t>(cells_.size()));
        const cell_run made = outputs_of_.get(*cell.column, [this](const flat_column& of) { return add_outputs(of); });
        for (std::uint32_t at = made.begin; at != made.end; ++at) {
            cell.column = outputs_[at].column;
            cells_.push_back(cell);
            ranks_.push_back(outputs_[at].rank);
        }
    }
    before_.push_back(static_cast<std::uint32_t>(cells_.size()));
    shown_.cells = {cells_.data(), cells_.size()};
    shown_.naming = columns_.naming();
    ++shown_.serial;
}

ROWLENS_DECL flat_row row_selection::of(const flat_row& row) {
    const row_parts& parts = parts_of(row);
    if (watch_.moved_to(*parts.record)) take(*parts.record);
    order_.clear();
    for (const cell_run run : parts.runs) {
        for (std::uint32_t at = before_[run.begin]; at != before_[run.end]; ++at) {
            order_.push_back({ranks_[at], static_cast<std::uint32_t>(order_.size()), at});
        }
    }
    std::sort(order_.data(), order_.data() + order_.size(), [](const sorted_cell& a, const sorted_cell& b) {
        return a.rank != b.rank ? a.rank < b.rank : a.place_in_row < b.place_in_row;
    });
    runs_.clear();
    for (const sorted_cell& each : order_) {
        if (runs_.empty() || runs_.back().end != each.cell) runs_.push_back({each.cell, each.cell});
        ++runs_.back().end;
    }
    return flat_row{{&shown_, {runs_.data(), runs_.size()}}};
}

ROWLENS_DECL std::vector<flat_column> row_selection::columns_of(std::span<const flat_column> declared) {
    forget_outputs();
    outputs_of_ = {};
    for (const flat_column& column : declared) add_outputs(column);
    std::stable_sort(outputs_.begin(), outputs_.end(),
                     [](const output& a, const output& b) { return a.rank < b.rank; });
    std::vector<flat_column> given;
    given.reserve(outputs_.size());
    for (const output& each : outputs_) given.push_back(*each.column);
    return given;
}

ROWLENS_DECL std::vector<flat_column> row_selection::in_order(std::span<const flat_column> given) const {
    std::vector<std::vector<flat_column>> ranked(items_.size() + 1);
    for (const flat_column& column : given) {
        const auto gives = [&](const select_item& item) { return takes(item, item.output_name(), column.name); };
        auto item = std::ranges::find_if(items_, [&](const select_item& each) { return each.alias && gives(each); });
        if (item == items_.end()) item = std::ranges::find_if(items_, gives);
        ranked[static_cast<std::size_t>(item - items_.begin())].push_back(column);
    }
    std::vector<flat_column> ordered;
    for (std::size_t rank = 0; rank < items_.size(); ++rank) {
        const select_item& item = items_[rank];
        ordered.insert(ordered.end(), ranked[rank].begin(), ranked[rank].end());
        const auto taken = [&](const flat_column& column) { return takes(item, item.output_name(), column.name); };
        if (!item.all && std::ranges::none_of(given, taken) && std::ranges::none_of(ordered, taken)) {
            ordered.push_back({item.output_name()});
        }
    }
    return ordered;
}

}  // namespace rowlens::detail
