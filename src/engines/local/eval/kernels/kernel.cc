#include "engines/local/eval/kernels/kernel.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace fireline {
namespace {

using PatternCompiler = Result<Kernel> (*)(std::string_view);

/// Runs the rows of each distinct pattern together.
Result<Column> RunWithVaryingPattern(const KernelInput& input, std::size_t pattern_arg,
                                     PatternCompiler compile) {
  const Cells<std::string_view> patterns(input[pattern_arg]);
  std::map<std::string_view, std::vector<std::uint32_t>> rows_by_pattern;
  for (std::uint32_t row = 0; row < input.rows; ++row) {
    if (patterns.IsValid(row)) rows_by_pattern[patterns[row]].push_back(row);
  }
  std::vector<Value> results(input.rows);
  for (const auto& [pattern, rows] : rows_by_pattern) {
    std::vector<Column> taken;
    std::vector<const Column*> args;
    taken.reserve(input.args.size());
    for (const Column* arg : input.args) {
      args.push_back(arg->rows == 1 ? arg : &taken.emplace_back(arg->Take(rows)));
    }
    const Kernel kernel = FIRELINE_TRY(compile(pattern));
    const Column part = FIRELINE_TRY(kernel({input.type, rows.size(), args, input.stop}));
    for (std::size_t i = 0; i < rows.size(); ++i) results[rows[i]] = part.At(i);
  }
  return Column::FromValues(input.type, results);
}

}  // namespace

const KernelTable& KernelTable::Instance() {
  static const KernelTable instance = [] {
    KernelTable table;
    for (const auto add :
         {AddArithmeticKernels, AddArrayKernels, AddCastKernels, AddCellCheckKernels,
          AddComparisonKernels, AddLogicKernels, AddMathKernels, AddMembershipKernel,
          AddNestedKernels, AddPatternKernels, AddRoundingKernels, AddTextKernels,
          AddTextSearchKernels, AddTimeKernels}) {
      add(table);
    }
    return table;
  }();
  return instance;
}

Result<Kernel> KernelTable::Make(CallSite& site) const {
  const auto factory = factories_.find(site.name);
  if (factory == factories_.end()) {
    return EvaluationError("the local engine has no function {}", Quoted(site.name));
  }
  return factory->second(site);
}

void KernelTable::Add(std::string_view name, Kernel kernel) {
  AddFactory(name, [kernel = std::move(kernel)](CallSite&) { return kernel; });
}

void KernelTable::AddFactory(std::string_view name, KernelFactory factory) {
  factories_.emplace(name, std::move(factory));
}

void KernelTable::AddWithPattern(std::string_view name, std::size_t pattern_arg,
                                 PatternCompiler compile) {
  AddFactory(name, [=](CallSite& site) -> Result<Kernel> {
    const Column* pattern = site.args[pattern_arg].constant;
    if (pattern != nullptr && pattern->IsValid(0)) {
      return compile(pattern->Values<std::string_view>()[0]);
    }
    return [=](const KernelInput& input) {
      return RunWithVaryingPattern(input, pattern_arg, compile);
    };
  });
}

Column Expanded(const Column& arg, std::size_t rows) {
  return arg.rows == rows ? arg : arg.Take(std::vector<std::uint32_t>(rows, 0));
}

Column AllocateStrict(const KernelInput& input) {
  Column result = Column::Allocate(input.type, input.rows);
  for (const Column* arg : input.args) {
    if (!arg->valid) continue;
    if (arg->rows != input.rows) {
      if (!arg->IsValid(0)) std::ranges::fill(result.AllocateValid(), 0);
    } else if (!result.valid) {
      result.valid = arg->valid;
    } else {
      std::uint8_t* valid = result.OwnValid().data();
      const std::uint8_t* also = arg->valid.get();
      const std::size_t rows = input.rows;
      for (std::size_t row = 0; row < rows; ++row) valid[row] &= also[row];
    }
  }
  return result;
}

}  // namespace fireline
