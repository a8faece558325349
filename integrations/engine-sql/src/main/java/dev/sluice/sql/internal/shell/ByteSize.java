package dev.sluice.sql.internal.shell;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option such as {@code 64MB}, which is 64,000,000 bytes, or {@code 64MiB}, which is 67,108,864. */
public final class ByteSize implements ITypeConverter<Long> {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d+)?) ?(?:B|([KMGT])(i?)B)");

    @Override
    public Long convert(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
            throw new TypeConversionException("'" + text + "' is not a size such as 500MB or 2GiB");
        }
        double unit = size.group(2) == null
                ? 1
                : Math.pow(
                        size.group(3).isEmpty() ? 1000 : 1024,
                        "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1);
        return Math.round(Double.parseDouble(size.group(1)) * unit);
    }
}
