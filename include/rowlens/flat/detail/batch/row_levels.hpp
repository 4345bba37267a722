#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <rowlens/columns/detail/column_view.hpp>

namespace rowlens::detail {

/// Says which values of nested columns make up each flat row.
///
/// A *level* is the records, or the children of an array or a map. The columns of a level all have the same number of
/// values. Each flat row has a position in every level, which is that of the last NULL (see `column_view`) if the row
/// has nothing there.
class row_levels {
public:
    static constexpr std::size_t of_records = 0;

    /// Adds the level of the children of `container`, whose own values are in the level `parent`, and returns its
    /// number. Each row becomes a row for each child. The children of a level that is added later vary faster.
    std::size_t add(const column_view& container, std::size_t parent) {
        levels_[parent].below.push_back(levels_.size());
        levels_.push_back({&container, parent, {}, {}});
        return levels_.size() - 1;
    }

    /// Makes the rows of so many records. Returns false if there would be more than `most`.
    bool expand(std::size_t records, std::size_t most) {
        size_ = records;
        std::uint32_t* const positions = levels_.front().positions.room(size_);
        std::iota(positions, positions + size_, 0U);
        for (std::size_t at = 1; at < levels_.size() && size_ <= most; ++at) explode(at, most);
        return size_ <= most;
    }

    /// Returns the number of rows that `expand` would make of one value of a level, or `most` if that is less. `most`
    /// is below 2^32. The columns need not be prepared.
    [[nodiscard]] std::uint64_t count_rows(std::size_t level, std::size_t position, std::uint64_t most) const {
        std::uint64_t product = 1;
        for (const std::size_t inner : levels_[level].below) {
            const arrow_column& container = levels_[inner].container->column();
            const position_range children = container.inner(container.stored({position, position + 1}));
            std::uint64_t sum = children.size();
            if (!levels_[inner].below.empty()) {
                for (std::size_t at = children.begin; at != children.end; ++at) sum += count_rows(inner, at, most) - 1;
            }
            product = std::min(product * std::clamp<std::uint64_t>(sum, 1, most), most);
        }
        return product;
    }

    /// Keeps only these rows, which are in rising order.
    void keep(std::span<const std::uint32_t> rows) { replace_rows(rows, levels_.size()); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] std::span<const std::uint32_t> positions(std::size_t level) const noexcept {
        return {levels_[level].positions.data(), size_};
    }

    /// Returns the most rows that any one record has.
    [[nodiscard]] std::size_t most_of_one_record() const noexcept {
        const std::span<const std::uint32_t> records = positions(of_records);
        std::size_t most = 0;
        // A record's rows follow one another. So it has more than `most` if it also has the row so far back.
        for (std::size_t row = 0; row < size_; ++row) {
            if (records[row] == records[row - most]) [[unlikely]] {
                ++most;
            }
        }
        return most;
    }

private:
    struct level {
        const column_view* container = nullptr;
        std::size_t parent = 0;
        std::vector<std::size_t> below;   // These are the levels whose parent it is.
        buffer<std::uint32_t> positions;  // The size of this buffer stays 0, since all levels have `size_` rows.
    };

    /// Where there would be more than `most` rows, this only sets their number.
    void explode(std::size_t number, std::size_t most) {
        level& made = levels_[number];
        const column_view& container = *made.container;
        const std::span<const std::uint32_t> parents = positions(made.parent);
        std::size_t count = 0;
        for (const std::uint32_t position : parents)
            count += std::max<std::size_t>(container.inner(position).size(), 1);
        if (count > most) {
            size_ = count;
            return;
        }
        const auto none = static_cast<std::uint32_t>(container.inner(container.size()).begin);
        std::uint32_t* out = made.positions.room(count);
        std::uint32_t* origins = origins_.room(count);
        for (std::uint32_t row = 0; row < parents.size(); ++row) {
            const position_range children = container.inner(parents[row]);
            auto child = children.size() != 0 ? static_cast<std::uint32_t>(children.begin) : none;
            do {
                *out++ = child;
                *origins++ = row;
            } while (++child < children.end);
        }
        if (count != size_) replace_rows({origins_.data(), count}, number);
    }

    /// Makes the first `count` levels those of the given rows.
    void replace_rows(std::span<const std::uint32_t> rows, std::size_t count) {
        for (level& each : std::span{levels_}.first(count)) {
            const std::uint32_t* const before = each.positions.data();
            std::ranges::transform(rows, spare_.room(rows.size()), [before](std::uint32_t row) { return before[row]; });
            std::swap(each.positions, spare_);
        }
        size_ = rows.size();
    }

    std::vector<level> levels_ = std::vector<level>(1);
    std::size_t size_ = 0;
    buffer<std::uint32_t> origins_;  // For each new row, this has the row that it was made from.
    buffer<std::uint32_t> spare_;
};

}  // namespace rowlens::detail
