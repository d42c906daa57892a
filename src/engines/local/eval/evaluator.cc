#include "engines/local/eval/evaluator.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/error.h"
#include "engines/local/eval/program_nodes.h"

namespace fireline {
/// A call's results for the entries of its arguments' dictionaries. It holds on to those, so
/// that their text stays alive, and their addresses are not reused while it stands.
struct DerivedEntries {
  std::vector<std::shared_ptr<const Column>> sources;
  Column entries;
};

/// What one evaluator knows about one slot.
struct SlotState {
  std::optional<std::size_t> position;  ///< An input's place in the batch.
  Result<Column> result;
  std::uint64_t computed_in = 0;  ///< The number of the batch that `result` is for.
  Column flattened;
  std::uint64_t flattened_in = 0;
  std::shared_ptr<const DerivedEntries> derived;
};

struct Evaluator::State {
  Result<const Column*> Evaluate(Program::Slot slot);
  Result<Column> Compute(Program::Slot slot);
  Result<Column> CallOnEntries(Program::Slot slot, const Column& coded,
                               std::span<const Column*> args);
  Result<Column> CallOnRows(const ProgramNode& node, std::span<const Column*> args);
  void ReleaseArguments(const ProgramNode& node);

  const std::deque<ProgramNode>& nodes;
  std::stop_token stop;
  std::vector<SlotState> slots;
  const Batch* batch = nullptr;
  std::uint64_t batch_number = 0;
};

Result<const Column*> Evaluator::State::Evaluate(Program::Slot slot) {
  SlotState& state = slots[slot];
  if (state.position) return &batch->columns[*state.position];
  if (state.computed_in != batch_number) {
    state.result = Compute(slot);
    state.computed_in = batch_number;
  }
  if (!state.result) return std::unexpected(state.result.error());
  return &*state.result;
}

Result<Column> Evaluator::State::Compute(Program::Slot slot) {
  const ProgramNode& node = nodes[slot];
  if (node.input) return EvaluationError("the expression reads a column that was not requested");
  if (node.constant) {
    std::shared_ptr<const Column> entry = slots[slot].result->dictionary;
    if (!entry) entry = std::make_shared<Column>(*node.constant);
    Column codes = Column::AllocateCodes(std::move(entry), batch->rows);
    std::ranges::fill(codes.MutableValues<std::uint32_t>(), 0);
    return codes;
  }

  // If the arguments that vary all have the same codes, their entries line up.
  std::vector<const Column*> args;
  const Column* coded = nullptr;
  bool share_codes = true;
  for (const Program::Slot arg : node.args) {
    if (nodes[arg].constant) {
      args.push_back(&*nodes[arg].constant);
      continue;
    }
    const Column* column = args.emplace_back(FIRELINE_TRY(Evaluate(arg)));
    if (coded == nullptr) coded = column;
    share_codes = share_codes && column->dictionary && column->data == coded->data &&
                  column->dictionary->rows == coded->dictionary->rows;
  }
  Result<Column> result = share_codes ? CallOnEntries(slot, *coded, args) : CallOnRows(node, args);
  ReleaseArguments(node);
  return result;
}

Result<Column> Evaluator::State::CallOnEntries(Program::Slot slot, const Column& coded,
                                               std::span<const Column*> args) {
  const ProgramNode& node = nodes[slot];
  std::vector<std::shared_ptr<const Column>> sources;
  std::vector<const Column*> entry_args;
  for (const Column* arg : args) {
    if (arg->dictionary) sources.push_back(arg->dictionary);
    entry_args.push_back(arg->dictionary ? arg->dictionary.get() : arg);
  }
  std::shared_ptr<const DerivedEntries>& derived = slots[slot].derived;
  if (!derived || derived->sources != sources) {
    Result<Column> entries = node.kernel({node.type, coded.dictionary->rows, entry_args, stop});
    // The entry at fault may be one that no row uses.
    if (!entries) return CallOnRows(node, args);
    derived = std::make_shared<DerivedEntries>(std::move(sources), *std::move(entries));
  }
  return Column{.type = node.type,
                .rows = coded.rows,
                .data = coded.data,
                .dictionary = {derived, &derived->entries}};
}

Result<Column> Evaluator::State::CallOnRows(const ProgramNode& node,
                                            std::span<const Column*> args) {
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (!args[i]->dictionary) continue;
    SlotState& state = slots[node.args[i]];
    if (state.flattened_in != batch_number) {
      state.flattened = args[i]->Flat();
      state.flattened_in = batch_number;
    }
    args[i] = &state.flattened;
  }
  Result<Column> result = node.kernel({node.type, batch->rows, args, stop});
  if (!result) result.error().may_quote_cell = result.error().kind == ErrorKind::kEvaluation;
  return result;
}

/// Frees what only this call needed, so that its buffers are reused while they are in the cache,
/// and a chain of 100,000 tests does not hold as many columns.
void Evaluator::State::ReleaseArguments(const ProgramNode& node) {
  for (const Program::Slot arg : node.args) {
    const ProgramNode& source = nodes[arg];
    const bool may_lend_text = StorageOf(source.type) == Storage::kText || source.type.IsNested();
    if (source.uses > 1 || source.args.empty() || may_lend_text) continue;
    SlotState& state = slots[arg];
    state = {.derived = std::move(state.derived)};
  }
}

Evaluator::Evaluator(const Program& program, std::span<const ColumnRequest> requests,
                     std::stop_token stop)
    : state_(std::make_unique<State>(program.nodes_->list, std::move(stop))) {
  state_->slots.reserve(state_->nodes.size());
  for (const ProgramNode& node : state_->nodes) {
    SlotState& slot = state_->slots.emplace_back();
    if (!node.input) continue;
    const auto request = std::ranges::find(requests, *node.input);
    if (request != requests.end()) slot.position = request - requests.begin();
  }
}

Evaluator::~Evaluator() = default;

void Evaluator::SetBatch(const Batch& batch) {
  state_->batch = &batch;
  ++state_->batch_number;
}

Result<const Column*> Evaluator::Evaluate(Program::Slot slot) { return state_->Evaluate(slot); }

Result<Value> EvaluateConstant(const ExprPtr& expr) {
  Program program;
  const Program::Slot slot = FIRELINE_TRY(program.Add(expr));
  const Batch one_row{.rows = 1};
  Evaluator evaluator(program, {});
  evaluator.SetBatch(one_row);
  return FIRELINE_TRY(evaluator.Evaluate(slot))->At(0);
}

}  // namespace fireline
