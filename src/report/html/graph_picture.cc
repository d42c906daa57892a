#include "report/html/graph_picture.h"

#include <algorithm>

#include "core/text.h"

namespace fireline::html {
namespace {

constexpr int kBoxWidth = 208;
constexpr int kBoxHeight = 54;
constexpr int kLayerPitch = kBoxWidth + 56;
constexpr int kRowPitch = kBoxHeight + 18;
constexpr int kMargin = 16;
constexpr std::size_t kLongestBoxText = 24;

/// The length of the longest chain of inputs. A link that closes a cycle does not count.
std::vector<int> LayersOf(std::span<const GraphNode> nodes) {
  constexpr int kUnseen = -2;
  constexpr int kOpen = -1;
  std::vector<int> layers(nodes.size(), kUnseen);
  for (std::size_t root = 0; root < nodes.size(); ++root) {
    for (std::vector<std::size_t> path = {root}; !path.empty() && layers[root] < 0;) {
      const std::vector<std::size_t>& inputs = nodes[path.back()].inputs;
      int& layer = layers[path.back()];
      layer = kOpen;
      const auto next = std::ranges::find(inputs, kUnseen, [&](auto each) { return layers[each]; });
      if (next != inputs.end()) {
        path.push_back(*next);
        continue;
      }
      int deepest = kOpen;
      for (const std::size_t input : inputs) deepest = std::max(deepest, layers[input]);
      layer = deepest + 1;
      path.pop_back();
    }
  }
  return layers;
}

struct Corner {
  int x = 0;
  int y = 0;
};

/// Each box is level with its inputs, or as little below them as there is room for.
std::vector<Corner> CornersOf(std::span<const GraphNode> nodes) {
  const std::vector<int> layers = LayersOf(nodes);
  std::vector<std::vector<std::size_t>> members(std::ranges::max(layers) + 1);
  for (std::size_t node = 0; node < nodes.size(); ++node) members[layers[node]].push_back(node);
  std::vector<Corner> corners(nodes.size());
  for (std::vector<std::size_t>& layer : members) {
    for (const std::size_t node : layer) {
      int sum = 0;
      for (const std::size_t input : nodes[node].inputs) sum += corners[input].y;
      corners[node] = {kMargin + (layers[node] * kLayerPitch),
                       sum / std::max(1, static_cast<int>(nodes[node].inputs.size()))};
    }
    std::ranges::stable_sort(layer, {}, [&](std::size_t node) { return corners[node].y; });
    for (int free = kMargin; const std::size_t node : layer) {
      corners[node].y = std::max(corners[node].y, free);
      free = corners[node].y + kRowPitch;
    }
  }
  return corners;
}

/// The end of a path says most.
std::string BoxText(std::string_view name) {
  while (CountCodePoints(name) > kLongestBoxText && name.find('/', 1) != std::string_view::npos)
    name.remove_prefix(name.find('/', 1) + 1);
  return Printable(name, kLongestBoxText);
}

}  // namespace

Html GraphPicture(std::span<const GraphNode> nodes) {
  if (nodes.empty()) return {};
  const std::vector<Corner> corners = CornersOf(nodes);
  std::string links;
  Html boxes;
  Corner far;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto [x, y] = corners[i];
    far = {std::max(far.x, x), std::max(far.y, y)};
    for (const std::size_t input : nodes[i].inputs) {
      const Corner from{corners[input].x + kBoxWidth, corners[input].y + (kBoxHeight / 2)};
      links += fmt::format("M{0} {1}C{2} {1} {3} {4} {5} {4}m-6 -4l6 4l-6 4", from.x, from.y,
                           from.x + 32, x - 32, y + (kBoxHeight / 2), x);
    }
    const Html box = Markup(R"svg(<g class="{}" transform="translate({} {})"><title>{}</title>)svg"
                            R"(<rect width="{}" height="{}" rx="8"/><text x="12" y="23">{}</text>)"
                            R"(<text class="note" x="12" y="41">{}</text></g>)",
                            AsciiLower(nodes[i].label), x, y, nodes[i].name, kBoxWidth, kBoxHeight,
                            BoxText(nodes[i].name), Printable(nodes[i].note, kLongestBoxText + 6));
    boxes += nodes[i].link.empty() ? box : Markup(R"(<a href="{}">{}</a>)", nodes[i].link, box);
  }
  return Markup(R"(<div class="scroll"><svg class="graph" width="{}" height="{}">)"
                R"(<path d="{}"/>{}</svg></div>)",
                far.x + kBoxWidth + kMargin, far.y + kBoxHeight + kMargin, links, boxes);
}

}  // namespace fireline::html
