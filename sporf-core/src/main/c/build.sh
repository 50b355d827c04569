#!/bin/sh
# Compiles the C beside this script into OUTPUT/libsporf.so. Maven runs it on Linux.
#
#   build.sh OUTPUT WORK JAVA_HOME STRICT      (absolute paths; honours CC, CFLAGS and LDFLAGS)
#
# If that fails, OUTPUT/not-built.txt carries the reason into the jar, and the build goes on.
# With STRICT=true, warnings are errors and an error stops the build.
set -eu
export LC_ALL=C

output=$1 work=$2 java_home=$3 strict=$4
library=$output/libsporf.so
reason=$output/not-built.txt
compiler=${CC:-cc}
flags="-std=c11 -O2 -Wall -Wextra -fPIC -fvisibility=hidden -fstack-protector-strong -pthread ${CFLAGS:-}"
link_flags="-shared -Wl,-z,relro,-z,now,-z,noexecstack,-z,defs ${LDFLAGS:-} -lcrypto -ldl"
if [ "$strict" = true ]; then
  flags="$flags -Werror"
fi

give_up() {
  rm -f "$library"
  printf '%s\n' "$1" >"$reason"
  echo "Sporf's native library was not built, so Bouncy Castle will sign: $1" >&2
  if [ "$strict" = true ]; then
    exit 1
  fi
  exit 0
}

explain_failure() {
  error=$(grep -m 1 -E 'error|cannot find' "$work/compiler.log" || echo 'the compiler failed')
  case $error in
    *openssl/* | *-lcrypto*) echo "OpenSSL's development files are missing (install libssl-dev or openssl-devel)" ;;
    *jni.h*) echo "jni.h is missing (build with a full JDK)" ;;
    *) printf '%s\n' "$error" ;;
  esac
}

mkdir -p "$output" "$work"
# Relative names keep the checkout's location out of the library.
cd "$(dirname "$0")"

version=$($compiler --version 2>/dev/null) || give_up "there is no C compiler named $compiler (install gcc, or set CC)"
inputs=$(echo "$version $flags $link_flags $java_home" | cat - ./*.c ./*.h build.sh | cksum)
if [ -f "$library" ] && [ "$inputs" = "$(cat "$work/inputs" 2>/dev/null)" ]; then
  exit 0
fi

rm -f "$work/inputs"
status=0
$compiler $flags -I"$java_home/include" -I"$java_home/include/linux" -o "$work/libsporf.so" ./*.c $link_flags \
  2>"$work/compiler.log" || status=$?
cat "$work/compiler.log" >&2
[ $status -eq 0 ] || give_up "$(explain_failure)"

mv "$work/libsporf.so" "$library"
rm -f "$reason"
echo "$inputs" >"$work/inputs"
