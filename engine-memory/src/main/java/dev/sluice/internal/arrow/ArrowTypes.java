package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Which type each Arrow field has here, and the one Arrow spelling that each type goes out in. */
public final class ArrowTypes {
    private static final int MAX_NESTING = 100;
    private static final int UNSIGNED_LONG_DIGITS = 20;

    private ArrowTypes() {}

    public static Schema schema(RowType type) {
        return new Schema(fields(type));
    }

    static RowType rowType(List<Field> fields, @Nullable DictionaryProvider dictionaries) {
        List<Type> types = new ArrayList<>();
        for (Field field : fields) {
            try {
                types.add(type(field, dictionaries, 0));
            } catch (SluiceException e) {
                throw inColumn(name(field), e);
            }
        }
        return RowType.of(fields.stream().map(ArrowTypes::name).toList(), types);
    }

    static SluiceException inColumn(String name, SluiceException error) {
        return error.in("column \"" + name + "\"");
    }

    /** The values that a dictionary-encoded field's indices point at. */
    static FieldVector dictionary(Field field, @Nullable DictionaryProvider dictionaries) {
        long id = field.getDictionary().getId();
        Dictionary dictionary = dictionaries == null ? null : dictionaries.lookup(id);
        if (dictionary == null) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "dictionary " + id + " is missing. Pass a DictionaryProvider that has it.");
        }
        return dictionary.getVector();
    }

    private static String name(Field field) {
        return Objects.requireNonNullElse(field.getName(), "");
    }

    private static Type type(Field field, @Nullable DictionaryProvider dictionaries, int depth) {
        if (depth > MAX_NESTING) {
            throw new SluiceException(LIMIT_EXCEEDED, "types nest at most " + MAX_NESTING + " deep");
        }
        Field values = field.getDictionary() == null
                ? field
                : dictionary(field, dictionaries).getField();
        List<Type> children = new ArrayList<>();
        for (Field child : values.getChildren()) {
            children.add(type(child, dictionaries, depth + 1));
        }
        ArrowType spelling = values.getType();
        return switch (spelling.getTypeID()) {
            case Null -> Type.INTEGER;
            case Bool -> Type.BOOLEAN;
            case Int -> integer((ArrowType.Int) spelling);
            case FloatingPoint ->
                ((ArrowType.FloatingPoint) spelling).getPrecision() == FloatingPointPrecision.DOUBLE
                        ? Type.DOUBLE
                        : Type.REAL;
            case Decimal -> decimal((ArrowType.Decimal) spelling);
            case Utf8, LargeUtf8, Utf8View -> Type.VARCHAR;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> Type.BINARY;
            case Date -> Type.DATE;
            case Time -> Type.TIME;
            case Timestamp -> timestamp((ArrowType.Timestamp) spelling);
            case Interval, Duration -> Type.INTERVAL;
            case List, LargeList, ListView, LargeListView, FixedSizeList -> Type.list(last(children, 1));
            case RunEndEncoded -> last(children, 2);
            case Struct ->
                Type.struct(RowType.of(
                        values.getChildren().stream().map(ArrowTypes::name).toList(), children));
            case Map -> map(last(children, 1));
            default -> throw unsupported(spelling);
        };
    }

    private static Type integer(ArrowType.Int spelling) {
        return switch (spelling.getIsSigned() ? spelling.getBitWidth() : 2 * spelling.getBitWidth()) {
            case 8 -> Type.TINYINT;
            case 16 -> Type.SMALLINT;
            case 32 -> Type.INTEGER;
            case 64 -> Type.BIGINT;
            case 128 -> Type.decimal(UNSIGNED_LONG_DIGITS, 0);
            default -> throw unsupported(spelling);
        };
    }

    private static Type decimal(ArrowType.Decimal spelling) {
        int precision = spelling.getPrecision();
        int scale = spelling.getScale();
        boolean knownWidth = spelling.getBitWidth() == 128 || spelling.getBitWidth() == 256;
        if (!knownWidth || precision < 1 || precision > Type.MAX_PRECISION || scale < 0 || scale > precision) {
            throw unsupported(spelling);
        }
        return Type.decimal(precision, scale);
    }

    private static Type timestamp(ArrowType.Timestamp spelling) {
        String zone = spelling.getTimezone();
        return zone == null || zone.isEmpty() ? Type.TIMESTAMP : Type.TIMESTAMP_TZ;
    }

    private static Type map(Type entry) {
        if (entry.kind() != Type.Kind.STRUCT || entry.fields().size() != 2) {
            throw new SluiceException(MALFORMED_VECTOR, "a map's entries are " + entry + ", not a key and a value");
        }
        return Type.map(entry.fields().type(0), entry.fields().type(1));
    }

    private static Type last(List<Type> children, int expected) {
        if (children.size() != expected) {
            throw new SluiceException(
                    MALFORMED_VECTOR, "a field has " + children.size() + " children where its type has " + expected);
        }
        return children.get(expected - 1);
    }

    private static SluiceException unsupported(ArrowType spelling) {
        return new SluiceException(UNSUPPORTED_TYPE, "Arrow's " + spelling + " has no counterpart in the engine");
    }

    private static List<Field> fields(RowType type) {
        return IntStream.range(0, type.size())
                .mapToObj(index -> field(type.name(index), type.type(index), true))
                .toList();
    }

    private static Field field(String name, Type type, boolean nullable) {
        List<Field> children = switch (type.kind()) {
            case LIST -> List.of(field("item", type.element(), true));
            case STRUCT -> fields(type.fields());
            case MAP -> List.of(entries(type.element().fields()));
            default -> List.of();
        };
        return new Field(name, new FieldType(nullable, spelling(type), null), children);
    }

    private static Field entries(RowType entry) {
        return new Field(
                MapVector.DATA_VECTOR_NAME,
                FieldType.notNullable(ArrowType.Struct.INSTANCE),
                List.of(field(entry.name(0), entry.type(0), false), field(entry.name(1), entry.type(1), true)));
    }

    private static ArrowType spelling(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case TINYINT, SMALLINT, INTEGER, BIGINT -> new ArrowType.Int(Byte.SIZE * Layout.widthOf(type), true);
            case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), 128);
            case VARCHAR -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP_TZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
            case LIST -> ArrowType.List.INSTANCE;
            case STRUCT -> ArrowType.Struct.INSTANCE;
            case MAP -> new ArrowType.Map(false);
        };
    }
}
