#pragma once

#include <string_view>
#include <vector>

#include "core/error.h"
#include "store/sqlite.h"

namespace fireline {

/// An item for each row that a statement gives.
template <class Item>
Result<std::vector<Item>> SelectAll(sqlite::Database& database, std::string_view sql,
                                    const sqlite::Arguments& arguments,
                                    Result<Item> (*item_in)(const sqlite::Row&)) {
  std::vector<Item> items;
  FIRELINE_TRY(database.Run(sql, arguments, [&](const sqlite::Row& row) -> Status {
    items.push_back(FIRELINE_TRY(item_in(row)));
    return {};
  }));
  return items;
}

}  // namespace fireline
