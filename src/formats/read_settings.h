#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/error.h"
#include "fireline/read_options.h"

namespace fireline {

// A suite's `read:` and the command line give the same settings as text, and both come here.

/// The settings that take one value: all but `nulls`, `types` and `text`.
std::span<const std::string_view> ScalarReadSettings();

Status SetReadSetting(ReadOptions& options, std::string_view name, const std::string& text);

Status PinColumnType(ReadOptions& options, std::string column, std::string_view type);

/// `base`, with whatever `overrides` sets.
ReadOptions Overlay(ReadOptions base, const ReadOptions& overrides);

}  // namespace fireline
