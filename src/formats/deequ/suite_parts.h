#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "formats/deequ/analyzer.h"
#include "formats/protobuf/message.h"
#include "rules/anomaly/strategy.h"

namespace fireline {

// The messages of a VerificationSuite that stand for one of Deequ's objects, with tsumugi's
// defaults for what they leave out.

/// `choice` is the field that is set in an `Analyzer`.
DeequAnalyzer AnalyzerOfMessage(const ProtoField& choice);

Result<AnomalyCondition> ConditionOfDetection(const ProtoField& detection);

std::map<std::string, std::string, std::less<>> TagsOfMap(const ProtoField& owner,
                                                          std::string_view field);

}  // namespace fireline
