// bin/npud and bin/npudctl of the packages. Starts the real program with the loader and libraries
// that are carried in ../lib/npud.
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

[[noreturn]] void fail(const char* path, const char* reason) {
  std::fprintf(stderr, NPUD_PROGRAM ": %s: %s\n", path, reason);
  std::exit(1);
}

char* join(const char* folder, const char* rest) {
  char* path = nullptr;
  if (::asprintf(&path, "%s/%s", folder, rest) < 0) fail(folder, std::strerror(ENOMEM));
  return path;
}

char* own_path() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel passes it
  const auto* started_as = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
  char* path = ::realpath("/proc/self/exe", nullptr);
  if (path == nullptr) path = ::realpath(started_as, nullptr);
  if (path == nullptr) fail(started_as, std::strerror(errno));
  return path;
}

char* prefix_of(char* path) {
  for (int level = 0; level < 2; ++level) {
    if (char* slash = std::strrchr(path, '/')) *slash = '\0';
  }
  return path;
}

}  // namespace

int main(int argc, char** argv) {
  char* launcher = own_path();
  // npud starts its web process with this.
  if (std::strcmp(NPUD_PROGRAM, "npud") == 0) ::setenv("NPUD_LAUNCHER", launcher, 1);
  // A library that suits the host's C library may not suit ours. `npudctl debug` gives it back to the job.
  if (const char* preload = std::getenv("LD_PRELOAD")) ::setenv("NPUD_JOB_LD_PRELOAD", preload, 1);
  ::unsetenv("LD_PRELOAD");

  const char* folder = join(prefix_of(launcher), "lib/npud");
  // The loader would split the path there, and fall back on the host's libraries.
  if (std::strpbrk(folder, ":;") != nullptr) fail(folder, "cannot run from a path that contains : or ;");

  // A link to the loader, whose name becomes the process's.
  const char* loader = join(folder, NPUD_PROGRAM);
  auto** arguments = static_cast<const char**>(std::calloc(argc + 7, sizeof(char*)));
  if (arguments == nullptr) fail(loader, std::strerror(ENOMEM));
  int count = 0;
  arguments[count++] = loader;
  arguments[count++] = "--library-path";
  arguments[count++] = folder;
  arguments[count++] = "--argv0";
  arguments[count++] = argc > 0 ? argv[0] : NPUD_PROGRAM;
  arguments[count++] = join(folder, "libexec/" NPUD_PROGRAM);
  for (int index = 1; index < argc; ++index) arguments[count++] = argv[index];
  ::execv(loader, const_cast<char**>(arguments));
  fail(loader, std::strerror(errno));
}
