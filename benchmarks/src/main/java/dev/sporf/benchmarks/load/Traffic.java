package dev.sporf.benchmarks.load;

/** What a connection asks for, over and over. */
sealed interface Traffic permits Mode, Visit {}
