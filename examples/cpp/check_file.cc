// Checks a file against a suite, and prints the report.
//
//   check_file SOURCE SUITE

#include <iostream>

#include "fireline/check.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: check_file SOURCE SUITE\n";
    return 2;
  }
  fireline::CheckOptions options;
  options.source = argv[1];
  options.suite_file = argv[2];
  const fireline::Result<fireline::Report> report = fireline::Check(options);
  if (!report) {
    std::cerr << report.error().message << '\n';
    return 2;
  }
  std::cout << fireline::RenderTable(*report);
  return report->status >= fireline::RunStatus::kFail ? 5 : 0;
}
