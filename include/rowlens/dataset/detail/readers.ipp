#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/dataset/detail/buffered_output.hpp>
#include <rowlens/dataset/detail/limited_rows.hpp>
#include <rowlens/dataset/detail/readers.hpp>
#include <rowlens/dataset/detail/zoned_write.hpp>
#include <rowlens/flat/flattener.hpp>
#include <rowlens/flat/nest.hpp>
#include <rowlens/flat/projection.hpp>
#include <rowlens/flat/tables.hpp>
#include <rowlens/infer/inferrer.hpp>
#include <rowlens/json/reader.hpp>
#include <rowlens/json/write.hpp>
#include <rowlens/openapi/reader.hpp>
#include <rowlens/sink/arrow/detail/bulk.hpp>
#include <rowlens/sink/arrow/detail/source.hpp>
#include <rowlens/sink/arrow/detail/writer.hpp>
#include <rowlens/sink/jsonl.hpp>
#include <rowlens/xml/reader.hpp>

namespace rowlens::detail {

[[noreturn]] inline void fail_wrong_reader() { throw std::logic_error{"rowlens: this format's reader cannot do that"}; }

/// Gives a batch a column for each field of its records.
inline void describe_whole_rows(flat_batch& batch) {
    for (const column_view& field : batch.root().children()) {
        if (field.type().ignored) continue;
        batch.add_column(field.type().declared->name, {batch_column::content::values, field, row_levels::of_records});
    }
}

/// Flattens `records` until `left` is 0.
template <class Records>
void flatten_up_to(Records& records, flattener& flat, flat_rows& into, std::size_t& left) {
    try {
        flat.each(records, limited_rows{into, left});
    } catch (const limited_rows::reached&) {  // NOLINT(bugprone-empty-catch)
        // `left` is now 0, which tells the caller.
    }
}

/// The members of `record_reader`, over a format's own `Reader`.
template <class Interface, class Reader>
class basic_record_reader : public Interface {
public:
    template <class... Arguments>
    explicit basic_record_reader(Arguments&&... arguments) : rows_{std::forward<Arguments>(arguments)...} {}

    void start(input_range& part) final {
        if constexpr (reads_text) start_range(rows_, part);
        leave_match_warning(rows_);
    }

    void pass_one_record() final {
        if constexpr (reads_text) pass_record(rows_);
    }

    void start_text(std::string_view text) final {
        if constexpr (reads_text) rows_.reset(text);
        leave_match_warning(rows_);
    }

    bad_record_handler& handler() final { return handler_of(rows_); }
    const reader_counts& counts() final { return rows_.counts(); }

protected:
    static constexpr bool reads_text = !std::same_as<Reader, batch_reader>;

    Reader rows_;
};

template <class Reader>
class table_reader_of final : public basic_record_reader<table_reader, Reader> {
public:
    using basic_record_reader<table_reader, Reader>::basic_record_reader;

    /// Text that a failed `print` has left must not reach an output that may be gone.
    ~table_reader_of() override { pending_text_of(lines_).clear(); }

    void start_batches(batch_input& batches) override {
        if constexpr (std::same_as<Reader, batch_reader>) this->rows_.reset(batches);
    }

    void supply(const member& column, std::optional<std::string> text) override {
        this->rows_.supply(column.name, std::move(text));
    }

    void flatten(flattener& flat, flat_rows& into, std::size_t& left) override {
        flatten_up_to(this->rows_, flat, into, left);
    }

    void check_records(std::function<void(std::string_view)> check) override { check_ = std::move(check); }

    void print(buffered_output& into, std::size_t& left) override {
        // A whole row is the JSON line of all its columns.
        printed_to_ = &into;
        pending_text_of(lines_).clear();
        limited_batches batches{check_ ? nullptr : batch_sink_of(lines_), left};
        batch_feeder runs{batches.get(), whole_rows_, describe_whole_rows};
        const auto print_row = [&](const auto& row) {
            json::print(into.text(), row);
            into.end_rows();
            return true;
        };
        each_row(left, print_row, [&] { runs.feed(this->rows_); });
    }

    void project(projection& chosen, flat_rows& into, std::size_t& left) override {
        limited_batches batches{check_ ? nullptr : into.batches(), left};
        batch_feeder runs = feeder_of(chosen, batches.get());
        each_row(left, [&](const auto& row) { return chosen(row, into); }, [&] { runs.feed(this->rows_); });
    }

    /// This is the one place where a reader's rows go into a batch.
    void fill(projection& chosen, batch_writer& into, std::size_t& left) override {
        // Whole columns are filled in place. Any others are taken from a batch of flat rows.
        const std::vector<std::size_t> whole = chosen.whole_columns();
        bulk_appender bulk{this->rows_, into, check_ ? std::vector<std::size_t>{} : whole};
        limited_batches batches{check_ || !whole.empty() ? nullptr : &into, left};
        batch_feeder runs = feeder_of(chosen, batches.get());
        const auto write_runs = [&] {
            left -= bulk.append(left);
            runs.feed(this->rows_);
        };
        each_row(left, [&](const auto& row) { return into.write(row, chosen); }, write_runs);
    }

    void split(table_flattener& tables, const std::function<void()>& held, std::size_t& left) override {
        each_row(left, [&](const auto& row) {
            const bool kept = tables.hold(row);
            held();
            return kept;
        });
    }

    void write(const json::write_options& style, const time_zone* zone, buffered_output& into) override {
        if constexpr (is_json) {
            std::size_t left = SIZE_MAX;
            each_row(left, [&](const auto& row) {
                at_record(place_of(row).from(), [&] {
                    zone != nullptr ? write_in_zone(into.text(), row, style, *zone)
                                    : json::write(into.text(), row, style);
                });
                into.end_rows();
                return true;
            });
        } else {
            fail_wrong_reader();
        }
    }

private:
    static constexpr bool is_json = std::same_as<Reader, json::reader<dynamic>>;

    template <class Use>
    void each_row(std::size_t& left, Use use) {
        each_row(left, use, [] {});
    }

    /// `use(row)` returns false for a row that it leaves out. `after_row()` may take further rows itself.
    template <class Use, class AfterRow>
    void each_row(std::size_t& left, Use use, AfterRow after_row) {
        const auto use_checked = [&](const auto& row) {
            if constexpr (is_json) {
                if (check_) at_record(place_of(row).from(), [&] { check_(row.raw()); });
            }
            left -= use(row) ? 1U : 0U;
        };
        while (left != 0 && use_next_row(this->rows_, use_checked)) after_row();
    }

    std::function<void(std::string_view)> check_;

    // `print` keeps these from one piece of the input to the next, so that their buffers are used again.
    std::unique_ptr<flat_batch> whole_rows_;
    buffered_output* printed_to_ = nullptr;
    jsonl_writer lines_{[this](std::string_view text) { printed_to_->append(text); }};
};

template <class Reader>
class untyped_reader_of final : public basic_record_reader<untyped_reader, Reader> {
public:
    using basic_record_reader<untyped_reader, Reader>::basic_record_reader;

    /// With no schema, it is the flattener that adds such a column to a row.
    void supply(const member& column, std::optional<std::string> text) override {
        if (flat_ != nullptr) return pass_on(column, text);
        std::erase_if(supplied_, [&column](const supplied_text& known) { return known.first == &column; });
        supplied_.emplace_back(&column, std::move(text));
    }

    void flatten(flattener& flat, flat_rows& into, std::size_t& left) override {
        const scoped_flattener current{flat_ = &flat};
        for (const auto& [column, text] : supplied_) pass_on(*column, text);
        supplying_range records{this};
        flatten_up_to(records, flat, into, left);
    }

    void supply_per_record(const member* number, const member* key) override {
        number_ = number;
        key_ = key;
    }

    void survey(inferrer& into) override { into.each(this->rows_); }

    void survey_outline(xml::outline& into) override {
        if constexpr (std::same_as<Reader, xml::reader<untyped>>) {
            for (const auto row : this->rows_) into.add(row);
        }
    }

    void nest(nester& nesting, buffered_output& into) override {
        if constexpr (std::same_as<Reader, json::reader<untyped>>) {
            for (const auto row : this->rows_) {
                try {
                    into.text() += nesting(row);
                } catch (const error& failure) {
                    const auto nulls = this->rows_.reject(failure);
                    if (!nulls) continue;
                    into.text() += nesting(*nulls);
                }
                into.append("\n");
            }
        } else {
            fail_wrong_reader();
        }
    }

private:
    using supplied_text = std::pair<const member*, std::optional<std::string>>;

    struct scoped_flattener {
        flattener*& current;
        ~scoped_flattener() { current = nullptr; }
    };

    /// The reader as a range that calls `supply_record` before each row is read.
    struct supplying_range {
        struct iterator : Reader::iterator {
            untyped_reader_of* owner;

            auto operator*() const {
                owner->supply_record();
                return Reader::iterator::operator*();
            }
        };

        untyped_reader_of* owner;

        [[nodiscard]] iterator begin() const { return {owner->rows_.begin(), owner}; }
        [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }
        [[nodiscard]] auto reject(const error& reason) const { return owner->rows_.reject(reason); }
    };

    void supply_record() {
        if (number_ != nullptr) pass_on(*number_, std::to_string(this->rows_.record_number()));
        if constexpr (requires { this->rows_.record_key(); }) {
            if (key_ != nullptr) pass_on(*key_, std::optional<std::string>{this->rows_.record_key()});
        }
    }

    void pass_on(const member& column, const std::optional<std::string>& text) {
        const bool is_number = column.type.kind() == type_kind::int32 || column.type.kind() == type_kind::int64;
        flat_->supply(column.name,
                      !text       ? value_kind::null
                      : is_number ? value_kind::number
                                  : value_kind::string,
                      text.value_or(""));
    }

    std::vector<supplied_text> supplied_;
    const member* number_ = nullptr;
    const member* key_ = nullptr;
    flattener* flat_ = nullptr;  // This is set while `flatten` runs.
};

ROWLENS_DECL std::unique_ptr<table_reader> make_json_reader(const schema& row, const json::options& options) {
    return std::make_unique<table_reader_of<json::reader<dynamic>>>(row, options);
}

ROWLENS_DECL std::unique_ptr<table_reader> make_openapi_reader(const schema& row, const json::options& options) {
    return std::make_unique<table_reader_of<openapi::reader>>(row, options);
}

ROWLENS_DECL std::unique_ptr<table_reader> make_xml_reader(const schema& row, const xml::options& options) {
    return std::make_unique<table_reader_of<xml::reader<dynamic>>>(row, options);
}

ROWLENS_DECL std::unique_ptr<table_reader> make_batch_reader(const schema& row, reader_policy policy) {
    return std::make_unique<table_reader_of<batch_reader>>(row, std::move(policy));
}

ROWLENS_DECL std::unique_ptr<untyped_reader> make_untyped_reader(const json::options& options) {
    return std::make_unique<untyped_reader_of<json::reader<untyped>>>(options);
}

ROWLENS_DECL std::unique_ptr<untyped_reader> make_untyped_reader(const xml::options& options) {
    return std::make_unique<untyped_reader_of<xml::reader<untyped>>>(options);
}

}  // namespace rowlens::detail
