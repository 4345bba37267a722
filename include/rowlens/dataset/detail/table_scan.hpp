#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/dataset/detail/file_prefetcher.hpp>
#include <rowlens/dataset/detail/read_plan.hpp>
#include <rowlens/dataset/detail/reader_options.hpp>
#include <rowlens/dataset/detail/task.hpp>
#include <rowlens/dataset/detail/xml_outline.hpp>
#include <rowlens/flat/detail/from_tree.hpp>
#include <rowlens/json/detail/value_parser.hpp>
#include <rowlens/parallel/detail/reader_team.hpp>
#include <rowlens/sink/arrow/detail/source.hpp>

// The one place that turns files into readers. They do a `row_task`, on as many threads as the run has.
namespace rowlens::detail {

/// Throws, as inference did, for a JSON record that is no object or has a key twice. The inferred table lacks such a
/// record's keys, so its reader alone would not notice.
inline void require_inferable(std::string_view record, const limits& bounds) {
    if (record.starts_with('[')) require_object(value_kind::array);
    if (!record.starts_with('{')) return;
    value_parser parser{{.limits = bounds}};
    if (!parser.parse(record)) throw error{parser.fault(), parser.to_error(record).message(), {}, true};
}

inline bool has_free_form(const schema& type) {
    return std::ranges::any_of(type.members(), [](const member& each) {
        return each.type.kind() == type_kind::json || has_free_form(each.type);
    });
}

/// Refuses a file that is Parquet in a run that is not, or the other way round.
inline void require_format(const opened_file& open, bool reads_parquet) {
    if (reads_parquet == (open.format() == io::file_format::parquet)) return;
    throw file_error{
        open.file().name,
        {errc::usage,
         reads_parquet
             ? "this is not Parquet, as the first file is; the option include picks a folder's files"
             : "this is Parquet, which has its own schema: it is read with no other, or with a table "
               "STORED AS PARQUET, and among no files of other formats; in a pipe, give the option from parquet"}};
}

/// The path of the first field that `stored` has and `declared` lacks, in any letter case.
inline std::optional<std::string> first_undeclared(const schema& stored, const schema& declared) {
    if (stored.kind() != declared.kind() || stored.kind() == type_kind::union_) return std::nullopt;
    if (stored.kind() != type_kind::struct_) {
        if (stored.members().empty()) return std::nullopt;
        return first_undeclared(stored.members().back().type, declared.members().back().type);
    }
    for (const member& field : stored.members()) {
        const auto match = std::ranges::find(declared.members(), lowered(field.name),
                                             [](const member& each) { return lowered(each.name); });
        if (match == declared.members().end()) return field.name;
        if (const auto below = first_undeclared(field.type, match->type)) return field.name + '.' + *below;
    }
    return std::nullopt;
}

/// One pass of a run, which gives the rows of all its files to a task.
class table_scan {
public:
    /// All three must outlive it.
    table_scan(scan& run, const read_plan& plan, row_task& task)
        : run_{&run}, plan_{&plan}, table_{plan.table ? &*plan.table : nullptr}, task_{&task}, paths_{run.data()} {
        if (plan.find(path_column::origin::record) != nullptr && run.options().split) {
            throw error{errc::usage,
                        "$record counts from the start of a file, so it does not go with the option split"};
        }
        // A wrong XPath or OpenAPI default is reported before any input is opened.
        if (table_ != nullptr && table_->serde == serde_kind::xml) team_for(io::file_format::xml);
        if (plan.from == read_plan::origin::openapi) team_for(io::file_format::json);
    }

    /// With no schema, gives an XML element the same form in every record. If `kept` is null, the first XML file starts
    /// a survey that sets it. It must outlive the scan.
    table_scan& with_outline(std::shared_ptr<const xml::outline>& kept) noexcept {
        if (table_ == nullptr) outline_ = &kept;
        lacks_outline_ = outline_ != nullptr && !kept;
        return *this;
    }

    void read(pass which) {
        const file_list& files = plan_->files;
        run_->begin_pass(files, which);
        file_prefetcher ahead{
            *run_, files, *task_,
            [this](io::file_format format, warning_handler on_warning) {
                return make_reader(format, std::move(on_warning));
            },
            [this](record_reader& rows, const input_file& file) { supply(rows, paths_.of(file, plan_->supplied)); }};
        bool more = true;
        for (std::size_t at = 0; more && at < files.size(); ++at) {
            file_prefetcher::slot* const slot = ahead.take(at);
            const std::unique_ptr<opened_file> open =
                slot != nullptr && slot->open ? std::move(slot->open) : run_->open(*files[at]);
            more = run_->visit(*open, [&](opened_file& file) { return read_file(file, slot); });
        }
        run_->end_pass();
    }

private:
    using team = io::detail::reader_team<any_reader, row_task>;

    [[nodiscard]] bool reads_parquet() const noexcept {
        return plan_->from == read_plan::origin::parquet || (table_ != nullptr && table_->serde == serde_kind::parquet);
    }

    /// Refuses a file whose format does not go with the run's table.
    void require_readable(const opened_file& open) const {
        require_format(open, reads_parquet());
        const openapi::options& rules = run_->options().openapi_rules;
        if (open.format() == io::file_format::xml && plan_->from == read_plan::origin::openapi &&
            (rules.write_defaults || rules.null_as_default || rules.check_enums || has_free_form(table_->columns))) {
            throw file_error{
                open.file().name,
                {errc::usage,
                 "XML takes only an OpenAPI schema's names and types: no defaults, enums or free-form values"}};
        }
    }

    /// `on_warning`, if there is one, takes the place of the run's handler.
    [[nodiscard]] std::unique_ptr<record_reader> make_reader(io::file_format format,
                                                             warning_handler on_warning = {}) const {
        if (format == io::file_format::parquet) {
            return make_batch_reader(table_->columns,
                                     {.on_error = run_->options().on_error, .on_bad_record = run_->on_bad_record()});
        }
        return format == io::file_format::xml ? xml_reader(std::move(on_warning)) : json_reader(std::move(on_warning));
    }

    template <class Options>
    [[nodiscard]] std::unique_ptr<record_reader> reader_without_table(const Options& options) const {
        std::unique_ptr<untyped_reader> rows = make_untyped_reader(options);
        rows->supply_per_record(plan_->find(path_column::origin::record), plan_->find(path_column::origin::key));
        return rows;
    }

    [[nodiscard]] xml::options xml_options() const {
        return xml_options_of(
            *run_, table_ != nullptr ? *table_ : table{"", schema::struct_({}), {}, run_->options().properties});
    }

    [[nodiscard]] std::unique_ptr<record_reader> xml_reader(warning_handler on_warning) const {
        if (lacks_outline_) throw give_up{};
        xml::options options = xml_options();
        if (outline_ != nullptr) options.outline = *outline_;
        if (on_warning) options.on_warning = std::move(on_warning);
        if (table_ == nullptr) return reader_without_table(options);
        return make_xml_reader(xml::columns_of(*table_), options);
    }

    [[nodiscard]] std::unique_ptr<record_reader> json_reader(warning_handler on_warning) const {
        const dataset_options& given = run_->options();
        json::options options = json_options_of(*run_, table_ != nullptr ? table_->properties : given.properties);
        if (on_warning) options.on_warning = std::move(on_warning);
        if (table_ == nullptr) return reader_without_table(options);
        if (plan_->from == read_plan::origin::openapi) return make_openapi_reader(table_->columns, options);
        if (plan_->from == read_plan::origin::inferred) {
            if (!table_->properties.flag("ignore.malformed.json")) options.framing = json::framing::list;
            // The syntax has been checked, and a `string` that stands for numbers too must be free to take them.
            if (given.on_error == on_error::fail) options.strict = false;
        }
        std::unique_ptr<table_reader> rows = make_json_reader(json::columns_of(*table_), options);
        if (plan_->rechecks) {
            rows->check_records([bounds = given.limits](std::string_view text) { require_inferable(text, bounds); });
        }
        return rows;
    }

    /// One team of readers serves all files of a format.
    team& team_for(io::file_format format) {
        std::optional<team>& readers = format == io::file_format::xml ? xml_ : json_;
        if (readers) return *readers;
        io::parallel_options threads = run_->threads();
        // A thread that starts in the middle of a file cannot know its records' numbers.
        if (plan_->find(path_column::origin::record) != nullptr) threads.threads = 1;
        return readers.emplace([this, format] { return any_reader{make_reader(format)}; }, *task_, threads,
                               io::detail::reader_making::on_any_thread);
    }

    void supply(record_reader& rows, const std::vector<io::folder_value>& values) const {
        for (const auto& [name, text] : values)
            rows.supply(*std::ranges::find(plan_->supplied, name, &member::name), text);
    }

    bool read_file(opened_file& open, file_prefetcher::slot* slot) {
        require_readable(open);
        std::vector<std::string> missing;
        std::vector<io::folder_value> values = paths_.of(open.file(), plan_->supplied, &missing);
        for (const std::string& column : missing) {
            const auto pattern =
                table_ != nullptr ? table_->properties.find("storage.location.template") : std::nullopt;
            run_->warn_of_file(fmt::format(
                "the partition column `{0}` is NULL, since the path has no folder such as {0}=VALUE{1}",
                excerpt{column}, pattern ? fmt::format(", and does not end as {} does", excerpt{*pattern, 200}) : ""));
        }
        if (slot != nullptr && slot->join()) return true;
        return open.format() == io::file_format::parquet ? read_batches(open, values)
                                                         : read_text(open, std::move(values));
    }

    bool read_text(opened_file& open, std::vector<io::folder_value> values) {
        std::optional<io::spool> spooled;
        if (open.format() == io::file_format::xml && lacks_outline_) {
            if (!open.file().rereadable) spooled.emplace(open);
            *outline_ = survey_xml_outline(*run_, plan_->files, xml_options(), spooled ? &*spooled : nullptr);
            lacks_outline_ = false;
            if (spooled) spooled->rewind();
        }
        byte_stream& bytes = spooled ? static_cast<byte_stream&>(*spooled) : open;
        team& readers = team_for(open.format());
        readers.prepare([this, values = std::move(values)](any_reader& rows) { supply(*rows, values); });
        bool more = true;
        if (const auto& range = run_->options().split) {
            io::split part{bytes, *range};
            more = readers.read(part);
        } else {
            more = readers.read(bytes);
        }
        run_->count(readers.counts());
        return more;
    }

    /// A field of a Parquet file is in all its rows, so it is the file that is refused.
    void require_declared(const schema& stored) const {
        const auto path = first_undeclared(stored, table_->columns);
        if (!path) return;
        throw error{errc::invalid_value,
                    fmt::format("the schema has no field `{}`; with no schema, Parquet is read with all its fields",
                                excerpt{*path, 200})};
    }

    bool read_batches(opened_file& open, const std::vector<io::folder_value>& values) {
        if (!parquet_) parquet_.emplace(make_reader(io::file_format::parquet));
        const std::unique_ptr<batch_input> batches = open.open_batches();
        if (run_->options().on_unknown != on_unknown::ignore) require_declared(type_of(*batches));
        supply(**parquet_, values);
        static_cast<table_reader&>(**parquet_).start_batches(*batches);
        const bool more = task_->read(*parquet_);
        run_->count(parquet_->counts());
        return more;
    }

    scan* run_;
    const read_plan* plan_;
    const table* table_;
    row_task* task_;
    path_values paths_;
    std::shared_ptr<const xml::outline>* outline_ = nullptr;
    std::atomic<bool> lacks_outline_ = false;  // While it does, XML files are not read ahead.
    std::optional<team> json_;
    std::optional<team> xml_;
    std::optional<any_reader> parquet_;
};

}  // namespace rowlens::detail
