// GRUB measures each command before it runs it, and each file as it opens it. This reads those events.

import { latin1 } from '../wire/bytes.js';
import { sha256 } from '../wire/sha256.js';
import { toHex } from '../wire/text.js';
import { textOf } from './description.js';

/** @import { BootEvent } from './boot-log.js' */

export const COMMAND_PCR = 8;
export const FILE_PCR = 9;

/** Upstream's, and then those of Red Hat's older patches. They are not measured. */
export const PREFIX = /^(?:grub_cmd: |kernel_cmdline: |grub_cmd |grub_kernel_cmdline )/;

/** They run no code but that of files, which are measured, and write to no address that they are given. */
const HARMLESS = new Set(
  `[ test true false set unset export echo clear sleep keystatus menuentry submenu setparams configfile source blscfg
  insmod save_env increment decrement search search.file search.fs_label search.fs_uuid probe loadfont
  terminal_input terminal_output hwmatch fwsetup recordfail savedefault load_video gfxmode`.split(/\s+/),
);
const ASSIGNMENT = /^\w+=/;
/** Without `--port` or a name, either of which can be an address. */
const SERIAL = /^serial( --(unit|speed|word|parity|stop)=\w+){0,5}$/;
/** Without `--skip-sig`, with which GRUB does not measure the file. */
const LOAD_ENV = /^load_env( (-f|--file) [(/][!-~]*)?( \w[\w ]*)?$/;
const ENVIRONMENT_HEADER = '# GRUB Environment Block\n';
/** A comment or an assignment, with nothing that quotes, expands or ends a command. */
const ENVIRONMENT_LINE = /^((#|\w+=)[ !#%&(-:<-[\]-z|~]*)?$/;

/**
 * Whether the event is proven to be a command or a file that cannot give anyone control of the boot.
 *
 * @param {BootEvent} event
 */
export function isHarmless({ pcr, digest, data }) {
  const text = textOf(data);
  const isMeasured = (/** @type {string} */ content) => toHex(sha256(latin1(content))) === digest;
  if (pcr === FILE_PCR) {
    return isEnvironment(text) && isMeasured(text);
  } else if (pcr !== COMMAND_PCR || !PREFIX.test(text) || !text.endsWith('\0')) {
    return false;
  }
  const command = text.replace(PREFIX, '').slice(0, -1);
  return (
    (HARMLESS.has(command.split(' ', 1)[0]) || [ASSIGNMENT, LOAD_ENV, SERIAL].some((form) => form.test(command))) &&
    (isMeasured(command) || isMeasured(`${command}\0`)) // Red Hat hashed its zero byte too.
  );
}

/**
 * Such text is no kernel, module or initrd. Nor is it a script, although GRUB can be made to run it as one, or to
 * paste its values into one. A script could forge events: its loops and the bounds of its words are not measured.
 *
 * @param {string} text
 */
function isEnvironment(text) {
  return text.startsWith(ENVIRONMENT_HEADER) && text.split('\n').every((line) => ENVIRONMENT_LINE.test(line));
}
