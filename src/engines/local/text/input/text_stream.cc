#include "engines/local/text/input/text_stream.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include <arrow/io/buffered.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <iconv.h>
#include <simdjson.h>

#include "core/error.h"
#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/storage/storage.h"

namespace fireline::text {
namespace {

class FileStream final : public TextStream {
 public:
  Status Open(const std::string& path) {
    bytes_ = file_ = FIRELINE_TRY(OpenInput(path));
    std::array<char, 4> magic{};
    FIRELINE_TRY(FromArrow(file_->Read(magic.size(), magic.data())));
    FIRELINE_TRY(FromArrow(file_->Seek(0)));
    if (IsObjectUrl(path)) {
      bytes_ = FIRELINE_TRY(FromArrow(arrow::io::BufferedInputStream::Create(
          kObjectReadBytes, arrow::default_memory_pool(), file_)));
    }

    const std::string_view start(magic.data(), magic.size());
    const bool is_gzip = start.starts_with("\x1f\x8b");
    if (!is_gzip && start != "\x28\xb5\x2f\xfd") return {};
    const auto compression = is_gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD;
    codec_ = FIRELINE_TRY(FromArrow(arrow::util::Codec::Create(compression)));
    bytes_ = FIRELINE_TRY(FromArrow(arrow::io::CompressedInputStream::Make(codec_.get(), bytes_)));
    return {};
  }

  Result<std::size_t> Read(std::span<char> buffer) override {
    const auto size = bytes_->Read(static_cast<std::int64_t>(buffer.size()), buffer.data());
    if (size.ok()) return static_cast<std::size_t>(*size);
    const std::string_view cause = TrimBlanks(size.status().message());
    if (!codec_) return SourceError("{}", cause);
    return SourceError("the {} data is cut short or damaged ({})", codec_->name(), cause);
  }

  [[nodiscard]] std::int64_t position() const override { return file_->Tell().ValueOr(0); }

 private:
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> bytes_;
};

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

class DecodingStream final : public TextStream {
 public:
  DecodingStream(std::unique_ptr<TextStream> bytes, Converter converter, std::string encoding)
      : bytes_(std::move(bytes)),
        converter_(std::move(converter)),
        encoding_(std::move(encoding)) {}

  Result<std::size_t> Read(std::span<char> buffer) override {
    while (decoded_.empty() && (!at_end_ || held_ > 0)) FIRELINE_TRY(DecodeMore());
    const std::size_t size = decoded_.copy(buffer.data(), buffer.size());
    decoded_.remove_prefix(size);
    return size;
  }

  [[nodiscard]] std::int64_t position() const override { return bytes_->position(); }

 private:
  /// Text before a bad byte is handed out first, so that the error comes with the right line.
  Status DecodeMore() {
    if (!at_end_ && held_ < input_.size()) {
      const std::size_t size = FIRELINE_TRY(bytes_->Read(std::span(input_).subspan(held_)));
      at_end_ = size == 0;
      held_ += size;
    }
    char* in = input_.data();
    char* out = output_.data();
    std::size_t room = output_.size();
    const bool stopped = iconv(converter_.get(), &in, &held_, &out, &room) == SIZE_MAX;
    if (in == input_.data()) {
      if (!stopped || (errno == EINVAL && !at_end_)) return {};
      return SourceError("the text is not {}; set --encoding to the file's encoding", encoding_);
    }
    std::copy_n(in, held_, input_.data());
    decoded_ = {output_.data(), out};
    return {};
  }

  std::unique_ptr<TextStream> bytes_;
  Converter converter_;
  std::string encoding_;
  std::array<char, 1 << 16> input_{};
  std::array<char, 1 << 17> output_{};
  std::size_t held_ = 0;  ///< Bytes at the start of `input_` that are not yet decoded.
  std::string_view decoded_;
  bool at_end_ = false;
};

}  // namespace

Result<std::unique_ptr<TextStream>> TextStream::Open(const std::string& path,
                                                     const std::optional<std::string>& encoding) {
  auto file = std::make_unique<FileStream>();
  if (const Status opened = file->Open(path); !opened)
    return SourceError("cannot read {}: {}", path, opened.error().message);
  if (!encoding) return file;

  iconv_t converter = iconv_open("UTF-8", encoding->c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return UsageError("unknown encoding {}; give an iconv name, such as windows-1252 or UTF-16",
                      Quoted(*encoding));
  }
  return std::make_unique<DecodingStream>(std::move(file), Converter(converter, iconv_close),
                                          *encoding);
}

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace fireline::text
