/**
 * Measurement logs in the kernel's IMA format: the kernel's own, and the application's.
 *
 * <p>Before each quote the inode, mtime and ctime of every measured place are compared with those from before it was
 * hashed. No call sets a ctime back, so a change shows even when it has been undone. After 64 changes a place is no
 * longer measured. Absent places, and the directories above those that are not open, are watched with inotify; without
 * a watch, nothing is quoted.
 *
 * <p>That misses a class file that was loaded and replaced before Sporf was created, a new jar that is opened and
 * closed between two quotes while the old one is held, and a write to an open jar that is undone and followed by a
 * rename.
 */
@NullMarked
package dev.sporf.internal.machine.measurement;

import org.jspecify.annotations.NullMarked;
