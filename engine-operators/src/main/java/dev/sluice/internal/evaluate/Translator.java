package dev.sluice.internal.evaluate;

import static dev.sluice.internal.loop.Operation.ABSOLUTE_DOUBLE;
import static dev.sluice.internal.loop.Operation.ADD;
import static dev.sluice.internal.loop.Operation.ADD_DOUBLES;
import static dev.sluice.internal.loop.Operation.AND;
import static dev.sluice.internal.loop.Operation.DIVIDE;
import static dev.sluice.internal.loop.Operation.DIVIDE_AND_ROUND;
import static dev.sluice.internal.loop.Operation.DIVIDE_DOUBLES;
import static dev.sluice.internal.loop.Operation.EQUAL;
import static dev.sluice.internal.loop.Operation.FINITE;
import static dev.sluice.internal.loop.Operation.LESS;
import static dev.sluice.internal.loop.Operation.MULTIPLY;
import static dev.sluice.internal.loop.Operation.MULTIPLY_DOUBLES;
import static dev.sluice.internal.loop.Operation.NEGATE_DOUBLE;
import static dev.sluice.internal.loop.Operation.OR;
import static dev.sluice.internal.loop.Operation.ORDER_KEY;
import static dev.sluice.internal.loop.Operation.REMAINDER;
import static dev.sluice.internal.loop.Operation.SELECT;
import static dev.sluice.internal.loop.Operation.SQUARE_ROOT;
import static dev.sluice.internal.loop.Operation.SUBTRACT;
import static dev.sluice.internal.loop.Operation.SUBTRACT_DOUBLES;
import static dev.sluice.internal.loop.Operation.TO_DOUBLE;
import static dev.sluice.internal.loop.Operation.WITHIN;
import static dev.sluice.internal.loop.Operation.XOR;

import dev.sluice.internal.loop.Operation;
import dev.sluice.internal.loop.Program;
import dev.sluice.internal.loop.Value;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds folded terms to a {@link Program}. Their {@link Fusible inputs} must all be columns.
 *
 * <p>A program computes every branch for every row, null or not, and gives up at anything unusual. So it need only be
 * right where it succeeds, and never decides what is an error. One thread.
 */
public final class Translator {
    /** Every integer up to this size is a double. */
    private static final long MAX_EXACT_DOUBLE = 1L << 53;

    private final Program program;
    private final List<Term> inputs = new ArrayList<>();
    private final Map<Term, Value> translated = new HashMap<>();

    public Translator(Program program) {
        this.program = program;
    }

    /** The columns that the program must be given. */
    public int[] channels(RowType type) {
        return inputs.stream().map(Term::name).mapToInt(type::indexOf).toArray();
    }

    /** The term must be {@link Fusible#isWord of a type that a loop can hold}. */
    public Value translate(Term term) {
        Value value = unchecked(term);
        return isDoubleArithmetic(term) ? new Value(program.apply(FINITE, value.bits()), value.valid()) : value;
    }

    /** Leaves it to the caller to notice a double that has stopped being finite. */
    private Value unchecked(Term term) {
        Value value = translated.get(term);
        if (value == null) {
            value = compute(term);
            translated.put(term, value);
        }
        return value;
    }

    private Value input(Term term) {
        inputs.add(term);
        return program.input(inputs.size() - 1);
    }

    private Value compute(Term term) {
        return switch (term.form()) {
            case COLUMN -> input(term);
            case CONSTANT -> literal(term);
            case AND, OR -> connective(term);
            case CASE -> choice(term.arguments());
            case COALESCE -> firstValid(term.arguments());
            default -> term.arguments().size() == 1 ? unary(term) : binary(term);
        };
    }

    private Value literal(Term constant) {
        Object value = constant.value();
        if (value == null) {
            return new Value(program.constant(0), program.constant(0));
        }
        long bits = constant.type().isFloatingPoint()
                ? Double.doubleToRawLongBits(((Number) value).doubleValue())
                : JavaValues.toLong(constant.type(), value);
        return new Value(program.literal(bits), program.constant(1));
    }

    /** The result is known if every operand is, or if one has the value that decides it. */
    private Value connective(Term term) {
        boolean isOr = term.form() == Term.Form.OR;
        int decided = program.constant(0);
        int allValid = program.constant(1);
        for (Term operand : term.arguments()) {
            Value value = translate(operand);
            decided = program.apply(OR, decided, program.isTrue(isOr ? value : not(value)));
            allValid = program.apply(AND, allValid, value.valid());
        }
        Value result = new Value(decided, program.apply(OR, allValid, decided));
        return isOr ? result : not(result);
    }

    private Value choice(List<Term> arguments) {
        if (arguments.size() == 1) {
            return translate(arguments.get(0));
        }
        int condition = program.isTrue(translate(arguments.get(0)));
        return select(condition, translate(arguments.get(1)), choice(arguments.subList(2, arguments.size())));
    }

    private Value firstValid(List<Term> arguments) {
        Value first = translate(arguments.get(0));
        return arguments.size() == 1
                ? first
                : select(first.valid(), first, firstValid(arguments.subList(1, arguments.size())));
    }

    private Value unary(Term call) {
        Term argument = call.arguments().get(0);
        Value value = translate(argument);
        Value isValid = new Value(value.valid(), program.constant(1));
        return switch (call.name()) {
            case "not" -> not(value);
            case "is_null" -> not(isValid);
            case "is_not_null" -> isValid;
            case "negate" -> new Value(program.apply(NEGATE_DOUBLE, value.bits()), value.valid());
            case "abs" -> new Value(program.apply(ABSOLUTE_DOUBLE, value.bits()), value.valid());
            case "sqrt" -> new Value(program.apply(FINITE, program.apply(SQUARE_ROOT, value.bits())), value.valid());
            default -> new Value(cast(value.bits(), argument.type(), call.type()), value.valid());
        };
    }

    private int cast(int bits, Type from, Type to) {
        if (from.isFloatingPoint()) {
            return bits;
        }
        if (!to.isFloatingPoint()) {
            return inRange(scaledUp(bits, to.scale() - from.scale()), to);
        }
        if (from.scale() == 0) {
            return program.apply(TO_DOUBLE, bits);
        }
        // The quotient of two exact doubles is rounded once, and so is the nearest double.
        int exact = program.apply(TO_DOUBLE, within(bits, -MAX_EXACT_DOUBLE, MAX_EXACT_DOUBLE));
        long unit = Double.doubleToRawLongBits((double) powerOfTen(from.scale()));
        return program.apply(DIVIDE_DOUBLES, exact, program.constant(unit));
    }

    private Value binary(Term call) {
        // An infinity or NaN survives a sum or a product, so only the last of a chain of those is checked.
        boolean passesOn = isDoubleArithmetic(call) && !call.name().equals("divide");
        Term leftTerm = call.arguments().get(0);
        Term rightTerm = call.arguments().get(1);
        Value left = passesOn ? unchecked(leftTerm) : translate(leftTerm);
        Value right = passesOn ? unchecked(rightTerm) : translate(rightTerm);
        int bits;
        if (call.type().equals(Type.BOOLEAN)) {
            int scale = Math.max(leftTerm.type().scale(), rightTerm.type().scale());
            bits = compare(call.name(), key(left, leftTerm.type(), scale), key(right, rightTerm.type(), scale));
        } else {
            bits = isDoubleArithmetic(call) ? inDoubles(call, left, right) : exactly(call, left, right);
        }
        return new Value(bits, program.apply(AND, left.valid(), right.valid()));
    }

    private int key(Value value, Type type, int scale) {
        return type.isFloatingPoint()
                ? program.apply(ORDER_KEY, value.bits())
                : scaledUp(value.bits(), scale - type.scale());
    }

    private int compare(String comparison, int left, int right) {
        return switch (comparison) {
            case "eq" -> program.apply(EQUAL, left, right);
            case "ne" -> not(program.apply(EQUAL, left, right));
            case "lt" -> program.apply(LESS, left, right);
            case "ge" -> not(program.apply(LESS, left, right));
            case "gt" -> program.apply(LESS, right, left);
            default -> not(program.apply(LESS, right, left));
        };
    }

    private int inDoubles(Term call, Value left, Value right) {
        return switch (call.name()) {
            case "plus" -> program.apply(ADD_DOUBLES, left.bits(), right.bits());
            case "minus" -> program.apply(SUBTRACT_DOUBLES, left.bits(), right.bits());
            case "times" -> program.apply(MULTIPLY_DOUBLES, left.bits(), right.bits());
            default -> program.apply(DIVIDE_DOUBLES, left.bits(), divisor(right, Double.doubleToRawLongBits(1)));
        };
    }

    private int exactly(Term call, Value left, Value right) {
        Type type = call.type();
        int leftShift = type.scale() - call.arguments().get(0).type().scale();
        int rightScale = call.arguments().get(1).type().scale();
        int rightShift = type.scale() - rightScale;
        int result = switch (call.name()) {
            case "plus" -> program.apply(ADD, scaledUp(left.bits(), leftShift), scaledUp(right.bits(), rightShift));
            case "minus" ->
                program.apply(SUBTRACT, scaledUp(left.bits(), leftShift), scaledUp(right.bits(), rightShift));
            case "times" -> program.apply(MULTIPLY, left.bits(), right.bits());
            case "divide" -> {
                Operation division = type.isInteger() ? DIVIDE : DIVIDE_AND_ROUND;
                yield program.apply(division, scaledUp(left.bits(), leftShift + rightScale), divisor(right, 1));
            }
            default ->
                program.apply(REMAINDER, scaledUp(left.bits(), leftShift), scaledUp(divisor(right, 1), rightShift));
        };
        // A decimal result has all the digits that it can need, or else more than a long has.
        return type.isInteger() ? inRange(result, type) : result;
    }

    /** The slot of a null is often zero, which would make the loop give up. */
    private int divisor(Value value, long one) {
        return program.apply(SELECT, value.valid(), value.bits(), program.constant(one));
    }

    private int scaledUp(int bits, int zeros) {
        if (zeros == 0) {
            return bits;
        }
        int step = Math.min(zeros, Layout.SHORT_DECIMAL_DIGITS);
        return scaledUp(program.apply(MULTIPLY, bits, program.constant(powerOfTen(step))), zeros - step);
    }

    private int inRange(int bits, Type type) {
        if (type.equals(Type.BIGINT) || Layout.of(type) == Layout.WIDE_DECIMAL) {
            return bits;
        }
        long limit = type.isInteger() ? 1L << (Byte.SIZE * Layout.widthOf(type) - 1) : powerOfTen(type.precision());
        return within(bits, type.isInteger() ? -limit : 1 - limit, limit - 1);
    }

    private int within(int bits, long least, long greatest) {
        return program.apply(WITHIN, bits, program.constant(least), program.constant(greatest));
    }

    private Value select(int condition, Value ifTrue, Value ifFalse) {
        return new Value(
                program.apply(SELECT, condition, ifTrue.bits(), ifFalse.bits()),
                program.apply(SELECT, condition, ifTrue.valid(), ifFalse.valid()));
    }

    private Value not(Value value) {
        return new Value(not(value.bits()), value.valid());
    }

    private int not(int flag) {
        return program.apply(XOR, flag, program.constant(1));
    }

    private static boolean isDoubleArithmetic(Term term) {
        return term.form() == Term.Form.CALL
                && term.arguments().size() == 2
                && term.type().isFloatingPoint();
    }

    private static long powerOfTen(int exponent) {
        return BigInteger.TEN.pow(exponent).longValueExact();
    }
}
