package dev.sluice.formats.internal.parquet.read;

/** Pages that contradict the format or each other. It becomes a coded error where the file and column are known. */
final class BadPageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadPageException(String what) {
        super(what);
    }

    BadPageException(String what, Throwable cause) {
        super(what, cause);
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadPageException(otherwise);
        }
    }
}
