#!/bin/bash
# The dracut module that loads the IMA policy.
# Install in /usr/lib/dracut/modules.d/98sporf-ima, with initramfs-hook and initramfs-script.

check() {
  return 0
}

install() {
  # dracut ignores what this function returns.
  DESTDIR=$initdir "$moddir/initramfs-hook" || exit 1
  inst_multiple cat mount
  inst_script "$moddir/initramfs-script" /sbin/sporf-ima
  # A hook is sourced, so it only starts the script. At 62 it follows the module "integrity", which loads IMA's keys.
  echo 'NEWROOT=$NEWROOT /sbin/sporf-ima' >"$DRACUT_TMPDIR/sporf-ima.sh"
  inst_hook pre-pivot 62 "$DRACUT_TMPDIR/sporf-ima.sh"
}
