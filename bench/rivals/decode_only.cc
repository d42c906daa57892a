// Decodes the named columns of a folder's Parquet files with libparquet's own readers, a row group
// to a thread, and does nothing with them. Prints how many values there were.
//
//   decode_only FOLDER COLUMN...

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <sched.h>

namespace {

constexpr std::int64_t kBatch = 4096;

template <class Physical>
std::int64_t DecodeAs(parquet::ColumnReader& column) {
  const auto values = std::make_unique<typename Physical::c_type[]>(kBatch);
  std::vector<std::int16_t> levels(kBatch);
  std::int64_t total = 0;
  for (std::int64_t read = 0; column.HasNext(); total += read) {
    static_cast<parquet::TypedColumnReader<Physical>&>(column).ReadBatch(
        kBatch, levels.data(), nullptr, values.get(), &read);
  }
  return total;
}

std::int64_t Decode(parquet::ColumnReader& column) {
  switch (column.type()) {
    case parquet::Type::BOOLEAN:
      return DecodeAs<parquet::BooleanType>(column);
    case parquet::Type::INT32:
      return DecodeAs<parquet::Int32Type>(column);
    case parquet::Type::INT64:
      return DecodeAs<parquet::Int64Type>(column);
    case parquet::Type::INT96:
      return DecodeAs<parquet::Int96Type>(column);
    case parquet::Type::FLOAT:
      return DecodeAs<parquet::FloatType>(column);
    case parquet::Type::DOUBLE:
      return DecodeAs<parquet::DoubleType>(column);
    case parquet::Type::BYTE_ARRAY:
      return DecodeAs<parquet::ByteArrayType>(column);
    default:
      return DecodeAs<parquet::FLBAType>(column);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> names(argv + 2, argv + argc);
  std::vector<std::pair<std::shared_ptr<parquet::ParquetFileReader>, int>> groups;
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    const std::shared_ptr reader =
        parquet::ParquetFileReader::OpenFile(file.path(), false, properties);
    for (int group = 0; group < reader->metadata()->num_row_groups(); ++group)
      groups.emplace_back(reader, group);
  }
  std::atomic<std::size_t> next = 0;
  std::atomic<std::int64_t> values = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < groups.size(); at = next++) {
      const auto& [file, group] = groups[at];
      for (const std::string& name : names)
        values +=
            Decode(*file->RowGroup(group)->Column(file->metadata()->schema()->ColumnIndex(name)));
    }
  };
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  std::vector<std::jthread> threads(CPU_COUNT(&cores));
  std::ranges::generate(threads, [&] { return std::jthread(work); });
  threads.clear();
  std::cout << values << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
