#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/flat/detail/batch/feeder.hpp>
#include <rowlens/flat/detail/cells.hpp>
#include <rowlens/flat/detail/json_text.hpp>
#include <rowlens/flat/detail/row_builder.hpp>
#include <rowlens/flat/detail/where.hpp>
#include <rowlens/flat/options.hpp>
#include <rowlens/schema/resolve.hpp>
#include <rowlens/view/detail/place.hpp>

namespace rowlens {

namespace detail {
class arrow_batch;
}

/// SQL's SELECT and WHERE: one flat row for each record that is kept, in which a nested value stays whole, as a cell
/// of kind `array` or `object`. It converts only what it tests or gives, and allocates nothing for a record.
class projection {
public:
    /// Throws `errc::usage` for a name that `row` lacks, or a condition that is malformed or can never be true.
    ROWLENS_DECL explicit projection(const schema& row, const projection_options& options = {});

    /// Returns the schema with all that is neither selected nor tested `ignored`. Give it to a reader that validates
    /// its rows (any `on_error` but `fail`), so that a bad value elsewhere does not count.
    [[nodiscard]] ROWLENS_DECL schema needed() const;

    /// Returns the names of the columns, for a `csv_writer` or a `table_writer`.
    [[nodiscard]] ROWLENS_DECL std::vector<std::string> names() const;

    /// Returns the columns with their own types, nested ones too.
    [[nodiscard]] ROWLENS_DECL schema columns() const;

    /// Returns the position in the row of each column that it gives, if it keeps every record and takes only whole
    /// columns. Otherwise it returns nothing.
    [[nodiscard]] ROWLENS_DECL std::vector<std::size_t> whole_columns() const;

    /// Returns whether `record`, a view of the schema or of `needed()`, meets the condition.
    template <detail::view Record>
    [[nodiscard]] bool keeps(const Record& record) {
        return holds(detail::place_of(record));
    }

    /// Gives `record` to `sink` if it meets the condition, and returns whether it does.
    template <detail::view Record, flat_sink Sink>
    bool operator()(const Record& record, Sink&& sink) {
        const auto& root = detail::place_of(record);
        if (!holds(root)) return false;
        made_.clear();
        for (const target& each : selected_) made_.add(each.name, read(find(root, each), union_tags_), each.type);
        const flat_row row = made_.row();
        sink(row);
        return true;
    }

    /// Returns what gives `sink` the rows of `chosen` a run at a time. `chosen` must stay where it is meanwhile.
    friend detail::batch_feeder feeder_of(projection& chosen, detail::flat_batch_sink* sink) noexcept {
        return {sink, chosen.batch_, [&chosen](detail::flat_batch& batch) { chosen.describe(batch); }};
    }

private:
    friend detail::arrow_batch;

    /// One step down: to a struct's field or to an array's element, by position.
    struct step {
        std::size_t position;
        bool in_array = false;

        friend bool operator==(const step&, const step&) = default;
    };

    /// A value that is selected or tested.
    struct target {
        std::vector<step> steps;
        std::string path;
        std::string name;
        const schema* type;
    };

    /// A sink of view/detail/walk.hpp for one scalar.
    struct scalar_sink : detail::null_sink {
        template <class T>
        void value(const detail::node& type, const T& scalar) {
            cell = detail::printed_cell(type.kind, scalar, *text);
        }

        detail::arena* text;
        flat_cell cell{};
    };

    [[nodiscard]] ROWLENS_DECL std::optional<target> follow(const field_path& path, bool any_case) const;
    [[nodiscard]] ROWLENS_DECL std::optional<target> find_target(std::string_view name, bool any_case) const;
    ROWLENS_DECL void select(const std::string& text, const projection_options& options);
    ROWLENS_DECL void add_selected(target found);
    ROWLENS_DECL void describe(detail::flat_batch& batch) const;
    ROWLENS_DECL static detail::batch_column column_of(const target& wanted, const detail::flat_batch& batch);

    template <class Source>
    static detail::place<Source> find(const detail::place<Source>& root, const target& wanted) {
        Source& from = root.from();
        detail::place<Source> at = root.field(wanted.steps.front().position);
        for (auto next = wanted.steps.begin() + 1; next != wanted.steps.end(); ++next) {
            if (!next->in_array) {
                at = at.with(from.open_struct(at.value, *at.type)).field(next->position);
                continue;
            }
            typename Source::handle item{};
            auto elements = from.elements(from.open_array(at.value, *at.type), *at.type);
            bool found = true;
            for (std::size_t passed = 0; found && passed <= next->position; ++passed) {
                found = from.next_element(elements, *at.type, item);
            }
            at = at.child(0, found ? item : typename Source::handle{});
        }
        return at;
    }

    template <class Source>
    bool holds(const detail::place<Source>& root) {
        text_.clear();
        return !test_ || test_->holds([&](std::size_t name) { return read(find(root, tested_[name]), false); });
    }

    template <class Source>
    flat_cell read(detail::place<Source> at, bool union_tags) {
        Source& from = at.from();
        while (!union_tags && at.type->kind == type_kind::union_) {
            std::size_t tag = 0;
            const auto held = from.open_union(at.value, *at.type, tag);
            if (!held) return {};
            at = at.child(tag, held);
        }
        if (is_scalar(at.type->kind)) {
            scalar_sink sink{{}, &text_};
            detail::walk(from, at.value, *at.type, sink);
            return sink.cell;
        }
        scratch_.clear();
        detail::nested_text_writer writer{scratch_, *at.type, union_tags};
        detail::walk(from, at.value, *at.type, writer);
        writer.finish();
        if (scratch_.view() == "null") return {};
        return {nullptr, text_.copy(scratch_.view()),
                at.type->kind == type_kind::array ? value_kind::array : value_kind::object};
    }

    schema row_;
    bool selects_all_;
    bool union_tags_;
    std::vector<target> selected_;
    std::vector<target> tested_;
    std::optional<detail::condition> test_;
    detail::row_builder made_;
    detail::arena text_;
    detail::text_buffer scratch_;
    std::unique_ptr<detail::flat_batch> batch_;
};

/// Returns the names that a `select` list and a `where` condition refer to, without quotes or aliases. Throws
/// `errc::usage` if the condition is malformed.
ROWLENS_DECL std::vector<std::string> names_used(const std::vector<std::string>& select,
                                                 const std::optional<std::string>& where);

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/projection.ipp>
#endif
