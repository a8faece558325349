package dev.sluice.formats.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

public final class CodedErrors {
    private CodedErrors() {}

    public static void assertFails(ThrowingCallable call, ErrorCode code, String... messageParts) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SluiceException.class, error -> assertThat(error.code()).isEqualTo(code))
                .satisfies(error -> Stream.of(messageParts).forEach(assertThat(error)::hasMessageContaining));
    }
}
