#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/flat/detail/columns.hpp>
#include <rowlens/flat/detail/where.hpp>

namespace rowlens::detail {

/// Applies `where` to flat rows.
class row_test {
public:
    /// `columns` lists, for each of the condition's names, the columns that may hold its value. Only a union has more
    /// than one.
    row_test(condition test, const std::vector<std::vector<std::string>>& columns) : test_{std::move(test)} {
        for (const std::vector<std::string>& of_name : columns) {
            std::vector<std::uint32_t>& ids = ids_.emplace_back();
            for (const std::string& column : of_name) ids.push_back(columns_.get(column).id);
        }
        values_.resize(columns_.size());
    }

    [[nodiscard]] bool keeps(const flat_row& row) {
        const auto& [record, runs] = parts_of(row);
        if (watch_.moved_to(*record)) find_tested_cells(*record);
        std::ranges::fill(values_, flat_cell{});
        for (const cell_run run : runs) {
            for (std::uint32_t at = before_[run.begin]; at != before_[run.end]; ++at) {
                values_[tested_[at].id] = record->cells[tested_[at].cell];
            }
        }
        return test_.holds([this](std::size_t name) {
            for (const std::uint32_t id : ids_[name]) {
                if (!values_[id].is_null()) return values_[id];
            }
            return flat_cell{};
        });
    }

    [[nodiscard]] const condition& test() const noexcept { return test_; }

    /// Returns the column of the condition's name at this position, which is no union's.
    [[nodiscard]] std::string_view column_of(std::size_t name) const noexcept {
        return columns_[ids_[name].front()].name;
    }

private:
    static constexpr std::uint32_t untested = ~std::uint32_t{0};

    struct tested_cell {
        std::uint32_t cell;
        std::uint32_t id;
    };

    /// Lists the cells that the condition looks at, so that a row's are found without a pass over all of its cells.
    void find_tested_cells(const record_cells& record) {
        id_of_.follow(record);
        tested_.clear();
        before_.clear();
        for (std::uint32_t at = 0; at < record.cells.size(); ++at) {
            before_.push_back(static_cast<std::uint32_t>(tested_.size()));
            const std::uint32_t id = id_of_.get(*record.cells[at].column, [this](const flat_column& column) {
                const flat_column* named = columns_.find(column.name);
                return named != nullptr ? named->id : untested;
            });
            if (id != untested) tested_.push_back({at, id});
        }
        before_.push_back(static_cast<std::uint32_t>(tested_.size()));
    }

    condition test_;
    column_table columns_;
    // For each of the condition's names, this holds its ids in `columns_`.
    std::vector<std::vector<std::uint32_t>> ids_;
    std::vector<flat_cell> values_;  // This is indexed by column id.
    column_cache<std::uint32_t> id_of_;
    record_watch watch_;
    buffer<tested_cell> tested_;
    buffer<std::uint32_t> before_;  // For each of the record's cells, how many earlier ones are tested.
};

}  // namespace rowlens::detail
