#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "disk/descriptor.h"
#include "publish/dispatcher.h"

namespace fireline::publish {

struct Parcel {
  Destination destination;
  std::vector<Json> messages;
};

/// Messages that have not arrived, with their destination but none of its secrets.
class OutboxFile {
 public:
  static constexpr const char* kEnding = ".messages";

  /// A name that sorts after those of earlier ones.
  static OutboxFile New(const std::filesystem::path& outbox);
  explicit OutboxFile(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Takes the right to send it, which lasts as long as this does. False if another has it.
  bool Claim();
  [[nodiscard]] Result<Parcel> Read() const;
  /// Replaces it whole, and holds the claim.
  Status Write(const Parcel& parcel);
  Status Remove();

 private:
  std::filesystem::path path_;
  std::unique_ptr<Descriptor> claim_;
};

}  // namespace fireline::publish
