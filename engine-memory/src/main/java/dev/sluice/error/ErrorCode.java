package dev.sluice.error;

import static dev.sluice.error.ErrorCategory.INTERNAL;
import static dev.sluice.error.ErrorCategory.RESOURCE;
import static dev.sluice.error.ErrorCategory.SOURCE;
import static dev.sluice.error.ErrorCategory.USER;

/** What went wrong. Later releases add codes, so a switch over them needs a default. */
public enum ErrorCode {
    /** A name matches no column. */
    UNKNOWN_COLUMN(USER),
    /** Two columns of one row have the same name. */
    DUPLICATE_COLUMN(USER),
    /** A value or expression has a type that its place does not take. */
    TYPE_MISMATCH(USER),
    /** A column has a type that the engine does not have. */
    UNSUPPORTED_TYPE(USER),
    /** A plan cannot run as it is put together. */
    INVALID_PLAN(USER),
    /** An argument is outside what the method or function takes. */
    INVALID_ARGUMENT(USER),
    /** A call came at a time when it is not allowed. */
    INVALID_STATE(USER),
    /** The plan has a parameter for which the task has no value. */
    MISSING_PARAMETER(USER),
    /** The buffers of an Arrow vector contradict each other or its type. */
    MALFORMED_VECTOR(USER),
    /** A batch, column, table, task or engine was used after it was closed or passed on. */
    USE_AFTER_CLOSE(USER),
    /** Batches were still open when their engine closed. */
    MEMORY_LEAK(USER),
    /** A result does not fit its type. */
    NUMERIC_OVERFLOW(USER),
    /** A divisor was zero. */
    DIVISION_BY_ZERO(USER),
    /** A value has no counterpart in the type that it is cast to. */
    INVALID_CAST(USER),
    /** A subquery that is used as a value gave more than one row. */
    TOO_MANY_ROWS(USER),
    /** A size or depth is past one of the engine's stated limits. */
    LIMIT_EXCEEDED(USER),
    /** A function of the user's threw, or gave a result other than it declared; the cause says how. */
    FUNCTION_FAILED(USER),
    /** SQL text cannot be parsed, or names or types in it are wrong; the message has the line and column. */
    INVALID_SQL(USER),
    /** SQL is valid but has a construct that the engine does not run, which the message names. */
    UNSUPPORTED_SQL(USER),
    /** A path names no file, or a folder or pattern has none. */
    FILE_NOT_FOUND(USER),
    /** A file can be read in more than one way; the message names the option that settles it. */
    AMBIGUOUS_FILE(USER),
    /** More memory was needed than a limit allows. */
    MEMORY_LIMIT(RESOURCE),
    /** Spill files needed more disk than a limit allows. */
    SPILL_LIMIT(RESOURCE),
    /** The disk had no room for a spill file. */
    DISK_FULL(RESOURCE),
    /** A spill file could not be made, written or read; the cause says why. */
    SPILL_FAILED(RESOURCE),
    /** A spill file no longer held what was written to it. */
    SPILL_DAMAGED(RESOURCE),
    /** Output could not be written; the cause says why. */
    WRITE_FAILED(RESOURCE),
    /** The thread pool or an executor refused work. */
    REJECTED(RESOURCE),
    /** The task was cancelled or closed before it finished. */
    CANCELED(ErrorCategory.CANCELED),
    /** The host aborted the task; the cause says why. */
    ABORTED(ErrorCategory.CANCELED),
    /** The task ran past its deadline. */
    DEADLINE_EXCEEDED(ErrorCategory.CANCELED),
    /** Results were left unread for longer than the task's options allow. */
    READER_TIMEOUT(ErrorCategory.CANCELED),
    /** A table failed; the cause says how. */
    SOURCE_FAILED(SOURCE),
    /** A file is cut short, corrupt or of another format. */
    MALFORMED_FILE(SOURCE),
    /** A file is encrypted, or uses a part of its format that the engine does not read. */
    UNSUPPORTED_FILE(SOURCE),
    /** Another task, or the transport to it, failed to deliver its rows; the cause says how. */
    EXCHANGE_FAILED(SOURCE),
    /** An operator threw; the cause says what. */
    OPERATOR_FAILED(INTERNAL),
    /** An operator or table broke the rules of its interface. */
    PROTOCOL_VIOLATION(INTERNAL),
    /** A bug in the engine. */
    INTERNAL_ERROR(INTERNAL);

    private final ErrorCategory category;

    ErrorCode(ErrorCategory category) {
        this.category = category;
    }

    /** Whose problem this is. */
    public ErrorCategory category() {
        return category;
    }
}
