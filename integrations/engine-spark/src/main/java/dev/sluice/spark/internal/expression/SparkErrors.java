package dev.sluice.spark.internal.expression;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.error.SluiceException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkArithmeticException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.unsafe.Platform;

/** Gives Sluice's errors the classes and conditions of Spark's, which programs catch and test for. */
public final class SparkErrors {
    private static final Pattern DECIMAL_OVERFLOW =
            Pattern.compile("(?<!the sum) does not fit DECIMAL\\((\\d+), ?(\\d+)\\)");

    private SparkErrors() {}

    /**
     * What Spark would have thrown, or the same error if Spark has none like it. Some of Spark's are checked exceptions, which
     * this throws itself.
     */
    public static RuntimeException of(SluiceException error) {
        return switch (error.code()) {
            case FUNCTION_FAILED -> cause(error);
            case DIVISION_BY_ZERO -> causedBy(QueryExecutionErrors.divideByZeroError(null), error);
            case NUMERIC_OVERFLOW -> causedBy(overflow(error), error);
            default -> error;
        };
    }

    private static RuntimeException cause(SluiceException error) {
        if (error.getCause() instanceof RuntimeException unchecked) {
            return unchecked;
        }
        if (error.getCause() instanceof SparkThrowable) {
            Platform.throwException(error.getCause());
        }
        return error;
    }

    private static ArithmeticException overflow(SluiceException error) {
        Matcher decimal = DECIMAL_OVERFLOW.matcher(error.safeMessage());
        if (!decimal.find()) {
            return QueryExecutionErrors.arithmeticOverflowError("overflow", "", null);
        }
        Map<String, String> parameters = Map.of(
                "value",
                "The result",
                "precision",
                decimal.group(1),
                "scale",
                decimal.group(2),
                "config",
                "\"spark.sql.ansi.enabled\"");
        return new SparkArithmeticException(
                "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
                scala.collection.immutable.Map.from(asScala(parameters)),
                new QueryContext[0]);
    }

    private static RuntimeException causedBy(RuntimeException sparks, SluiceException cause) {
        sparks.initCause(cause);
        return sparks;
    }
}
