// A job that makes a record of each number from -5 to 100, and then judges itself.
//
//   records_job DIR

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "fireline/record_builder.h"

namespace example {

using fireline::Type;
using fireline::TypeId;
using fireline::Value;
namespace records = fireline::records;

struct Number {
  std::int64_t value = 0;
  std::int64_t divisor_sum = 0;  ///< Without the number itself.
};

class NumberBuilder : public records::RecordBuilder<std::int64_t, Number> {
 protected:
  std::optional<Number> BuildData(const std::int64_t& input, records::RecordLog& log) override {
    if (input < 0) records::ThrowError("negative number", {std::to_string(input), 1001});
    if (input == 0) return std::nullopt;
    const std::int64_t sum = log.Traced([&] { return divisor_sums_.at(input); });
    if (sum == input) log.Warn("rare number", {.detail = "perfect, really?", .id = 1024});
    return Number{input, sum};
  }

 private:
  /// One too short for 100, which is the bug that the job survives.
  std::vector<std::int64_t> divisor_sums_ = [] {
    std::vector<std::int64_t> sums(100);
    for (std::size_t divisor = 1; divisor < sums.size(); ++divisor) {
      for (std::size_t multiple = 2 * divisor; multiple < sums.size(); multiple += divisor)
        sums[multiple] += static_cast<std::int64_t>(divisor);
    }
    return sums;
  }();
};

fireline::Status Run(const std::string& folder, records::Job& job) {
  const Type data = Type::Struct({{"value", TypeId::kBigint}, {"divisor_sum", TypeId::kBigint}});
  const auto as_data = [&](const Number& number) {
    return Value::Nested({Value::Integer(number.value), Value::Integer(number.divisor_sum)}, data);
  };
  const auto writer = records::RecordWriter::Open(folder, data, TypeId::kBigint);
  if (!writer) return std::unexpected(writer.error());
  NumberBuilder builder;
  for (std::int64_t input = -5; input <= 100; ++input) {
    const auto record = builder.Build(input, job);
    if (!record) continue;
    fireline::Status added =
        (*writer)->Add(*record, record->data ? as_data(*record->data) : Value(),
                       record->source ? Value::Integer(*record->source) : Value());
    if (!added) return added;
  }
  return (*writer)->Finish();
}

}  // namespace example

int main(int argc, char** argv) {
  fireline::records::Job job;
  if (const auto ran = example::Run(argc > 1 ? argv[1] : "records", job); !ran) {
    std::cerr << ran.error().message << '\n';
    return 2;
  }
  std::cout << job.counters.ToString();
  const auto verdict = job.counters.CheckDataQuality({10, 0.01, 0.001});
  if (!verdict) std::cerr << verdict.error().message << '\n';
  return verdict ? 0 : 5;
}
