#include "engines/local/duckdb/query_inspection.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"
#include "engines/arrow/arrow_status.h"
#include "engines/local/duckdb/query_rewrite.h"

namespace fireline {
namespace {

using ParseTree = nlohmann::json;

/// The others read files, run more SQL or change settings, and not all of them heed the locks.
constexpr auto kPureTableFunctions = std::to_array<std::string_view>(
    {"generate_series", "json_each", "json_tree", "range", "unnest"});

/// A member that is a string, or nothing.
std::string TextMember(const ParseTree& node, std::string_view key) {
  const auto member = node.find(key);
  return member != node.end() && member->is_string() ? member->get<std::string>() : "";
}

/// The names that a parse tree uses, in lower case.
class NameUse {
 public:
  Status Collect(const ParseTree& root) {
    std::vector<const ParseTree*> pending = {&root};
    while (!pending.empty()) {
      const ParseTree& node = *pending.back();
      pending.pop_back();
      if (node.is_object()) FIRELINE_TRY(Visit(node));
      for (const ParseTree& child : node) {
        if (child.is_structured()) pending.push_back(&child);
      }
    }
    // A table's name, used as a value, is its whole row.
    reads_all_ |= std::ranges::any_of(aliases_, [&](auto& name) { return values_.contains(name); });
    return {};
  }

  [[nodiscard]] bool MayRead(const std::string& column) const {
    return reads_all_ || names_.contains(AsciiLower(column));
  }

 private:
  Status Visit(const ParseTree& node) {
    const std::string type = TextMember(node, "type");
    if (type == "TABLE_FUNCTION") {
      const std::string name = AsciiLower(TextMember(node["function"], "function_name"));
      if (!std::ranges::contains(kPureTableFunctions, name)) {
        return Fail(ErrorKind::kRefused, "custom SQL may read only {}, and not call {}",
                    kPrimaryTable, Quoted(name));
      }
    } else if (type == "BASE_TABLE") {
      aliases_.insert(AsciiLower(TextMember(node, "alias")));
      reads_all_ |= !node["column_name_alias"].empty();
    } else if (type == "COLUMN_REF") {
      AddNames(node["column_names"]);
      values_.insert(AsciiLower(node["column_names"].back().get<std::string>()));
    } else if (type == "JOIN") {
      AddNames(node["using_columns"]);
      reads_all_ |= TextMember(node, "ref_type") == "NATURAL";
    }
    reads_all_ |=
        type == "STAR" || type == "POSITIONAL_REFERENCE" || type == "PIVOT" || type == "SHOW_REF";
    return {};
  }

  void AddNames(const ParseTree& names) {
    for (const ParseTree& name : names) names_.insert(AsciiLower(name.get<std::string>()));
  }

  bool reads_all_ = false;
  std::set<std::string> names_;   ///< Any part of a path may be a column.
  std::set<std::string> values_;  ///< The last part of each path.
  std::set<std::string> aliases_ = {std::string(kPrimaryTable)};
};

Result<ParseTree> ParseWithDuckDb(DuckDbConnection& duckdb, const std::string& sql) {
  const auto rows = FIRELINE_TRY(duckdb.Query(
      fmt::format("SELECT CAST(json_serialize_sql({}) AS VARCHAR)", QuoteDuckDbString(sql))));
  ParseTree tree = ParseTree::parse(rows[0][0].string(), nullptr, /*allow_exceptions=*/false);
  if (!tree.is_object()) return EvaluationError("the query holds a number that is out of range");
  if (TextMember(tree, "error_type") == "parser") {
    return EvaluationError("{}", FirstLineOf(TextMember(tree, "error_message")));
  }
  // DuckDB gives the tree of no statement but a query.
  if (tree["statements"].size() != 1) {
    return Fail(ErrorKind::kRefused, "custom SQL must be one query that only reads");
  }
  return tree;
}

}  // namespace

Result<std::vector<ColumnRequest>> InspectQuery(DuckDbConnection& duckdb, const std::string& sql,
                                                const Schema& schema) {
  const ParseTree tree = FIRELINE_TRY(ParseWithDuckDb(duckdb, sql));
  NameUse use;
  FIRELINE_TRY(use.Collect(tree));
  std::vector<ColumnRequest> requests;
  for (std::size_t index = 0; index < schema.columns.size(); ++index) {
    const SchemaColumn& column = schema.columns[index];
    if (!use.MayRead(column.name)) continue;
    requests.push_back(
        {index, column.TypedView() == column.type ? CellView::kTyped : CellView::kText});
  }
  return requests;
}

}  // namespace fireline
