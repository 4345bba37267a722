#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <rowlens/columns/detail/stored_scalar.hpp>
#include <rowlens/dataset/detail/column_spill.hpp>
#include <rowlens/dataset/detail/columnar_output.hpp>
#include <rowlens/dataset/detail/partitioning.hpp>
#include <rowlens/flat/detail/cells.hpp>

namespace rowlens::detail {

/// One value of a scalar column as it is printed, or nothing for NULL. It lasts as long as the column and `room`.
inline std::optional<std::string_view> printed_value(const arrow_column& column, std::size_t row, arena& room) {
    if (row >= column.length || !column.nulls_in({row, row + 1}).empty()) return std::nullopt;
    if (column.is_uuid) {
        return room.commit(write_uuid(room.room(max_scalar_size), column.values.data.data() + row * column.width));
    }
    return with_scalar_type(column.kind, [&]<class Scalar>(Scalar /*tag*/) {
        return printed_cell(column.kind, stored_scalar<Scalar>(column, row), room).text;
    });
}

/// Writes a file of Parquet or Arrow for each partition. Rows wait in memory up to a limit, and then in a temporary
/// file, grouped by partition. The files are written at the end, one at a time.
class partitioned_columns final : public column_sink {
public:
    /// `run`, `folder` and `by` must outlive it.
    partitioned_columns(scan& run, io::output_folder& folder, const partitioning& by, output_format format,
                        const schema& row, const parquet_options& options)
        : run_{&run},
          folder_{&folder},
          by_{&by},
          format_{format},
          options_{options},
          kept_row_{"", kept_columns(row)},
          gathered_{kept_row_, columnar_output::options_of_columns(run, options)} {}

    void write(std::shared_ptr<const column_segment> segment) override {
        const arrow_column& root = segment->root();
        for (std::size_t row = 0; row < root.length; ++row) {
            texts_.clear();
            by_->find_file(path_, emptied_, [&](std::size_t key) {
                return printed_value(root.children[by_->positions()[key]], row, texts_);
            });
            std::vector<row_run>& runs = partitions_[path_].held;
            if (runs.empty() || runs.back().root != &root || runs.back().rows.end != row)
                runs.push_back({&root, {row, row}});
            ++runs.back().rows.end;
        }
        // NULLs and the runs take room too.
        held_bytes_ += weight_of(root, {0, root.length}) + root.length * (sizeof(row_run) + 8 * root.children.size());
        segments_.push_back(std::move(segment));
        if (held_bytes_ > most_partition_bytes) spill();
    }

    void close() override {
        for (auto& [path, rows] : partitions_) write_file(path, rows);
        by_->warn_of_emptied(*run_, emptied_);
    }

private:
    /// Rows that follow one another in a segment.
    struct row_run {
        const arrow_column* root;
        position_range rows;
    };

    struct partition_rows {
        std::vector<column_spill::extent> spilled;
        std::vector<row_run> held;  // These come after the spilled ones.
    };

    schema kept_columns(const schema& row) {
        std::vector<member> kept;
        for (std::size_t at = 0; at < row.members().size(); ++at) {
            const member& column = row.members()[at];
            if (!by_->is_key(column.name)) {
                kept_positions_.push_back(at);
                kept.push_back(column);
            } else if (!is_scalar(column.type.kind()) || column.type.kind() == type_kind::json) {
                partitioning::fail_nested(column.name);
            }
        }
        return row.with_members(std::move(kept));
    }

    /// Moves a partition's held rows to `gathered_`, without the partition columns.
    void gather(partition_rows& rows) {
        gathered_.truncate(0);
        for (const row_run& run : std::exchange(rows.held, {})) {
            for (std::size_t at = 0; at < kept_positions_.size(); ++at) {
                const arrow_column& from = run.root->children[kept_positions_[at]];
                if (from.length <= run.rows.begin) continue;
                gathered_.children[at].pad_to(gathered_.length);
                gathered_.children[at].append(from, run.rows);
            }
            gathered_.length += run.rows.size();
        }
    }

    void spill() {
        for (auto& [path, rows] : partitions_) {
            if (rows.held.empty()) continue;
            gather(rows);
            rows.spilled.push_back(spill_.save(gathered_));
        }
        segments_.clear();
        held_bytes_ = 0;
    }

    void write_file(const std::string& path, partition_rows& rows) {
        run_->check_cancelled();
        buffered_output out{*folder_, path};
        parquet_options options = options_;
        if (partitions_.size() > most_threaded_files) options.threads = 1;
        columnar_output file{*run_, out, format_, kept_row_.type, options};
        const auto write_gathered = [&] {
            file.columns().append(gathered_, {0, gathered_.length});
            file.added(gathered_.length + weight_of(gathered_, {0, gathered_.length}));
        };
        for (const column_spill::extent saved : rows.spilled) {
            spill_.load(saved, gathered_);
            write_gathered();
        }
        gather(rows);
        write_gathered();
        file.close();
        out.commit();
    }

    /// With more files than this, starting threads for each would cost more than they gain.
    static constexpr std::size_t most_threaded_files = 1000;

    scan* run_;
    io::output_folder* folder_;
    const partitioning* by_;
    output_format format_;
    parquet_options options_;
    std::vector<std::size_t> kept_positions_;
    member kept_row_;
    arrow_column gathered_;

    std::unordered_map<std::string, partition_rows> partitions_;  // The key is the path of the partition's file.
    std::vector<std::shared_ptr<const column_segment>> segments_;
    std::size_t held_bytes_ = 0;
    column_spill spill_;
    std::string path_;
    arena texts_;
    partitioning::empty_counts emptied_ = partitioning::empty_counts(by_->keys().size());
};

}  // namespace rowlens::detail
