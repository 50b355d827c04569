#!/bin/sh
# Compiles the C beside this script into OUTPUT/linux-ARCH/libsporf.so, for each ARCH. Maven runs it on Linux.
#
#   build.sh OUTPUT WORK JAVA_HOME STRICT HOST_ARCH [ARCH...]      (absolute paths, and Java's names for architectures)
#
# The host's library honours CC, CFLAGS and LDFLAGS. The others are built by CC_amd64 or CC_aarch64, if that is set.
# If one fails, not-built.txt carries the reason into the jar in its place, and the build goes on.
# With STRICT=true, warnings are errors and an error stops the build.
set -eu
export LC_ALL=C

outputs=$1 works=$2 java_home=$3 strict=$4 host=$5
shift 5

choose_tools() {
  # Fortified calls are glibc's alone.
  flags="-std=c11 -O2 -Wall -Wextra -fPIC -fvisibility=hidden -fstack-protector-strong -U_FORTIFY_SOURCE"
  link_flags="-shared -nostdlib -Wl,-z,relro,-z,now,-z,noexecstack,-z,defs"
  if [ "$strict" = true ]; then
    flags="$flags -Werror"
  fi
  case $arch in
    amd64)
      compiler=${CC_amd64:-x86_64-linux-gnu-gcc} remedy='install gcc-x86-64-linux-gnu, or set CC_amd64'
      ;;
    aarch64)
      compiler=${CC_aarch64:-aarch64-linux-gnu-gcc} remedy='install gcc-aarch64-linux-gnu, or set CC_aarch64'
      # Outlined atomics would call into libc. Pages have up to 64 KB.
      flags="$flags -mno-outline-atomics" link_flags="$link_flags -Wl,-z,max-page-size=65536"
      ;;
  esac
  if [ "$arch" = "$host" ]; then
    compiler=${CC:-cc} remedy='install gcc, or set CC' flags="$flags ${CFLAGS:-}" link_flags="$link_flags ${LDFLAGS:-}"
  fi
}

compile() {
  printf '%s\n' *.c |
    xargs -P "$(nproc)" -I {} $compiler $flags -I"$java_home/include" -I"$java_home/include/linux" -c {} -o "$work/{}.o"
}

link() {
  sed -e '/^#/d' -e 's/.*_guard$/long &;/' -e t -e 's/.*/void &(void) {}/' libc.txt |
    $compiler -x c - -fPIC -fno-builtin -fno-stack-protector -shared -nostdlib -Wl,-soname,libc.so.6 -o "$work/libc.so" &&
    $compiler $flags -o "$work/libsporf.so" "$work"/*.o "$work/libc.so" $link_flags -lgcc
}

explain_failure() {
  error=$(grep -m 1 -E 'error|cannot find|undefined reference' "$work/log" || echo 'the compiler failed')
  case $error in
    *jni.h*) echo "jni.h is missing (build with a full JDK)" ;;
    *.h:\ No\ such\ file*) echo "libc's headers are missing (install libc6-dev, or libc6-dev-arm64-cross or -amd64-cross)" ;;
    *undefined\ reference*) echo "an ${error##*: } is not allowed by libc.txt" ;;
    *) printf '%s\n' "$error" ;;
  esac
}

leave_out() {
  rm -f "$output/libsporf.so"
  printf '%s\n' "$1" >"$output/not-built.txt"
  echo "Sporf's native library was not built for linux-$arch, so Bouncy Castle will sign there: $1" >&2
  if [ "$strict" = true ]; then
    status=1
  fi
}

build() {
  arch=$1 output=$outputs/linux-$1 work=$works/$1
  choose_tools
  mkdir -p "$output" "$work"
  if ! version=$($compiler --version 2>/dev/null); then
    leave_out "there is no C compiler named $compiler ($remedy)"
    return
  fi
  inputs=$(echo "$version $flags $link_flags $java_home" | cat - ./*.c ./*.h libc.txt build.sh | cksum)
  if [ -f "$output/libsporf.so" ] && [ "$inputs" = "$(cat "$work/inputs" 2>/dev/null)" ]; then
    return
  fi

  rm -f "$work"/*
  if { compile && link; } 2>"$work/log"; then
    mv "$work/libsporf.so" "$output"
    rm -f "$output/not-built.txt"
    echo "$inputs" >"$work/inputs"
  else
    leave_out "$(explain_failure)"
  fi
  cat "$work/log" >&2
}

# Relative names keep the checkout's location out of the library.
cd "$(dirname "$0")"
status=0
build "$host"
for other; do
  [ "$other" = "$host" ] || build "$other"
done
exit $status
