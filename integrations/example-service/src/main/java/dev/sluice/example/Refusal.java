package dev.sluice.example;

/** A request that the service will not run, with the status and the words to tell its client. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status, String message) {
        super(message);
        this.status = status;
    }
}
