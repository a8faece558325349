package dev.sluice.formats.internal.csv;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the user has said of some CSV files. A null leaves that point to inference. */
public record ReadSettings(
        Charset charset,
        @Nullable Character delimiter,
        char quote,
        @Nullable Boolean header,
        @Nullable Integer skipLines,
        boolean padShortRows,
        boolean keepBlankRows,
        @Nullable Boolean skipTotals,
        List<String> skipRowsStartingWith,
        @Nullable List<String> nullValues,
        @Nullable Character decimalSeparator,
        @Nullable Boolean dayFirst,
        @Nullable DateTimeFormatter dateFormat,
        @Nullable RowType schema,
        Map<String, Type> columnTypes) {}
