#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <rowlens/core/detail/text/excerpt.hpp>
#include <rowlens/flat/detail/columns.hpp>

namespace rowlens::detail {

/// Where each column of flat rows is in a fixed header.
class column_positions {
public:
    static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

    /// Throws `errc::usage` if a name comes twice.
    explicit column_positions(std::span<const std::string> names) {
        for (const std::string& name : names) {
            if (header_.find(name) != nullptr) {
                throw error{errc::usage, fmt::format("the column `{}` is listed twice", excerpt{name, 200})};
            }
            header_.get(name);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return header_.size(); }

    /// Returns whether the header has just these names, in this order.
    [[nodiscard]] bool are(std::span<const std::string> names) const noexcept {
        bool is_same = names.size() == size();
        for (std::size_t at = 0; is_same && at < names.size(); ++at) is_same = names[at] == header_[at].name;
        return is_same;
    }

    /// Call it before `of` for each record. Returns true if the record's columns are not those of the last one.
    bool follow(const record_cells& record) noexcept { return known_.follow(record); }

    ROWLENS_INLINE std::uint32_t of(const flat_column& column) {
        return known_.get(column, [this](const flat_column& unknown) {
            const flat_column* found = header_.find(unknown.name);
            return found != nullptr ? found->id : nowhere;
        });
    }

    [[noreturn]] ROWLENS_COLD static void fail_unlisted(const flat_cell& cell) {
        throw error{errc::usage,
                    fmt::format("a row has the column `{}`, which the header lacks", excerpt{cell.name(), 200})};
    }

private:
    column_table header_;
    column_cache<std::uint32_t> known_;
};

}  // namespace rowlens::detail
