package dev.sluice.formats.internal.csv;

import dev.sluice.formats.internal.csv.ColumnProfile.Doubt;
import dev.sluice.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Settles the columns of one file from their profiles. An open point goes to the user's option, else to the column's own
 * cells, else to the file's other columns if they agree; else it is an error. For one thread.
 */
final class TypeInference {
    static final String WHICH_SEPARATOR =
            "a number's point or comma may mark its fraction or its thousands. Set decimalSeparator";
    static final String WHICH_ORDER = "a date may start with its day or its month. Set dayFirst";
    private static final String WHICH_NA =
            "NA is null elsewhere in the file, but here it may be a code. Set nullValues to read"
                    + " it as null, or columnType to keep it";

    private final ReadSettings settings;
    private final Layout layout;
    private final List<ColumnProfile> profiles;
    private final @Nullable Character fileSeparator;
    private final @Nullable Boolean fileOrder;
    private final List<String> fileNulls;

    /** A file that quotes these even among numbers does not set text apart by its quotes. */
    private final List<String> fileQuotedNulls;

    private TypeInference(ReadSettings settings, Layout layout, List<ColumnProfile> profiles) {
        this.settings = settings;
        this.layout = layout;
        this.profiles = profiles;
        this.fileSeparator = agreed(ColumnProfile::separator);
        this.fileOrder = agreed(ColumnProfile::order);
        this.fileNulls = seenAmongValues(ColumnProfile::nullsSeen);
        this.fileQuotedNulls = seenAmongValues(ColumnProfile::quotedNullsSeen);
    }

    static List<CsvColumn> columns(ReadSettings settings, Layout layout, List<ColumnProfile> profiles) {
        TypeInference inference = new TypeInference(settings, layout, profiles);
        return IntStream.range(0, profiles.size()).mapToObj(inference::column).toList();
    }

    /** Those who put commas between cells do not write 1.234 for a thousand and more. */
    static boolean pointIsUsual(Dialect dialect) {
        return dialect.delimiter() == ',';
    }

    private CsvColumn column(int index) {
        String name = layout.names().get(index);
        ColumnProfile profile = profiles.get(index);
        Type given = givenType(index);
        Character separator = Type.VARCHAR.equals(given) ? null : separator(profile);
        Boolean dayFirst = first(settings.dayFirst(), profile.order(), fileOrder);
        NumberShape numbers = given == null ? profile.numbers(separator == null ? '.' : separator) : null;
        Type type = given;
        if (given == null && profile.hasValues()) {
            type = numbers == null ? profile.otherType() : numbers.type();
            refuse(profile.centuryDoubt(), "a date has a year of two digits. Set dateFormat, or columnType for text");
            if (!type.equals(Type.VARCHAR)) {
                refuse(
                        profile.errorDoubt(),
                        "a spreadsheet's error stands among values. Set nullValues to read it as null, or columnType for text");
            }
        }
        if (separator == null && type != null && type.isNumeric()) {
            refuse(profile.separatorDoubt(pointIsUsual(layout.dialect())), WHICH_SEPARATOR);
        }
        if (dayFirst == null && !Type.VARCHAR.equals(type)) {
            refuse(profile.orderDoubt(), WHICH_ORDER);
        }
        List<String> nulls = textNulls(profile, given);
        List<String> quotedNulls =
                nulls.stream().filter(fileQuotedNulls::contains).toList();
        return new CsvColumn(name, type, given != null, numbers, separator, dayFirst, nulls, quotedNulls);
    }

    private List<String> textNulls(ColumnProfile profile, @Nullable Type given) {
        if (settings.nullValues() != null) {
            return settings.nullValues();
        }
        Set<String> nulls = new LinkedHashSet<>(List.of("\\N"));
        if (given == null) {
            nulls.add("NULL");
            nulls.addAll(fileNulls);
            if (profile.quotesItsValues()) {
                nulls.add("NA");
            } else if (nulls.contains("NA")) {
                refuse(profile.codeDoubt(false), WHICH_NA);
            }
            if (fileQuotedNulls.contains("NA")) {
                refuse(profile.codeDoubt(true), WHICH_NA);
            }
        }
        return List.copyOf(nulls);
    }

    private List<String> seenAmongValues(Function<ColumnProfile, List<String>> words) {
        return IntStream.range(0, profiles.size())
                .filter(index -> !isText(index))
                .mapToObj(index -> words.apply(profiles.get(index)))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private boolean isText(int index) {
        Type given = givenType(index);
        if (given != null) {
            return given.equals(Type.VARCHAR);
        }
        ColumnProfile profile = profiles.get(index);
        return profile.numbers('.') == null
                && profile.numbers(',') == null
                && profile.otherType().equals(Type.VARCHAR);
    }

    private @Nullable Character separator(ColumnProfile profile) {
        Character separator = first(settings.decimalSeparator(), profile.separator(), null);
        if (separator == null && pointIsUsual(layout.dialect()) && Objects.equals(fileSeparator, ',')) {
            // The other column may hold lists, such as "1,2".
            refuse(profile.separatorDoubt(false), WHICH_SEPARATOR);
        }
        return separator == null ? fileSeparator : separator;
    }

    private @Nullable Type givenType(int index) {
        String name = layout.names().get(index);
        if (settings.schema() == null) {
            return settings.columnTypes().get(name);
        }
        return settings.schema().contains(name) ? settings.schema().type(name) : Type.VARCHAR;
    }

    /** What all the columns say that are not text and say anything. */
    private <T> @Nullable T agreed(Function<ColumnProfile, @Nullable T> question) {
        Set<T> answers = IntStream.range(0, profiles.size())
                .filter(index -> !isText(index))
                .mapToObj(index -> question.apply(profiles.get(index)))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return answers.size() == 1 ? answers.iterator().next() : null;
    }

    private static <T> @Nullable T first(@Nullable T option, @Nullable T ofColumn, @Nullable T ofFile) {
        if (option != null) {
            return option;
        }
        return ofColumn != null ? ofColumn : ofFile;
    }

    private static void refuse(@Nullable Doubt doubt, String question) {
        if (doubt != null) {
            throw doubt.error(question);
        }
    }
}
