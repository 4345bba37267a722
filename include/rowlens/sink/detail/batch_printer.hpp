#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/sink/output.hpp>

namespace rowlens::detail {

/// Prints the rows of a `flat_batch` as lines, from the texts that a format has made of each column's values.
/// Neighbouring columns of one level are joined first, so that a row costs one copy for each such group.
class batch_printer {
public:
    /// How the texts of a row's values become a line.
    struct line_form {
        std::string_view opener;
        char separator;       ///< This follows each value, unless it is 0.
        std::size_t trimmed;  ///< So many bytes are taken off the end, before the closer.
        std::string_view closer;
    };

    /// `format(index)` returns the texts of the column at `index`, which must last until this returns.
    template <class Format>
    void print(const flat_batch& batch, const line_form& form, pending_text& out, Format format) {
        columns_.clear();
        for (std::size_t index = 0; index < batch.columns().size(); ++index) columns_.push_back(format(index));
        join_groups(batch, form.separator);
        print_lines(batch.size(), form, out);
    }

private:
    /// What one copy in each row is made from.
    struct part {
        text_values values;
        const std::uint32_t* positions;
        std::size_t gap;  ///< This is 1 if the separator must be added, and else 0.
    };

    void join_groups(const flat_batch& batch, char separator) {
        const std::span<const batch_column> columns = batch.columns();
        groups_.resize(columns.size());
        parts_.clear();
        for (std::size_t first = 0, last = 0; first < columns.size(); first = last) {
            while (last < columns.size() && columns[last].level() == columns[first].level()) ++last;
            const std::uint32_t* const positions = batch.positions(columns[first]).data();
            const auto group = std::span{columns_}.subspan(first, last - first);
            // Joining is one more copy, which pays only where rows repeat the values.
            if (group.size() > 1 && 2 * batch.size() > 3 * group.front().count) {
                parts_.push_back({groups_[first].join(group, separator), positions, 0});
            } else {
                for (const text_values& each : group) parts_.push_back({each, positions, separator != '\0' ? 1U : 0U});
            }
        }
    }

    void print_lines(std::size_t rows, const line_form form, pending_text& out) const {
        const std::span<const part> parts = parts_;
        std::size_t longest = form.opener.size() + form.closer.size() + column_slack;
        for (const part& each : parts) longest += each.values.longest + each.gap;
        for (std::size_t row = 0; row < rows; ++row) {
            char* at = out.room(longest);
            for (const char c : form.opener) *at++ = c;
            for (const part& each : parts) {
                at = each.values.copy(at, each.positions[row]);
                *at = form.separator;
                at += each.gap;
            }
            at -= form.trimmed;
            for (const char c : form.closer) *at++ = c;
            out.commit(at);
            out.end_row();
        }
        out.pass_on();
    }

    std::vector<text_values> columns_;
    std::vector<text_store> groups_;  // A group's text is at the index of its first column.
    std::vector<part> parts_;
};

}  // namespace rowlens::detail
