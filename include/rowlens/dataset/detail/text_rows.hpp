#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <rowlens/dataset/detail/readers.hpp>
#include <rowlens/dataset/detail/scan.hpp>
#include <rowlens/flat/detail/batch/feeder.hpp>
#include <rowlens/sink/csv.hpp>
#include <rowlens/sink/jsonl.hpp>
#include <rowlens/sink/table.hpp>

namespace rowlens::detail {

/// A sink of flat rows that prints them in a format that is not columnar.
class text_rows final : public flat_rows {
public:
    /// `out` must outlive it. `columns` do not count for `jsonl`.
    text_rows(buffered_output& out, output_format format, std::vector<std::string> columns)
        : out_{&out}, format_{format}, columns_{std::move(columns)} {
        open();
    }

    text_rows(const text_rows&) = delete;
    text_rows& operator=(const text_rows&) = delete;

    /// What a fork still holds is not wanted.
    ~text_rows() override {
        if (out_ == nullptr && pending_ != nullptr) pending_->clear();
    }

    /// A row goes to the output at once, so that it can follow a slow pipe. A table's must wait to be measured.
    void operator()(const flat_row& row) override {
        if (auto* jsonl = std::get_if<jsonl_writer>(&writer_)) {
            (*jsonl)(row);
        } else if (auto* csv = std::get_if<csv_writer>(&writer_)) {
            (*csv)(row);
        } else {
            return std::get<table_writer>(writer_)(row);
        }
        pending_->pass_on();
    }

    [[nodiscard]] flat_batch_sink* batches() noexcept override {
        return std::visit([](auto& writer) { return find_batch_sink(writer); }, writer_);
    }

    /// A table cannot fork, since it measures its rows in order.
    [[nodiscard]] std::unique_ptr<flat_rows> fork() const override {
        return std::unique_ptr<flat_rows>{new text_rows{format_, columns_}};
    }

    void clear() override {
        if (out_ != nullptr) {
            open();
            return out_->clear();
        }
        if (pending_ != nullptr) pending_->clear();
        if (pending_ == nullptr || formula_column()) open();
    }

    void join(flat_rows& forked) override {
        const auto& rows = static_cast<text_rows&>(forked);
        flush();
        out_->join(rows.pending_->view());
        take_warnings(rows);
    }

    /// Passes on the header, if no row has done so.
    void flush() {
        if (auto* csv = std::get_if<csv_writer>(&writer_)) csv->flush();
    }

    void take_warnings(const text_rows& other) {
        if (!formula_column()) joined_formula_column_ = other.formula_column();
    }

    /// Passes on all rows, and warns of text that a spreadsheet would run.
    void finish(scan& run) {
        if (auto* aligned = std::get_if<table_writer>(&writer_)) aligned->flush();
        flush();
        if (const std::optional<std::string>& column = formula_column()) {
            run.warn(
                fmt::format("a text cell in `{}` starts with =, and a spreadsheet would run it as a formula; the "
                            "option to spreadsheet keeps it text",
                            excerpt{*column, 200}));
        }
    }

private:
    /// A fork has no output. Its writer holds the rows, and passes them on only if they are too many.
    text_rows(output_format format, std::vector<std::string> columns) : format_{format}, columns_{std::move(columns)} {}

    void open() {
        const auto append = [out = out_](std::string_view rows) {
            out != nullptr ? out->append(rows) : throw give_up{};
        };
        pending_ = nullptr;
        if (format_ == output_format::jsonl) {
            pending_ = &pending_text_of(writer_.emplace<jsonl_writer>(append));
        } else if (format_ == output_format::table) {
            writer_.emplace<table_writer>(append, columns_);
        } else {
            csv_options dialect = format_ == output_format::tsv           ? csv_options::tsv()
                                  : format_ == output_format::spreadsheet ? csv_options::spreadsheet()
                                                                          : csv_options{};
            dialect.header = out_ != nullptr;
            pending_ = &pending_text_of(writer_.emplace<csv_writer>(append, columns_, dialect));
        }
        if (out_ == nullptr) pending_->hold(most_held_bytes, usual_held_bytes);
    }

    [[nodiscard]] const std::optional<std::string>& formula_column() const noexcept {
        const auto* csv = std::get_if<csv_writer>(&writer_);
        return joined_formula_column_ || csv == nullptr ? joined_formula_column_ : csv->formula_column();
    }

    buffered_output* out_ = nullptr;   // This is null in a fork.
    pending_text* pending_ = nullptr;  // This is the writer's, unless that prints a table.
    output_format format_;
    std::vector<std::string> columns_;
    std::optional<std::string> joined_formula_column_;  // This is set only if a fork printed the first formula.
    std::variant<std::monostate, jsonl_writer, csv_writer, table_writer> writer_;
};

}  // namespace rowlens::detail
