#include "npudctl/top/screen.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "core/base/text.h"
#include "npudctl/top/controls.h"

#define NCURSES_NOMACROS 1
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace npud::top {
namespace {

constexpr const char* kFallbackEntry =
#include "fallback_terminfo.inc"
    ;
constexpr int kControlL = 12;

volatile std::sig_atomic_t ending_signal = 0;

struct Look {
  short colour;  // -1 is the terminal's own, which suits light and dark themes.
  attr_t attributes;
  attr_t without_colour;
};

// In the order of Ink.
constexpr std::array<Look, 12> kLooks{{{-1, A_NORMAL, A_NORMAL},
                                       {-1, A_BOLD, A_BOLD},
                                       {-1, A_DIM, A_DIM},
                                       {COLOR_GREEN, A_NORMAL, A_NORMAL},
                                       {COLOR_YELLOW, A_NORMAL, A_NORMAL},
                                       {COLOR_RED, A_NORMAL, A_BOLD},
                                       {COLOR_CYAN, A_NORMAL, A_BOLD},
                                       {COLOR_MAGENTA, A_NORMAL, A_NORMAL},
                                       {COLOR_BLUE, A_NORMAL, A_NORMAL},
                                       {COLOR_BLUE, A_REVERSE, A_REVERSE},
                                       {COLOR_CYAN, A_REVERSE, A_REVERSE | A_BOLD},
                                       {COLOR_RED, A_REVERSE, A_REVERSE | A_BOLD}}};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

SCREEN* start_session() {
  // A static program carries the folders of the host that built it. The empty entry stands for those.
  ::setenv("TERMINFO_DIRS",
           (variable("TERMINFO_DIRS") + "::/etc/terminfo:/lib/terminfo:/usr/share/terminfo").c_str(), 1);
  // ncurses would hold to these two, whatever the window's size becomes.
  ::unsetenv("LINES");
  ::unsetenv("COLUMNS");
  if (SCREEN* session = ::newterm(nullptr, stdout, stdin)) return session;
  ::setenv("TERMINFO", kFallbackEntry, 1);
  return ::newterm("npud-fallback", stdout, stdin);
}

int key_of(int code) {
  switch (code) {
    case KEY_UP: return kUp;
    case KEY_DOWN: return kDown;
    case KEY_LEFT: return kLeft;
    case KEY_RIGHT: return kRight;
    case KEY_PPAGE: return kPageUp;
    case KEY_NPAGE: return kPageDown;
    case KEY_HOME: return kHome;
    case KEY_END: return kEnd;
    case KEY_BTAB: return kBackTab;
    case KEY_ENTER:
    case '\r': return '\n';
    case KEY_F(1): return '?';
    case KEY_F(10): return 'q';
    case KEY_RESIZE:
    case kControlL: return Screen::kResized;
    default: return code < KEY_MIN ? code : kOtherKey;
  }
}

}  // namespace

Result<std::unique_ptr<Screen>> Screen::open() {
  const std::string advice = "; `npudctl status --watch` and `npudctl top --json` work anywhere";
  if (::isatty(STDIN_FILENO) != 1 || ::isatty(STDOUT_FILENO) != 1) {
    return Error{.message = "top needs a terminal (ssh and docker give one with -t)" + advice};
  }
  const std::string name = variable("TERM");
  const Error too_simple{.message = "top cannot move the cursor with TERM=" + name + advice};
  if (name == "dumb") return too_simple;

  Terminal terminal = Terminal::of_standard_output();
  if (name == "linux") terminal.unicode = false;  // The console's fonts lack the partial blocks.

  // Before ncurses starts, which would otherwise install handlers that exit.
  struct sigaction action{};
  action.sa_handler = [](int number) { ending_signal = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) ::sigaction(number, &action, nullptr);

  SCREEN* session = start_session();
  if (session == nullptr)
    return Error{.message = "no terminfo entry for TERM=" + name + "; try TERM=xterm" + advice};
  auto opened = std::make_unique<Screen>(session, terminal);
  if (::tigetstr("cup") == nullptr) return too_simple;
  return opened;
}

Screen::Screen(screen* session, const Terminal& terminal) : session_(session), terminal_(terminal) {
  ::cbreak();
  ::noecho();
  ::keypad(stdscr, true);
  ::set_escdelay(50);
  ::curs_set(0);
  terminal_.colour =
      terminal_.colour && ::has_colors() && ::start_color() == OK && ::use_default_colors() == OK;
  for (size_t i = 0; terminal_.colour && i < kLooks.size(); ++i)
    ::init_pair(static_cast<short>(i + 1), kLooks.at(i).colour, -1);
}

Screen::~Screen() {
  ::endwin();
  ::delscreen(session_);
}

Canvas Screen::blank_canvas() const {
  Terminal terminal = terminal_;
  terminal.columns = ::getmaxx(stdscr);
  terminal.rows = ::getmaxy(stdscr);
  return Canvas(terminal);
}

void Screen::show(const Canvas& canvas) const {
  ::werase(stdscr);
  for (int y = 0; y < canvas.whole().height; ++y) {
    for (int x = 0; x < canvas.whole().width; ++x) {
      const Canvas::Spot& spot = canvas.at(x, y);
      if (spot.glyph == 0) continue;
      const Look& look = kLooks.at(static_cast<size_t>(spot.ink));
      const auto pair =
          static_cast<short>(terminal_.colour && look.colour >= 0 ? static_cast<int>(spot.ink) + 1 : 0);
      ::wattr_set(stdscr, terminal_.colour ? look.attributes : look.without_colour, pair, nullptr);
      ::mvwaddnwstr(stdscr, y, x, &spot.glyph, 1);
    }
  }
  ::wattr_set(stdscr, A_NORMAL, 0, nullptr);
  ::wrefresh(stdscr);
}

std::optional<int> Screen::next_key(Duration patience) {
  ::wtimeout(stdscr,
             static_cast<int>(std::chrono::duration_cast<std::chrono::milliseconds>(patience).count()));
  const int code = ::wgetch(stdscr);
  if (code == kControlL) ::clearok(curscr, true);
  if (code != ERR) return key_of(code);
  pollfd input{STDIN_FILENO, 0, 0};
  hung_up_ = ::poll(&input, 1, 0) > 0;
  return std::nullopt;
}

bool Screen::must_close() const {
  return hung_up_ || ending_signal != 0;
}

}  // namespace npud::top
