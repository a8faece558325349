package dev.sluice.internal.testing;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules that extensions are checked against, as their authors read them in a failure. */
public enum Rule {
    NO_LEAK(
            "nothing is left when a task ends",
            "Close or pass on every batch, column, charge, test and spill file, also when a call throws."
                    + " close() can come at any point, and frees all that is still held."),
    NO_HANG(
            "every run ends",
            "Complete each future that isBlocked() returns, on failure too. Report progress only for work done, and"
                    + " end each split with null."),
    PROTOCOL(
            "an operator keeps the protocol",
            "Give null or a batch of 1 to task().batchRows() rows. Once the input has ended and all output is given,"
                    + " answer true from isFinished(), and from then on."),
    ANY_BATCHES(
            "batch sizes and driver counts change no answer",
            "Carry state from one batch to the next. Each driver sees only some rows: share state through"
                    + " PipelineBuilder.share, or put gather() before the node."),
    REFUSAL(
            "a refused reservation changes no answer",
            "When reserve() answers false, keep the input and the state as they are, and try again in the next call."),
    SPILL(
            "a spill changes no answer",
            "spill() can come between any two calls, in the middle of the output too. Read back all that it wrote, once."),
    CANCEL("a task can be cancelled at any point", "Let close() work in any state, and throw nothing from it."),
    ALLOCATION(
            "a failed allocation fails the task or changes nothing",
            "Let the SluiceException pass as it is. Never take it for the end of the data."),
    SAME_ROWS(
            "every scan gives the same rows",
            "List each split once for each call of splits(), and keep the read position in the BatchSource, since tasks,"
                    + " scans and drivers share the table and its snapshot."),
    COLUMNS(
            "a scan may ask for any columns, or none",
            "Give at least scan.columns(), under their names, and the right row count even if there are none."),
    FILTERS(
            "filters drop only the rows that they reject, and an enforced filter drops them all",
            "Mind nulls and whether a bound is inclusive, or use scan.newTest(filter). Answer true from enforces() only"
                    + " for a filter that every source applies to every row."),
    LIMIT(
            "a limit counts only rows that meet every filter",
            "Stop at scan.limit() only if you have applied all of scan.filters(), or ignore it."),
    NEW_STATE("each state is new", "Return from newState() an object that shares nothing mutable with another."),
    NO_ROWS(
            "a group without rows has a result, and merges as nothing",
            "Let result() and intermediate() take a new state. Its intermediate value is null, or one that changes no state."),
    TYPES(
            "values have their declared types",
            "Take and return the classes that Type.Kind names for argumentTypes(), intermediateType() and resultType()."),
    SIZE("a state knows its size", "Return from bytes() about how much heap the state holds, and never less than 0."),
    READ_ONLY("intermediate() leaves its state as it is", "Copy what you would otherwise drain, flip or reset."),
    INTERMEDIATE(
            "the intermediate value holds the whole state",
            "Put into it all that result() needs, such as both the sum and the count, and read it all in merge()."),
    MERGE(
            "states merge in any grouping and order",
            "Let merge() combine with what the state already holds, as if it had been given the other state's rows.");

    private final String statement;
    private final String remedy;

    Rule(String statement, String remedy) {
        this.statement = statement;
        this.remedy = remedy;
    }

    /** The rule that a failure is known to break, whatever was being checked when it came. */
    public static Optional<Rule> behind(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Finding finding) {
                return Optional.of(finding.rule);
            }
            if (cause instanceof SluiceException coded) {
                return coded.code() == ErrorCode.DEADLINE_EXCEEDED ? Optional.of(NO_HANG) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    public AssertionError brokenBy(String subject, Throwable failure) {
        String seen = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
        return new AssertionError(
                subject + " breaks the rule that " + statement + ".\nSeen: " + seen + "\nRemedy: " + remedy, failure);
    }

    /** Blames this rule for whatever a check throws, unless another is known to be {@link #behind} it. */
    void check(String subject, Runnable check) {
        try {
            check.run();
        } catch (AssertionError | RuntimeException e) {
            throw behind(e).orElse(this).brokenBy(subject, e);
        }
    }

    AssertionError finding(String seen, @Nullable Throwable cause) {
        return new Finding(this, seen, cause);
    }

    private static final class Finding extends AssertionError {
        private static final long serialVersionUID = 1;

        private final Rule rule;

        Finding(Rule rule, String seen, @Nullable Throwable cause) {
            super(seen, cause);
            this.rule = rule;
        }
    }
}
