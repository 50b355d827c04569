# shellcheck shell=bash
# What the scripts share. Nothing of the user's clock, language or umask may reach an image.
set -euo pipefail
shopt -s inherit_errexit
umask 022
export LC_ALL=C TZ=UTC PATH=$PATH:/usr/sbin SOURCE_DATE_EPOCH=1700000000
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

fail() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# need PROGRAM:PACKAGE...
need() {
  local each
  for each; do
    command -v "${each%:*}" >/dev/null || fail "${each%:*} is missing: install the package ${each#*:}"
  done
}

# Gives a tree the same modes and times, whoever made it and when.
normalise() {
  chmod -R u=rwX,go=rX,a-st "$1"
  find "$1" -exec touch -h -d "@$SOURCE_DATE_EPOCH" {} +
}

# extent DISK PARTITION_NAME prints the partition's offset and size in bytes, or nothing.
extent() {
  sgdisk --print "$1" 2>/dev/null | awk -v name="$2" '$NF == name { printf "%.0f %.0f\n", $2 * 512, ($3 - $2 + 1) * 512 }'
}

# put FILE DISK PARTITION_NAME [dd's conversions]
put() {
  local offset size
  read -r offset size < <(extent "$2" "$3") || fail "$2 has no partition $3"
  [ "$(stat -L -c %s "$1")" -le "$size" ] || fail "$1 is larger than the $((size >> 20)) MiB of $3"
  dd if="$1" of="$2" bs=1M seek="$offset" oflag=seek_bytes conv="notrunc${4:+,$4}" status=none
}

compile_init() {
  (cd "$here/init" && gcc -std=c11 -Os -Wall -Wextra -Werror -D_FORTIFY_SOURCE=2 -fstack-protector-strong -static -s -o "$1" ./*.c)
}
