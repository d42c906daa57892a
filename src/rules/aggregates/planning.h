#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/judge.h"

namespace fireline::aggregates {

using Planned = Result<Recipe<Judgement>>;

// For each test: its recipe, and a sentence that states it.

Planned Plan(const DistinctValuesTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const ModeTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const QuantileRangesTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const DivergenceTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const DeclaredTypeTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const ColumnOrderTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const ColumnSetTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const ColumnPositionTest& test, const Rule& rule, const RuleContext& context);
Planned Plan(const QueryMatchTest& test, const Rule& rule, const RuleContext& context);

std::string Claim(const DistinctValuesTest& test, const Rule& rule);
std::string Claim(const ModeTest& test, const Rule& rule);
std::string Claim(const QuantileRangesTest& test, const Rule& rule);
std::string Claim(const DivergenceTest& test, const Rule& rule);
std::string Claim(const DeclaredTypeTest& test, const Rule& rule);
std::string Claim(const ColumnOrderTest& test, const Rule& rule);
std::string Claim(const ColumnSetTest& test, const Rule& rule);
std::string Claim(const ColumnPositionTest& test, const Rule& rule);
std::string Claim(const QueryMatchTest& test, const Rule& rule);

Judgement Judged(bool holds, std::string message, Observation::Facts facts = {});

Value ArrayOf(std::vector<Value> items);
Value ArrayOf(std::span<const std::string> texts);
Value ArrayOf(std::span<const double> numbers);
Value StructOf(const Observation::Facts& fields);

}  // namespace fireline::aggregates
