#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <rowlens/sink/csv.hpp>

namespace rowlens {

ROWLENS_DECL csv_writer::csv_writer(text_output output, const std::vector<std::string>& columns, csv_options options)
    : options_{std::move(options)},
      field_{options_},
      out_{std::move(output)},
      positions_{columns},
      cell_at_(columns.size()) {
    if (!options_.header || columns.empty()) return;
    if (options_.for_spreadsheet) out_.append("\xEF\xBB\xBF");
    for (const std::string& name : columns) field_.append(out_, value_kind::string, name);
    end_line();
}

ROWLENS_DECL void csv_writer::operator()(const flat_row& row) {
    const detail::row_parts& parts = detail::parts_of(row);
    if (!cells_.holds(*parts.record)) take(*parts.record);
    if (always_in_order_ || is_in_order(parts.runs)) {
        for (const detail::cell_run run : parts.runs) out_.append(cells_.of(run));
    } else {
        append_scattered(parts);
    }
    if (cell_at_.empty()) return;
    if (record_has_formula_ && !formula_column_ && !options_.for_spreadsheet) {
        const auto formula = std::ranges::find_if(row, [this](const flat_cell& cell) {
            return cell.text.starts_with('=') && positions_.of(*cell.column) != nowhere;
        });
        if (formula != row.end()) formula_column_ = (*formula).name();
    }
    end_line();
}

ROWLENS_DECL void csv_writer::take(const detail::record_cells& record) {
    if (positions_.follow(record)) {
        const auto is_in_place = [this](const flat_column& column) { return positions_.of(column) == column.id; };
        always_in_order_ = !record.declared.empty() && record.declared.size() == cell_at_.size() &&
                           std::ranges::all_of(record.declared, is_in_place);
    }
    if (!always_in_order_) {
        cell_place* const places = places_.room(record.cells.size());
        cell_place last{nowhere, 0};
        for (std::uint32_t at = 0; at != record.cells.size(); ++at) {
            const std::uint32_t position = positions_.of(*record.cells[at].column);
            last = {position, position == last.position + 1 && position != 0 ? last.streak : at};
            places[at] = last;
        }
    }
    cells_.format_all(record, [&](detail::text_buffer& out, std::size_t* starts) {
        record_has_formula_ = field_.append_all(out, record, starts);
    });
}

ROWLENS_DECL bool csv_writer::is_in_order(std::span<const detail::cell_run> runs) const noexcept {
    std::size_t next = 0;
    for (const detail::cell_run run : runs) {
        if (run.begin == run.end) continue;
        if (places_[run.begin].position != next || places_[run.end - 1].streak > run.begin) return false;
        next += run.end - run.begin;
    }
    return next == cell_at_.size();
}

ROWLENS_DECL void csv_writer::append_scattered(const detail::row_parts& row) {
    std::ranges::fill(cell_at_, nowhere);
    for (const detail::cell_run run : row.runs) {
        for (std::uint32_t at = run.begin; at != run.end; ++at) {
            if (places_[at].position != nowhere) {
                cell_at_[places_[at].position] = at;
            } else if (options_.drop_other_columns) {
                ++dropped_;
            } else {
                detail::column_positions::fail_unlisted(row.record->cells[at]);
            }
        }
    }
    for (std::size_t position = 0; position < cell_at_.size();) {
        const std::uint32_t first = cell_at_[position++];
        if (first == nowhere) {
            out_.append(options_.delimiter);
            continue;
        }
        std::uint32_t end = first + 1;
        for (; position < cell_at_.size() && cell_at_[position] == end; ++position) ++end;
        out_.append(cells_.of({first, end}));
    }
}

ROWLENS_DECL bool csv_writer::takes(const detail::flat_batch& batch) { return positions_.are(batch.names()); }

ROWLENS_DECL void csv_writer::write_batch(const detail::flat_batch& batch) {
    batches_.print(batch, {{}, field_.ordinary_delimiter(), options_.delimiter.size(), options_.terminator}, out_,
                   [&](std::size_t index) { return fields_.format(batch.columns()[index], index, field_); });
    if (fields_.take_formula_mark() && !options_.for_spreadsheet) find_formula(batch);
}

ROWLENS_DECL void csv_writer::find_formula(const detail::flat_batch& batch) {
    for (std::size_t row = 0; row < batch.size() && !formula_column_; ++row) {
        for (std::size_t index = 0; index < batch.columns().size() && !formula_column_; ++index) {
            const detail::batch_column& column = batch.columns()[index];
            if (column.text()[batch.positions(column)[row]].starts_with('=')) {
                formula_column_ = batch.names()[index];
            }
        }
    }
}

ROWLENS_DECL void csv_writer::end_line() {
    // Every field has a delimiter after it, and the terminator replaces the last one's.
    out_.set_size(out_.size() - options_.delimiter.size());
    for (const char c : options_.terminator) out_.push_back(c);
    out_.end_row();
}

}  // namespace rowlens
