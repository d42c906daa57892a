#include "lineage/graph/graph.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "core/display.h"
#include "core/error.h"
#include "core/text.h"
#include "lineage/fields.h"
#include "lineage/place.h"

namespace fireline::lineage {
namespace {

std::vector<std::string> NamesIn(const Json& dataset) {
  return {TextAt(dataset, "name"), TextAt(dataset, "location"), TextAt(dataset, "urn")};
}

std::string KeyOfName(const std::string& name) {
  return name.contains('/') ? name : AsciiLower(name);
}

}  // namespace

Graph::Graph(std::span<const StoredWrite> writes) {
  std::vector<Json> details;
  for (const StoredWrite& write : writes) details.push_back(ParsedOrNull(write.details));
  // Tables first, since they tie a name to a folder.
  for (const Json& each : details) {
    Json datasets = MemberOf(each, "inputs");
    if (datasets.is_array()) datasets.push_back(MemberOf(each, "output"));
    for (const Json& dataset : datasets) {
      if (!TextAt(dataset, "name").contains('/')) Add(NamesIn(dataset));
    }
  }
  for (const auto& [stored, each] : std::views::zip(writes, details)) {
    if (each.is_null()) continue;
    Write write{{stored.job, stored.run, TextAt(each, "application"), stored.at},
                Add(NamesIn(MemberOf(each, "output")))};
    write.is_partial = MemberOf(each, "partial") == true;
    for (const Json& input : MemberOf(each, "inputs")) write.inputs.push_back(Add(NamesIn(input)));
    const auto add_edges = [&](const std::string& column, const Json& origins) {
      for (const Json& origin : origins) {
        const auto input = static_cast<std::size_t>(IntegerAt(origin, "input"));
        const auto* const step = std::ranges::find(kStepNames, TextAt(origin, "step"));
        if (input >= write.inputs.size() || step == kStepNames.end()) continue;
        write.edges.push_back({{write.inputs[input], TextAt(origin, "column")},
                               column,
                               static_cast<Step>(step - kStepNames.begin())});
      }
    };
    add_edges("", MemberOf(each, "rows"));
    for (const auto& [column, origins] : MemberOf(each, "columns").items())
      add_edges(write.columns.emplace_back(column), origins);
    writes_.push_back(std::move(write));
  }
  std::ranges::stable_sort(writes_, {}, [](const Write& write) { return write.run.at; });
}

std::size_t Graph::Add(const std::vector<std::string>& names) {
  std::size_t dataset = names_.size();
  for (const std::string& name : std::views::reverse(names)) {
    if (const auto known = by_name_.find(KeyOfName(name)); known != by_name_.end())
      dataset = known->second;
  }
  if (dataset == names_.size()) names_.push_back(names.front());
  for (const std::string& name : names) {
    if (!name.empty()) by_name_.emplace(KeyOfName(name), dataset);
  }
  return dataset;
}

std::optional<std::size_t> Graph::Find(const std::string& name) const {
  std::vector<std::string> keys = {KeyOfName(name)};
  if (name.contains('/')) {
    std::string path(WithoutPartitions(Location::Parse(name).ToString()));
    for (; path.contains('/'); path.resize(path.rfind('/'))) keys.push_back(path);
  } else {
    keys.push_back("default." + keys[0]);
    if (std::ranges::count(name, '.') > 1) keys.push_back(keys[0].substr(name.find('.') + 1));
  }
  for (const std::string& key : keys) {
    if (const auto found = by_name_.find(key); found != by_name_.end()) return found->second;
  }
  return std::nullopt;
}

std::optional<std::size_t> Graph::Find(const RunSummary& run) const {
  const std::optional<std::size_t> found = Find(run.location);
  return found ? found : Find(run.key.dataset);
}

std::vector<std::size_t> Graph::Matching(const std::string& name) const {
  std::error_code unknown;
  for (const std::string& whole : {name, std::filesystem::absolute(name, unknown).string()}) {
    // Not a dataset whose folder merely holds the name, which would hide a column at its end.
    const std::string key = whole.contains("/") && !whole.starts_with("urn:")
                                ? std::string(WithoutPartitions(Location::Parse(whole).ToString()))
                                : KeyOfName(whole);
    if (const auto found = by_name_.find(key); found != by_name_.end()) return {found->second};
  }
  std::set<std::size_t> found;
  for (const auto& [key, dataset] : by_name_) {
    if (key.ends_with('/' + name) || (!key.contains('/') && key.ends_with('.' + AsciiLower(name))))
      found.insert(dataset);
  }
  return {std::from_range, found};
}

Result<Spot> Graph::Parse(const std::string& text) const {
  for (std::size_t end = text.size(); end != std::string::npos && end > 0;
       end = text.rfind('.', end - 1)) {
    const std::vector<std::size_t> found = Matching(text.substr(0, end));
    if (found.empty()) continue;
    if (found.size() > 1) {
      std::vector<std::string> names;
      for (const std::size_t dataset : found) names.push_back(names_[dataset]);
      return UsageError("{} may be any of {}", Quoted(text), DisplayList(names));
    }
    Spot spot{found.front(), text.substr(std::min(end + 1, text.size()))};
    const auto knows = [&](const Write& write) {
      return write.output == spot.dataset &&
             (write.is_partial ||
              std::ranges::any_of(write.columns, std::bind_front(EqualsIgnoreCase, spot.column)));
    };
    if (spot.column.empty() || std::ranges::any_of(writes_, knows) ||
        !LinksOf(spot, Direction::kDownstream).empty())
      return spot;
    return UsageError("the lineage of {} has no column {}", names_[spot.dataset],
                      Quoted(spot.column));
  }
  const std::vector<std::string_view> known(std::from_range, names_);
  return UsageError("the store has no lineage of {}{}", Quoted(text), DidYouMean(text, known));
}

Graph::Reached Graph::Above(const Write& write, const Spot& spot) {
  Reached reached;
  if (write.output != spot.dataset) return reached;
  bool has_own_origin = false;
  for (const Edge& edge : write.edges) {
    const bool is_own = EqualsIgnoreCase(edge.column, spot.column);
    if (spot.column.empty() || (!is_own && !edge.column.empty())) continue;
    reached[edge.from].insert(edge.step);
    has_own_origin |= is_own;
  }
  if (spot.column.empty() || (write.is_partial && !has_own_origin)) {
    for (const std::size_t input : write.inputs) reached[{input}];
  }
  return reached;
}

Graph::Reached Graph::Below(const Write& write, const Spot& spot) {
  Reached reached;
  if (!std::ranges::contains(write.inputs, spot.dataset)) return reached;
  for (const Edge& edge : write.edges) {
    if (edge.from.dataset == spot.dataset && EqualsIgnoreCase(edge.from.column, spot.column))
      reached[{write.output, edge.column}].insert(edge.step);
  }
  if (spot.column.empty() || (write.is_partial && reached.empty())) reached[{write.output}];
  return reached;
}

std::vector<Link> Graph::LinksOf(const Spot& spot, Direction direction) const {
  std::map<Spot, Link> links;
  for (const Write& write : writes_) {
    for (auto& [to, steps] : (direction == Direction::kUpstream ? Above : Below)(write, spot)) {
      if (to.dataset == spot.dataset && EqualsIgnoreCase(to.column, spot.column)) continue;
      Link& link = links.try_emplace(to, to).first->second;
      link.steps.merge(steps);
      link.writer = write.run;
    }
  }
  std::vector<Link> sorted(std::from_range, std::views::values(links));
  std::ranges::stable_partition(sorted, &Link::IsDirect);
  return sorted;
}

std::optional<JobRun> Graph::WriterOf(std::size_t dataset) const {
  const auto last = std::ranges::find_last(writes_, dataset, &Write::output);
  return last.empty() ? std::nullopt : std::optional(last.front().run);
}

std::vector<Branch> BranchesOf(const Graph& graph, const Spot& spot, Direction direction,
                               int depth) {
  Branch root{{spot}};
  std::set<Spot> seen = {spot};
  // A level at a time, so that a spot is opened where it is nearest and has most depth left.
  for (std::vector level = {&root}; depth > 0 && !level.empty(); --depth) {
    std::vector<Branch*> next;
    for (Branch* parent : level) {
      for (const Link& link : graph.LinksOf(parent->link.to, direction))
        parent->branches.push_back({link, !seen.insert(link.to).second});
      for (Branch& branch : parent->branches) {
        if (!branch.is_repeat) next.push_back(&branch);
      }
    }
    level = std::move(next);
  }
  return std::move(root.branches);
}

}  // namespace fireline::lineage
