#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <rowlens/columns/detail/abi.hpp>
#include <rowlens/columns/detail/column.hpp>
#include <rowlens/sink/arrow/detail/metadata.hpp>

// Columns as the structs of the C data interface. Each struct owns its own part, since a consumer may keep one child
// and release the rest.
namespace rowlens::detail {

template <class Struct>
struct exported_children {
    std::vector<released<Struct>> children;
    std::vector<Struct*> pointers;
};

/// Makes `made` the owner of `parts`, which has its children.
template <class Struct, class Parts>
released<Struct> exported(Struct made, std::unique_ptr<Parts> parts) {
    for (Struct& child : parts->children) parts->pointers.push_back(&child);
    made.n_children = static_cast<std::int64_t>(parts->pointers.size());
    made.children = parts->pointers.data();
    made.private_data = parts.release();
    made.release = [](Struct* self) {
        delete static_cast<Parts*>(self->private_data);
        self->release = nullptr;
    };
    released<Struct> owner;
    static_cast<Struct&>(owner) = made;
    return owner;
}

inline released<ArrowSchema> exported_field(std::string format, std::string name, bool nullable, std::string metadata,
                                            std::vector<released<ArrowSchema>> children) {
    struct parts : exported_children<ArrowSchema> {
        std::array<std::string, 3> texts;
    };
    auto own = std::make_unique<parts>();
    own->children = std::move(children);
    own->texts = {std::move(format), std::move(name), std::move(metadata)};
    ArrowSchema made{};
    made.format = own->texts[0].c_str();
    made.name = own->texts[1].c_str();
    made.metadata = own->texts[2].empty() ? nullptr : own->texts[2].data();
    made.flags = nullable ? ARROW_FLAG_NULLABLE : 0;
    return exported(made, std::move(own));
}

inline std::string arrow_format(const arrow_column& column) {
    const schema& type = column.declared->type;
    if (column.is_uuid) return "w:16";
    if (column.kind == type_kind::decimal) return fmt::format("d:{},{}", type.precision(), type.scale());
    if (column.kind == type_kind::timestamp) {
        if (column.unit == time_unit::int96)
            throw error{errc::usage, "the option timestamp_unit int96 goes only with Parquet output"};
        return fmt::format("ts{}:{}", "mun"[static_cast<std::size_t>(column.unit)],
                           format_of(*column.declared).empty() ? "" : "UTC");
    }
    constexpr std::array by_kind{"b", "c", "s",   "i", "l", "f",  "g",  "",   "u", "u",
                                 "u", "z", "tdD", "",  "u", "+l", "+m", "+s", "+s"};
    static_assert(by_kind.size() == type_words.size());
    return by_kind[static_cast<std::size_t>(column.kind)];
}

inline released<ArrowSchema> export_type(const arrow_column& column, std::string name, std::string metadata = {}) {
    require_storable_name(name);
    std::vector<released<ArrowSchema>> children;
    for (const arrow_column& child : column.children) {
        const std::string& own = child.declared->name;
        if (child.declared->ignored) continue;
        children.push_back(export_type(child, column.kind == type_kind::union_ ? union_field_name(own) : own));
    }
    if (column.kind == type_kind::map) {
        released<ArrowSchema> entries = exported_field("+s", "entries", false, {}, std::exchange(children, {}));
        children.push_back(std::move(entries));
    }
    if (column.is_uuid || column.kind == type_kind::json) {
        metadata = packed_metadata(
            {{extension_key, column.is_uuid ? uuid_extension : json_extension}, {"ARROW:extension:metadata", ""}});
    }
    return exported_field(arrow_format(column), std::move(name), column.nullable, std::move(metadata),
                          std::move(children));
}

/// Whether exported values stay the column's.
enum class handover : std::uint8_t {
    lend,  ///< They last until the column is appended to, which then allocates nothing.
    give,
};

struct array_parts : exported_children<ArrowArray> {
    arrow_column::storage values;
    std::vector<std::uint8_t> validity;
    std::vector<std::uint8_t> booleans;
    std::array<const void*, 3> buffers{};
};

inline released<ArrowArray> exported_array(std::size_t length, std::size_t nulls, std::size_t buffers,
                                           std::unique_ptr<array_parts> parts) {
    ArrowArray made{};
    made.length = static_cast<std::int64_t>(length);
    made.null_count = static_cast<std::int64_t>(nulls);
    made.n_buffers = static_cast<std::int64_t>(buffers);
    made.buffers = parts->buffers.data();
    return exported(made, std::move(parts));
}

/// Leaves `column` empty.
inline released<ArrowArray> export_values(arrow_column& column, handover how) {
    auto own = std::make_unique<array_parts>();
    const std::size_t bitmap_size = column.length / 8 + 1;
    if (!column.nulls.empty()) {
        own->validity.assign(bitmap_size, 0xFF);
        for (const std::uint32_t at : column.nulls) own->validity[at / 8] ^= static_cast<std::uint8_t>(1U << at % 8);
        own->buffers[0] = own->validity.data();
    }
    std::size_t buffers = 1;
    if (column.has_offsets()) own->buffers[buffers++] = column.values.offsets.data();
    if (column.kind == type_kind::boolean) {
        own->booleans.resize(bitmap_size);
        for (std::size_t at = 0; at < column.length; ++at) {
            own->booleans[at / 8] |= static_cast<std::uint8_t>(column.values.data[at] << at % 8);
        }
        own->buffers[buffers++] = own->booleans.data();
    } else if (is_scalar(column.kind)) {
        if (column.values.data.empty()) column.values.data.room(1);  // Some consumers take no null pointer.
        own->buffers[buffers++] = column.values.data.data();
    }

    const std::size_t entries = column.kind == type_kind::map ? column.children.front().length : 0;
    for (arrow_column& child : column.children) {
        if (child.declared->ignored) continue;
        if (column.has_fields()) child.pad_to(column.length);
        own->children.push_back(export_values(child, how));
    }
    if (column.kind == type_kind::map) {
        auto pairs = std::make_unique<array_parts>();
        pairs->children.swap(own->children);
        own->children.push_back(exported_array(entries, 0, 1, std::move(pairs)));
    }
    if (how == handover::give) {
        std::swap(own->values, column.values);
        // The next batch is usually like this one, and growing step by step would copy its values again.
        column.values.data.room(own->values.data.size() + own->values.data.size() / 8);
        column.values.offsets.room(own->values.offsets.size() + own->values.offsets.size() / 8);
    }
    released<ArrowArray> made = exported_array(column.length, column.nulls.size(), buffers, std::move(own));
    column.restart();
    return made;
}

}  // namespace rowlens::detail
