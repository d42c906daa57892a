#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fireline/report.h"
#include "report/html/html.h"

// What every page is made of. A label is `PASS`, `WARN`, `FAIL`, `ERROR`, `SKIP` or `NONE`.

namespace fireline::html {

Html Badge(std::string_view label);

/// The top of a page. Without a label it has no verdict.
Html Heading(std::string_view label, std::string_view title, const Html& lines);

/// Nothing if it has no content.
Html Section(std::string_view title, const Html& content);

/// A search box, and a button for each label that occurs, for the page's `data-status` elements.
Html Filter(std::string_view noun, std::span<const std::string> labels);

/// Scrolls sideways if it is too wide. A title that ends in `>` is of a column of numbers.
Html Table(const std::vector<std::string>& titles, const Html& rows);

Html Notes(std::span<const std::string> notes);

}  // namespace fireline::html
