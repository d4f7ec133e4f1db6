#pragma once

#include <memory>
#include <optional>

#include "core/base/result.h"
#include "core/base/time.h"
#include "npudctl/top/canvas.h"

struct screen;  // ncurses's, whose header defines macros such as `move` and `erase`.

namespace npud::top {

// The terminal, taken over for as long as this lives.
class Screen {
 public:
  // It changes the environment, so no other thread may be running.
  static Result<std::unique_ptr<Screen>> open();
  Screen(screen* session, const Terminal& terminal);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  Canvas blank_canvas() const;
  void show(const Canvas& canvas) const;
  // A character or a Key. A change of size gives kResized.
  std::optional<int> next_key(Duration patience);
  // Whether a signal asked the program to end, or the terminal is gone.
  bool must_close() const;

  static constexpr int kResized = -1;

 private:
  screen* session_;
  Terminal terminal_;
  bool hung_up_ = false;
};

}  // namespace npud::top
