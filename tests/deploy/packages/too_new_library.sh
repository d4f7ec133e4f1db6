#!/usr/bin/env bash
# Usage: too_new_library.sh FOLDER
# Prints the path of a library that needs a C library from the future. Also makes static_env there, a
# program that prints its environment and that no library can be preloaded into.
set -euo pipefail
cd "$1"

echo 'GLIBC_2.99 { global: novelty; };' >future.map
cc -xc - -shared -fPIC -nostdlib -Wl,-soname,libc.so.6,--version-script=future.map -o future.so <<<'void novelty(void) {}'
cc -xc - -xnone future.so -shared -fPIC -nostdlib -o preload.so <<<'void novelty(void); void use(void) { novelty(); }'
cc -xc - -static -o static_env <<'END'
#include <stdio.h>
extern char** environ;
int main(void) {
  while (*environ) puts(*environ++);
}
END
echo "$PWD/preload.so"
