package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.type.Type;
import java.nio.CharBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the sampled cells of one column can be. It keeps every reading that no cell has ruled out, and the first cell on
 * which two of them differ. For one thread.
 */
final class ColumnProfile implements RowParser.Cells {
    private static final Pattern SHORT_YEAR =
            Pattern.compile("(\\d\\d?/\\d\\d?/|\\d\\d\\.\\d\\d\\.|\\d\\d?-\\p{Alpha}{3}-)\\d\\d( \\d\\d?:\\d\\d.*)?");

    /** An IP address, or a code such as 12E4. */
    private static final Pattern NUMBER_LIKE_ID =
            Pattern.compile("([01]?\\d?\\d|2[0-5]\\d)(\\.(1\\d\\d|2[0-5]\\d)){3}|\\d++E\\d++");

    /** A cell that can be read in two ways. */
    record Doubt(String value, String place) {
        SluiceException error(String question) {
            return SluiceException.withData(AMBIGUOUS_FILE, question + ". The cell", value)
                    .in(place);
        }
    }

    private final NumberParser number = new NumberParser();
    private final DateTimeParser dateTime;
    private final List<String> nulls;
    private final Supplier<String> place;

    private boolean hasValues;
    private @Nullable NumberShape withPoint = NumberShape.NONE;
    private @Nullable NumberShape withComma = NumberShape.NONE;
    private boolean groupedBySpaces;
    private @Nullable Type temporal;
    private boolean dayFirst = true;
    private boolean monthFirst = true;
    private boolean booleans = true;
    private boolean onlyNo = true;
    private boolean shortYears = true;
    private boolean codes = true;
    private boolean ids = true;
    private boolean allQuoted = true;
    private final BitSet nullsSeen = new BitSet();
    private final BitSet quotedNullsSeen = new BitSet();
    private @Nullable Doubt firstValue;
    private @Nullable Doubt pointDoubt;
    private @Nullable Doubt commaDoubt;
    private @Nullable Doubt orderDoubt;
    private @Nullable Doubt codeDoubt;
    private @Nullable Doubt quotedCodeDoubt;
    private @Nullable Doubt errorDoubt;

    ColumnProfile(ReadSettings settings, Supplier<String> place) {
        this.dateTime = new DateTimeParser(settings.dateFormat());
        this.nulls = settings.nullValues() == null ? Words.NULLS : settings.nullValues();
        this.place = place;
    }

    @Override
    public void set(int row, char[] text, int start, int end, boolean quoted) {
        int from = Words.trimStart(text, start, end);
        int to = Words.trimEnd(text, from, end);
        if (from == to) {
            return;
        }
        int spelling = Words.indexOf(nulls, text, from, to);
        if (spelling >= 0) {
            addNull(spelling, quoted);
            return;
        }
        if (Words.isSpreadsheetError(text, from, to)) {
            errorDoubt = errorDoubt == null ? doubt(text, from, to) : errorDoubt;
            return;
        }
        if (!hasValues) {
            hasValues = true;
            firstValue = doubt(text, from, to);
        }
        allQuoted &= quoted;
        booleans = booleans && (Words.isTrue(text, from, to) || Words.isFalse(text, from, to));
        onlyNo = onlyNo && Words.is("no", text, from, to);
        codes = codes && to - from == 2 && Character.isUpperCase(text[from]) && Character.isUpperCase(text[from + 1]);
        ids = ids
                && NUMBER_LIKE_ID
                        .matcher(CharBuffer.wrap(text, from, to - from))
                        .matches();
        shortYears = shortYears
                && SHORT_YEAR.matcher(CharBuffer.wrap(text, from, to - from)).matches();
        if (withPoint != null || withComma != null) {
            addNumber(text, from, to);
        }
        if (dayFirst || monthFirst) {
            addDateTime(text, from, to);
        }
    }

    boolean hasValues() {
        return hasValues;
    }

    /** Whether there are values, all of them in quotes, which sets a bare word for null apart. */
    boolean quotesItsValues() {
        return hasValues && allQuoted;
    }

    /** Whether the cells so far are neither all numbers nor all dates or times. */
    boolean hasWords() {
        return withPoint == null && withComma == null && !dayFirst && !monthFirst;
    }

    boolean mayBeNumbers(char separator) {
        return (separator == '.' ? withPoint : withComma) != null;
    }

    /** The one decimal separator that fits the cells, if just one does. */
    @Nullable
    Character separator() {
        if ((withPoint == null) == (withComma == null)) {
            return null;
        }
        return withPoint == null ? ',' : '.';
    }

    /** Null unless the cells are numbers under this separator. Digits with only spaces among them are more often an id. */
    @Nullable
    NumberShape numbers(char separator) {
        NumberShape shape = separator == '.' ? withPoint : withComma;
        boolean datesByPattern = dayFirst || monthFirst;
        return !hasValues || ids || datesByPattern || shape == null || (groupedBySpaces && !shape.fractional())
                ? null
                : shape;
    }

    /** A number such as 1,234 or, unless a point is taken for granted, 1.234, if nothing else in the column settles it. */
    @Nullable
    Doubt separatorDoubt(boolean pointIsUsual) {
        if (withPoint == null || withComma == null) {
            return null;
        }
        return commaDoubt != null || pointIsUsual ? commaDoubt : pointDoubt;
    }

    /** Whether the day comes first, if just one order fits the cells. */
    @Nullable
    Boolean order() {
        return dayFirst == monthFirst ? null : dayFirst;
    }

    @Nullable
    Doubt orderDoubt() {
        return dayFirst && monthFirst ? orderDoubt : null;
    }

    /** The first date, if all have a year of two digits that no given pattern reads. */
    @Nullable
    Doubt centuryDoubt() {
        return shortYears && !dayFirst && !monthFirst ? firstValue : null;
    }

    /** An NA among codes of two capitals, where it may be Namibia. */
    @Nullable
    Doubt codeDoubt(boolean quoted) {
        Doubt doubt = quoted ? quotedCodeDoubt : codeDoubt;
        return hasValues && codes ? doubt : null;
    }

    /** The first cell such as #DIV/0!, which has no say in the type. */
    @Nullable
    Doubt errorDoubt() {
        return errorDoubt;
    }

    /** The type of cells that are not numbers. A column of nothing but NO is as likely to be Norway. */
    Type otherType() {
        if (temporal != null && (dayFirst || monthFirst)) {
            return temporal;
        }
        return booleans && !onlyNo ? Type.BOOLEAN : Type.VARCHAR;
    }

    List<String> nullsSeen() {
        return nullsSeen.stream().mapToObj(nulls::get).toList();
    }

    List<String> quotedNullsSeen() {
        return quotedNullsSeen.stream().mapToObj(nulls::get).toList();
    }

    private void addNull(int spelling, boolean quoted) {
        nullsSeen.set(spelling);
        if (quoted) {
            quotedNullsSeen.set(spelling);
        }
        if (nulls.get(spelling).equals("NA")) {
            if (quoted && quotedCodeDoubt == null) {
                quotedCodeDoubt = new Doubt(Words.excerpt("NA"), place.get());
            } else if (!quoted && codeDoubt == null) {
                codeDoubt = new Doubt(Words.excerpt("NA"), place.get());
            }
        }
    }

    private void addNumber(char[] text, int from, int to) {
        NumberShape point = shape(text, from, to, '.');
        boolean differs = point == null || (!point.equals(NumberShape.NAMED) && number.dependsOnSeparator());
        NumberShape comma = differs ? shape(text, from, to, ',') : point;
        if (differs && point != null && comma != null) {
            if (number.hasPoint() && commaDoubt == null) {
                commaDoubt = doubt(text, from, to);
            } else if (!number.hasPoint() && pointDoubt == null) {
                pointDoubt = doubt(text, from, to);
            }
        }
        withPoint = withPoint == null || point == null ? null : withPoint.and(point);
        withComma = withComma == null || comma == null ? null : withComma.and(comma);
    }

    private @Nullable NumberShape shape(char[] text, int from, int to, char separator) {
        if (!number.parse(text, from, to, separator)) {
            return NumberParser.named(text, from, to) == null ? null : NumberShape.NAMED;
        }
        groupedBySpaces |= number.isGroupedBySpaces();
        NumberShape shape = number.shape();
        return number.looksLikeId() || (shape.approximate() && Double.isInfinite(number.toDouble())) ? null : shape;
    }

    private void addDateTime(char[] text, int from, int to) {
        Type byDay = dateTime.parse(text, from, to, true);
        boolean differs = dateTime.dependsOnOrder();
        Type byMonth = differs ? dateTime.parse(text, from, to, false) : byDay;
        if (differs && orderDoubt == null) {
            orderDoubt = doubt(text, from, to);
        }
        Type found = byDay != null ? byDay : byMonth;
        temporal = found == null ? Type.VARCHAR : CsvColumn.widen(temporal, found);
        boolean consistent = !temporal.equals(Type.VARCHAR);
        dayFirst &= consistent && byDay != null;
        monthFirst &= consistent && byMonth != null;
    }

    private Doubt doubt(char[] text, int from, int to) {
        return new Doubt(Words.excerpt(text, from, to), place.get());
    }
}
