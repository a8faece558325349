package dev.sluice.spark.internal.expression;

/** Says why something stays in Spark. EXPLAIN shows the message after the operator's name. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String reason) {
        super(reason, null, false, false);
    }
}
