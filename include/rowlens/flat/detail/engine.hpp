#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/flat/detail/batch/feeder.hpp>
#include <rowlens/flat/detail/from_printed.hpp>
#include <rowlens/flat/detail/from_schema.hpp>
#include <rowlens/flat/detail/from_tree.hpp>
#include <rowlens/flat/detail/row_filter.hpp>
#include <rowlens/flat/detail/selection.hpp>
#include <rowlens/flat/detail/unmet_names.hpp>
#include <rowlens/view/detail/place.hpp>
#include <rowlens/view/detail/walk_owned.hpp>

namespace rowlens::detail {

/// Runs `work`. A resumable error that it throws with no position gets that of the record that `state` is at.
template <class Work>
decltype(auto) at_record(record_state& state, Work&& work) {
    try {
        return work();
    } catch (const error& failure) {
        if (failure.line() != 0 || failure.offset() != 0 || !failure.resumable()) throw;
        throw state.record_error(failure.code(), failure.message(), failure.path());
    }
}

/// The work behind `flattener`, in two steps: `load` reads and checks all of a record, and `emit` gives its rows.
/// Its parts refer to one another, so it never moves.
class flat_engine {
public:
    ROWLENS_DECL explicit flat_engine(flat_options options);

    flat_engine(const flat_engine&) = delete;
    flat_engine& operator=(const flat_engine&) = delete;

    /// In these, `select` is spelled as the columns are.
    [[nodiscard]] const flat_options& options() const noexcept { return options_; }

    /// The columns after `select`, if a schema declares them.
    [[nodiscard]] ROWLENS_DECL std::optional<std::vector<flat_column>> columns() const;

    /// Gets ready for rows of the type `row`. It takes constant time if it is ready for that schema, or a copy of it.
    void bind(const schema& row) {
        if (!bound_ || bound_->members().data() != row.members().data() || row.kind() != type_kind::struct_) {
            rebind(row);
        }
    }

    ROWLENS_DECL void supply(std::string_view name, value_kind kind, std::string_view text);

    template <walkable Row>
    void load(const Row& row) {
        bind(node_of(row).type());
        record_.clear();
        if (layout_) {
            schema_flattener filler{*layout_, record_, forks_, scratch_};
            walk_value(row, filler);
            filler.finish();
            record_.finish(layout_->naming(), layout_->columns());
        } else {
            printed_flattener filler{places_, record_, levels_};
            walk_value(row, filler);
            record_.finish(places_.naming());
        }
        check_row_count();
    }

    template <tree Tree>
    void load(Tree& from, typename Tree::handle row) {
        if (filters_are_bound_) [[unlikely]] {
            prepare_for_no_schema();
        }
        record_.clear();
        tree_flattener<Tree>{from, options_, places_, record_, scratch_}.flatten(row, supplied_);
        record_.finish(places_.naming());
        if (!unmet_.empty()) unmet_.follow(places_.columns(), separator_of(options_));
        check_row_count();
        if (options_.names == name_style::jawsome && places_.names_are_shared()) check_names();
    }

    template <class Sink>
    void emit(Sink& sink) {
        record_.each_row([&](const flat_row& row) {
            if (test_ && !test_->keeps(row)) return;
            const flat_row shown = selection_ ? selection_->of(row) : row;
            sink(shown);
        });
    }

    /// Returns what gives `sink` the rows of records like the one that was loaded last, a run at a time.
    [[nodiscard]] batch_feeder feeder(flat_batch_sink* sink) noexcept {
        return {sink, batch_, [this](flat_batch& batch) { describe(batch); }};
    }

    [[nodiscard]] ROWLENS_DECL std::vector<std::string> warnings() const;

private:
    ROWLENS_DECL void unbind() noexcept;
    ROWLENS_DECL void rebind(const schema& row);
    ROWLENS_DECL void prepare_for_no_schema();
    ROWLENS_DECL void prepare_selection();
    [[nodiscard]] ROWLENS_DECL std::optional<named_type> find(const schema& row, std::string_view name,
                                                              bool whole) const;
    ROWLENS_DECL void bind_where(const schema& row);
    ROWLENS_DECL void describe(flat_batch& batch) const;
    [[noreturn]] ROWLENS_DECL void fail_row_count() const;
    ROWLENS_DECL void check_names();

    void check_row_count() const {
        if (record_.row_count() > options_.max_rows || record_.row_count() == flat_record::countless) [[unlikely]] {
            fail_row_count();
        }
    }

    flat_options asked_;
    flat_options options_;
    std::optional<schema> bound_;
    bool filters_are_bound_ = false;
    std::optional<flat_layout> layout_;
    flat_places places_{options_};
    unmet_names unmet_;
    std::vector<supplied_value> supplied_;
    std::optional<row_test> test_;
    std::optional<row_selection> selection_;
    // The declared columns after `select`. A selection of their own holds their names, since `selection_` reuses its.
    std::optional<row_selection> naming_selection_;
    std::vector<flat_column> selected_columns_;
    std::unique_ptr<flat_batch> batch_;
    flat_record record_{options_.max_rows};
    text_buffer scratch_;
    buffer<flat_record::fork> forks_;
    buffer<printed_flattener::level> levels_;
    std::vector<std::uint64_t> last_row_of_;
    std::uint64_t rows_checked_ = 0;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/engine.ipp>
#endif
