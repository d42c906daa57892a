#include "core/regex_automaton.h"

#include <algorithm>
#include <map>
#include <set>

namespace fireline {
namespace {

constexpr std::size_t kFinalStates = 4;
constexpr std::size_t kMostStates = 256;
constexpr std::size_t kMostNodes = 2000;

}  // namespace

/// Thompson's automaton, which may be at several nodes at once.
struct NodeGraph {
  using Kind = RegexOutline::Kind;
  using Nodes = std::vector<std::size_t>;
  static constexpr std::size_t kMatch = 0;

  struct Node {
    Kind kind = Kind::kChoice;
    std::bitset<128> characters;
    Nodes next;
  };

  /// Gives the node at which the outline starts, which leads to `then`.
  std::size_t Add(const RegexOutline& outline, std::size_t then) {
    if (is_full()) return then;
    if (outline.kind == Kind::kRepeat) return AddRepeat(outline, then);
    if (outline.kind == Kind::kSequence) {
      for (auto part = outline.parts.rbegin(); part != outline.parts.rend(); ++part)
        then = Add(*part, then);
      return New({.next = {then}});
    }
    if (outline.kind == Kind::kEnd) undecided |= outline.characters;
    Node node{outline.kind, outline.characters};
    for (const RegexOutline& part : outline.parts) node.next.push_back(Add(part, then));
    if (outline.kind != Kind::kChoice) node.next = {then};
    return New(std::move(node));
  }

  std::size_t AddRepeat(const RegexOutline& repeat, std::size_t then) {
    std::size_t start = then;
    if (repeat.most == RegexOutline::kUnbounded) {
      start = New({});
      Nodes loop = {Add(repeat.parts[0], start), then};
      nodes[start].next = std::move(loop);
    }
    for (int i = repeat.least; i < repeat.most && !is_full(); ++i)
      start = New({.next = {Add(repeat.parts[0], start), then}});
    for (int i = 0; i < repeat.least && !is_full(); ++i) start = Add(repeat.parts[0], start);
    return start;
  }

  std::size_t New(Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }

  [[nodiscard]] bool is_full() const { return nodes.size() > kMostNodes; }

  /// Follows all that reads no character, and gives the nodes that wait for one or for the end.
  [[nodiscard]] Nodes Closure(Nodes open, bool at_start, bool at_end) const {
    std::vector<bool> seen(nodes.size());
    Nodes reached;
    while (!open.empty()) {
      const std::size_t at = open.back();
      open.pop_back();
      if (seen[at]) continue;
      seen[at] = true;
      const Kind kind = nodes[at].kind;
      if (at == kMatch || kind == Kind::kCharacter || (kind == Kind::kEnd && !at_end)) {
        reached.push_back(at);
      } else if (kind != Kind::kStart || at_start) {
        open.append_range(nodes[at].next);
      }
    }
    std::ranges::sort(reached);
    return reached;
  }

  std::vector<Node> nodes = {{}};
  std::bitset<128> undecided;
};

/// The subset construction.
class RegexAutomaton::Builder {
 public:
  explicit Builder(const RegexOutline& outline) : entry_(graph_.Add(outline, NodeGraph::kMatch)) {}

  std::optional<RegexAutomaton> Build() {
    for (std::uint8_t state = 0; state < kFinalStates; ++state) {
      built_.next_.resize(built_.next_.size() + 256, state * 256);
      built_.outcome_at_end_.push_back(state);
    }
    built_.start_ = StateOf({entry_}, true);
    for (std::size_t state = kFinalStates; state < sets_.size(); ++state) {
      if (graph_.is_full() || sets_.size() > kMostStates) return std::nullopt;
      AddTransitions(Nodes(sets_[state]));
    }
    return graph_.is_full() ? std::nullopt : std::optional(std::move(built_));
  }

 private:
  using Nodes = NodeGraph::Nodes;

  std::uint16_t StateOf(const Nodes& open, bool at_start) {
    const Nodes set = graph_.Closure(open, at_start, false);
    if (set.empty()) return kAbsent * 256;
    if (set.front() == NodeGraph::kMatch) return kFound * 256;
    const auto [known, is_new] = numbers_.emplace(std::pair(set, at_start), sets_.size());
    if (is_new) {
      sets_.push_back(set);
      const Nodes at_end = graph_.Closure(set, at_start, true);
      built_.outcome_at_end_.push_back(std::ranges::contains(at_end, NodeGraph::kMatch));
    }
    return static_cast<std::uint16_t>(known->second * 256);
  }

  void AddTransitions(const Nodes& set) {
    std::map<Nodes, std::uint16_t> states;  // Most characters lead to the same few.
    for (std::size_t byte = 0; byte < 256; ++byte) {
      if (byte >= 128 || graph_.undecided[byte]) {
        built_.next_.push_back(kUndecided * 256);
        continue;
      }
      Nodes open = {entry_};  // A match may begin anywhere.
      for (const std::size_t at : set) {
        const NodeGraph::Node& node = graph_.nodes[at];
        if (node.kind == RegexOutline::Kind::kCharacter && node.characters[byte])
          open.push_back(node.next[0]);
      }
      const auto [state, is_new] = states.try_emplace(open);
      if (is_new) state->second = StateOf(open, false);
      built_.next_.push_back(state->second);
    }
  }

  NodeGraph graph_;
  std::size_t entry_;
  std::vector<Nodes> sets_{kFinalStates};
  std::map<std::pair<Nodes, bool>, std::size_t> numbers_;
  RegexAutomaton built_;
};

std::optional<RegexAutomaton> RegexAutomaton::Of(const RegexOutline& outline) {
  return Builder(outline).Build();
}

void RegexAutomaton::Run(std::span<const std::string_view> texts,
                         std::span<const std::uint32_t> rows,
                         std::span<std::uint8_t> outcomes) const {
  // Each look-up waits for the one before it, so several texts go in step.
  constexpr std::size_t kLanes = 6;
  constexpr std::size_t kStride = 64;
  const std::uint16_t* const next = next_.data();
  const auto finish = [&](std::uint32_t row, std::size_t state, std::size_t at) {
    for (const std::string_view text = texts[row]; at < text.size() && state >= kFinalStates * 256;)
      state = next[state + static_cast<unsigned char>(text[at++])];
    outcomes[row] = outcome_at_end_[state / 256];
  };
  for (; rows.size() >= kLanes; rows = rows.subspan(kLanes)) {
    std::array<const unsigned char*, kLanes> bytes{};
    std::array<std::size_t, kLanes> states{};
    std::size_t shortest = SIZE_MAX;
#pragma GCC unroll 6
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      bytes[lane] = reinterpret_cast<const unsigned char*>(texts[rows[lane]].data());
      states[lane] = start_;
      shortest = std::min(shortest, texts[rows[lane]].size());
    }
    std::size_t at = 0;
    for (std::size_t any = start_; at < shortest && any >= kFinalStates * 256;) {
      for (const std::size_t end = std::min(shortest, at + kStride); at < end; ++at) {
#pragma GCC unroll 6
        for (std::size_t lane = 0; lane < kLanes; ++lane)
          states[lane] = next[states[lane] + bytes[lane][at]];
      }
      any = 0;
#pragma GCC unroll 6
      for (const std::size_t state : states) any |= state;
    }
#pragma GCC unroll 6
    for (std::size_t lane = 0; lane < kLanes; ++lane) finish(rows[lane], states[lane], at);
  }
  for (const std::uint32_t row : rows) finish(row, start_, 0);
}

}  // namespace fireline
