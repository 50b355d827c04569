/** Where attestation keys live: a TPM, or the software root for development. */
@NullMarked
package dev.sporf.internal.machine.root;

import org.jspecify.annotations.NullMarked;
