#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "lineage/application_reader.h"
#include "lineage/log/event_log.h"

namespace fireline::lineage {

inline constexpr int kSpoolFormat = 1;

/// Reads the lines of spools and of Spark's event logs, of any number of applications.
class SpoolReader {
 public:
  SpoolReader(Settings overrides, Consumer& consumer)
      : overrides_(std::move(overrides)), consumer_(consumer) {}

  /// A file, perhaps compressed, or a folder of them. A last line that is cut off is a warning.
  Status ReadPath(const std::string& path);
  /// Takes any part of the text. An error names the line.
  Status ReadText(std::string_view text);
  /// Takes a last line that has no line break.
  void EndText(std::string_view name);
  Status ReadLine(Json line);
  /// Reports the applications that have not ended.
  void Finish();

  [[nodiscard]] std::size_t open_applications() const { return applications_.size(); }
  [[nodiscard]] bool saw_application() const { return saw_application_; }

 private:
  Status ReadFile(const std::string& path);
  Status ParseLine(std::string_view text);

  Settings overrides_;
  Consumer& consumer_;
  EventLogTranslator event_log_;
  std::map<std::string, std::unique_ptr<ApplicationReader>> applications_;
  bool saw_application_ = false;
  std::string partial_line_;
  std::int64_t line_number_ = 0;
};

}  // namespace fireline::lineage
