#include "cli/terminal.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include <indicators/progress_bar.hpp>

#include "core/environment.h"

namespace fireline::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

bool IsTerminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && FromEnvironment("TERM") != "dumb";
}

}  // namespace

bool WantsColour(std::FILE* stream) {
  return IsTerminal(stream) && FromEnvironment("NO_COLOR").empty();
}

struct ProgressBar::Display {
  indicators::ProgressBar bar{
      indicators::option::PrefixText{"Reading "}, indicators::option::BarWidth{30},
      indicators::option::ShowPercentage{true}, indicators::option::ShowElapsedTime{true},
      indicators::option::Stream{std::cerr}};
  Clock::time_point next_drawing = Clock::now() + 500ms;
  bool drawn = false;
};

ProgressBar::ProgressBar() : display_(IsTerminal(stderr) ? std::make_unique<Display>() : nullptr) {}

ProgressBar::~ProgressBar() {
  if (display_ && display_->drawn) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::Update(double share) {
  if (!display_ || Clock::now() < display_->next_drawing) return;
  display_->next_drawing = Clock::now() + 100ms;
  display_->drawn = true;
  // A full bar would end its line, and another scan may follow.
  display_->bar.set_progress(static_cast<std::size_t>(share * 99));
}

}  // namespace fireline::cli
