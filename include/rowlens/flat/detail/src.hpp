#pragma once

// This file is its folder's part of <rowlens/src.hpp>.
#include <rowlens/flat/detail/batch/batch.ipp>
#include <rowlens/flat/detail/batch/batch_column.ipp>
#include <rowlens/flat/detail/batch/feeder.ipp>
#include <rowlens/flat/detail/batch/json_values.ipp>
#include <rowlens/flat/detail/engine.ipp>
#include <rowlens/flat/detail/layout.ipp>
#include <rowlens/flat/detail/nest.ipp>
#include <rowlens/flat/detail/partition_filter.ipp>
#include <rowlens/flat/detail/places.ipp>
#include <rowlens/flat/detail/projection.ipp>
#include <rowlens/flat/detail/selection.ipp>
#include <rowlens/flat/detail/table_layout.ipp>
#include <rowlens/flat/detail/tables.ipp>
#include <rowlens/flat/detail/where.ipp>
