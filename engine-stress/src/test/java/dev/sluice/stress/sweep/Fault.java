package dev.sluice.stress.sweep;

/** What a sweep does at its Nth step. */
enum Fault {
    FAIL_AN_ALLOCATION,
    CANCEL_AT_A_CALL,
    SPILL_AT_A_CHANCE
}
