#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fireline::lineage {

/// Where Spark says that some data is. Any of it may be unknown.
struct Place {
  std::string table;  ///< `db.table` of a catalog.
  std::vector<std::string> paths;
  std::string jdbc_url;
  std::string jdbc_table;  ///< Or a query.
  std::string topics;      ///< Kafka's, with commas between them.
  std::string brokers;

  [[nodiscard]] bool empty() const {
    return table.empty() && paths.empty() && jdbc_table.empty() && topics.empty();
  }
  /// Takes what it lacks from another account of the same place.
  void Complete(const Place& other);
};

/// From a stream's source or sink, such as `FileSink[/lake/orders]`.
Place PlaceDescribed(std::string_view description);

/// From a report's location. A glob stands for its folder.
Place PlaceOfCheck(const std::string& location);

/// A table's name without its catalog and its quotes.
std::string LastTwoParts(std::string_view table);

/// A path in its parts. `s3a` and its like have their usual names.
struct Location {
  std::string scheme;
  std::string authority;
  std::string path;  ///< Whole, and without a closing slash.

  /// A path without a scheme, or a relative one, is completed from `folder`.
  static Location Parse(std::string_view text, std::string_view folder = "file:/");
  /// A local one is a bare path.
  [[nodiscard]] std::string ToString() const;
};

/// The table's folder, for a path that has wildcards, or ends in `key=value` folders or their file.
std::string_view WithoutPartitions(std::string_view path);

}  // namespace fireline::lineage
