#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/json/detail/framing/list_framer.hpp>
#include <rowlens/json/options.hpp>

namespace rowlens::json::detail {

/// What the input's earlier top-level values say about the next array.
struct array_history {
    framing chosen = framing::automatic;  ///< What the first ambiguous array turned out to be.
    bool gave_record = false;
    bool gave_list = false;

    friend bool operator==(const array_history&, const array_history&) = default;
};

/// What a scanner knows at a record boundary. Threads and splits use it to start a scanner in the middle of an input.
/// The boundary of a top-level record comes before its indentation, which recovery from a syntax fault needs to see.
class boundary_state final : public rowlens::detail::framing_state {
public:
    struct facts {
        bool by_lines = false;
        bool starts_line = true;
        array_history arrays{};
        list_framer::position lists{};

        friend bool operator==(const facts&, const facts&) = default;
    };

    /// `offset` is where the state was taken, and `record_size` is the size of the record before.
    boundary_state(facts known, std::uint64_t offset, std::size_t record_size) noexcept
        : known_{std::move(known)}, offset_{offset}, record_size_{record_size} {}

    [[nodiscard]] const facts& known() const noexcept { return known_; }
    [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }

    [[nodiscard]] ROWLENS_DECL bool same_as(const framing_state& other) const noexcept override;
    [[nodiscard]] ROWLENS_DECL rowlens::detail::record_boundary last_cut(std::string_view text) const override;
    [[nodiscard]] ROWLENS_DECL std::size_t first_cut(std::string_view text) const noexcept override;

    /// The text in which a cut is looked for must hold a whole record. Otherwise an array inside a record could be
    /// taken for the list of records.
    [[nodiscard]] std::size_t tail_size() const noexcept override {
        return known_.by_lines ? 0 : 4096 + 4 * record_size_;
    }

private:
    facts known_;
    std::uint64_t offset_;
    std::size_t record_size_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/framing/boundaries.ipp>
#endif
