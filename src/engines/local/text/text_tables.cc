#include "engines/local/text/text_tables.h"

#include <utility>

#include "core/error.h"
#include "engines/local/text/csv/delimited_format.h"
#include "engines/local/text/json/json_format.h"
#include "engines/local/text/text_table.h"

namespace fireline {

Result<std::unique_ptr<Table>> OpenDelimitedTable(std::vector<std::string> paths,
                                                  const TableOptions& options) {
  return text::OpenTextTable(FIRELINE_TRY(text::OpenDelimitedFormat(std::move(paths), options)),
                             options);
}

Result<std::unique_ptr<Table>> OpenJsonLinesTable(std::vector<std::string> paths,
                                                  const TableOptions& options) {
  return text::OpenTextTable(FIRELINE_TRY(text::OpenJsonFormat(std::move(paths), options)),
                             options);
}

}  // namespace fireline
